"""Any model, corrected online by a small regression on its own recent errors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from wattcast.data.origins import Origins
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Forecast, Model, Wrapper
from wattcast.models.panel import Panel
from wattcast.models.recent_errors import RecentErrors
from wattcast.models.regressions import Design, Regressions
from wattcast.models.scales import Scales


@dataclass(frozen=True)
class Corrected(Wrapper):
    """`persistence` is the share of recent errors that is expected to last, until the outcomes say otherwise.

    With `like_days` it takes longer, and also weighs each earlier day by its likeness to the one forecast.
    """

    model: Model
    persistence: float
    like_days: bool = False

    def fit(self, origins: Origins, compute: Compute) -> "FittedCorrected":
        inner = self.model.fit(origins, compute)
        # Its forgetting lets it see little further back than this.
        recent = origins[-400 * origins.per_cycle :]
        recent = recent[-len(inner.record.numbers) :]
        regressions = Regressions.starting(recent, keep=0.995)
        record, scales = Forecast.blank(origins), Scales.learn(origins)
        blank = FittedCorrected(record, inner, scales, self.persistence, regressions, self.like_days)
        return blank.correct([recent], inner, [inner.record.at(recent.numbers)])[0]


@dataclass(frozen=True)
class FittedCorrected(Fitted):
    inner: Fitted
    scales: Scales
    persistence: float
    regressions: Regressions
    like_days: bool = False

    def advance(self, views: Sequence[Origins]) -> tuple["FittedCorrected", list[Forecast]]:
        return self.correct(views, *self.inner.advance(views))

    def correct(
        self, views: Sequence[Origins], inner: Fitted, forecasts: Sequence[Forecast]
    ) -> tuple["FittedCorrected", list[Forecast]]:
        seen, transform = views[0], self.scales.target
        recent = RecentErrors.of(inner.record, seen, transform)

        def design(part: Origins) -> Design:
            panel = Panel(part, self.scales)
            values = inner.record.at(part.numbers).values[:, np.searchsorted(seen.leads, part.leads)]
            errors = transform(part.outcomes) - transform(values)
            features = recent.features(part)
            learnable = np.isfinite(errors) & panel.freshly_read & (part.numbers >= self.record.first_of(seen))[:, None]
            terms = Design(errors, learnable, self.persistence * np.mean(np.broadcast_arrays(*features[:5]), axis=0))
            terms.add("errors", 0.3, *features)
            if self.like_days:
                terms.add("errors", 0.3, *recent.on_like_days(panel))
            return terms

        # Only the likeness of days depends on the inputs.
        regressions, corrections, _ = self.regressions.advance(views if self.like_days else [seen], design)
        corrected = [
            replace(each, values=transform.invert(transform(each.values) + correction))
            for each, correction in zip(forecasts, cycle(corrections))
        ]
        return replace(self, record=self.record.then(corrected[0]), inner=inner, regressions=regressions), corrected
