"""A bank of adaptive regressions: one for each lead and each time of day at which forecasts are issued."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wattcast.data.history import Bools, Floats
from wattcast.data.origins import Origins
from wattcast.models.recursive import BLOCK, Moments, Rows, learn_at_once, run

_LEADS_AT_ONCE = 24
# SciPy's LAPACK calls hold Python's lock. Two banks at once would only delay each other, and all that waits on them.
_one_at_a_time = threading.Lock()


@dataclass
class Design:
    """A regression's columns, each with its ridge penalty and its cause, and what they are to predict.

    All arrays broadcast to `[origin, lead]`. The prediction is `baseline` plus the columns' weighted sum.
    """

    target: Floats
    learnable: Bools
    baseline: Floats
    _groups: list[Floats] = field(default_factory=list)
    ridge: list[float] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)

    def add(self, cause: str, ridge: float, *columns: Floats) -> None:
        if not columns:
            return
        # Single precision, and one copy of what is the same for every lead: fresh memory is what costs time here.
        group = np.empty((max(column.shape[-1] for column in columns), len(columns), len(self.target)), np.float32)
        for index, column in enumerate(columns):
            group[:, index] = column.T
        group[np.isnan(group)] = 0
        self._groups.append(group)
        self.ridge += [ridge] * len(columns)
        self.causes += [cause] * len(columns)

    def matrix(self, lead_index: int) -> Floats:
        """`[origin, column]`, with 0 for what is not known."""
        return np.concatenate([group[lead_index % len(group)] for group in self._groups], dtype=float).T

    @property
    def remainder(self) -> Floats:
        return np.where(self.learnable, self.target - self.baseline, 0)


@dataclass(frozen=True)
class Regressions:
    """`moments`, by time of day and lead, hold the days from number `first` to just before `resume`."""

    keep: float
    first: int
    resume: int
    moments: dict[tuple[int, int], Moments] = field(default_factory=dict)

    @classmethod
    def starting(cls, origins: Origins, keep: float) -> "Regressions":
        first = int(origins.numbers[0]) // origins.per_cycle
        return cls(keep, first, first)

    def advance(
        self, views: Sequence[Origins], design: Callable[[Origins], Design]
    ) -> tuple["Regressions", Floats, Floats]:
        """Learn from the first view; return `[view, origin, lead]` predictions and leverages."""
        seen = views[0]
        daily = seen.per_cycle
        if self.moments and self.resume > self.first and not self._known_to_first(seen):
            return Regressions(self.keep, self.first, self.first).advance(views, design)
        walk = seen.since(self.resume * daily)
        settled = walk.settled[[-len(seen), -1]].min(axis=1)
        begin, resume = map(int, walk.numbers[settled] // daily // BLOCK * BLOCK)
        moments = dict(self.moments)
        results = np.empty((2, len(views), len(seen), len(seen.leads)))
        for phase in np.unique(walk.numbers % daily):
            asked = seen.numbers % daily == phase
            for first in range(0, len(seen.leads), _LEADS_AT_ONCE):
                leads = seen.leads[first : first + _LEADS_AT_ONCE]
                part = walk[walk.numbers % daily == phase].for_leads(leads)
                others = [design(view[asked].for_leads(leads)) for view in views[1:] if asked.any()]
                with _one_at_a_time:
                    result = self._run(moments, part, design(part), others, begin, resume)
                if asked.any():
                    results[:, :, asked, first : first + len(leads)] = result[:, :, -asked.sum() :]
        return replace(self, resume=resume, moments=moments), results[0], results[1]

    def _known_to_first(self, seen: Origins) -> bool:
        """Whether the first origin knew all that the moments hold. A walk that goes back over revised days may not."""
        learned = self.resume * seen.per_cycle - 1
        pair = replace(seen, numbers=np.array([learned, seen.numbers[0]]))
        return bool(learned < seen.numbers[0] and pair.settled[-1].all())

    def _run(
        self,
        moments: dict[tuple[int, int], Moments],
        origins: Origins,
        seen: Design,
        others: list[Design],
        begin: int,
        resume: int,
    ) -> Floats:
        """Days before number `begin` are not asked about, so they are learned at once, without the recursion."""
        first_day, phase = divmod(int(origins.numbers[0]), origins.per_cycle)
        old = max(begin - first_day, 0)
        remainder, ridge = seen.remainder, np.array(seen.ridge)
        result = np.zeros((2, 1 + len(others), *remainder.shape))
        for index, lead in enumerate(origins.leads):
            columns, target, learnable = seen.matrix(index), remainder[:, index], seen.learnable[:, index]
            before = moments.get((phase, lead)) or learn_at_once(
                columns[:old], target[:old], learnable[:old], ridge, self.keep
            )
            settled, variants = origins.settled[old:, index] - old, [other.matrix(index) for other in others]
            rows = Rows(first_day + old, columns[old:], target[old:], learnable[old:], settled, variants)
            moments[phase, lead], *result[:, :, old:, index] = run(before, rows, ridge, self.keep, resume)
        for index, design in enumerate([seen, *others]):
            result[0, index, -len(design.target) :] += design.baseline
        return result
