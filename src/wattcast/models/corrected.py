"""Any model, corrected online by a small regression on its own recent errors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    """`persistence` is the share of recent errors that is expected to last, until the outcomes say otherwise."""

    model: Model
    persistence: float

    def fit(self, origins: Origins, compute: Compute) -> "FittedCorrected":
        inner = self.model.fit(origins, compute)
        # Its forgetting lets it see little further back than this.
        recent = origins[-400 * origins.per_cycle :]
        recent = recent[-len(inner.record.numbers) :]
        regressions = Regressions.starting(recent, keep=0.995)
        blank = FittedCorrected(Forecast.blank(origins), inner, Scales.learn(origins), self.persistence, regressions)
        return blank.correct(recent, inner, [inner.record.at(recent.numbers)])[0]


@dataclass(frozen=True)
class FittedCorrected(Fitted):
    inner: Fitted
    scales: Scales
    persistence: float
    regressions: Regressions

    def advance(self, views: Sequence[Origins]) -> tuple["FittedCorrected", list[Forecast]]:
        return self.correct(views[0], *self.inner.advance(views))

    def correct(
        self, seen: Origins, inner: Fitted, forecasts: Sequence[Forecast]
    ) -> tuple["FittedCorrected", list[Forecast]]:
        transform = self.scales.target
        recent = RecentErrors.of(inner.record, seen, transform)

        def design(part: Origins) -> Design:
            panel = Panel(part, self.scales)
            values = inner.record.at(part.numbers).values[:, np.searchsorted(seen.leads, part.leads)]
            errors = transform(part.outcomes) - transform(values)
            features = recent.features(part)
            learnable = np.isfinite(errors) & panel.freshly_read & (part.numbers >= self.record.first_of(seen))[:, None]
            terms = Design(errors, learnable, self.persistence * np.mean(np.broadcast_arrays(*features[:5]), axis=0))
            terms.add("errors", 0.3, *features)
            return terms

        regressions, (correction,), _ = self.regressions.advance([seen], design)
        corrected = [replace(each, values=transform.invert(transform(each.values) + correction)) for each in forecasts]
        return replace(self, record=self.record.then(corrected[0]), inner=inner, regressions=regressions), corrected
