"""The early warning tested forward in time: tiers, weights and classifier come from the years before those scored."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.models.annual.early_warning import EarlyWarning
from wattcast.models.annual.fuel_growth import Simulator
from wattcast.models.annual.growth_rates import growth_of
from wattcast.models.annual.tiers import LEVELS
from wattcast.models.compute import Compute

FIRST_TRAINING_YEARS = 20
METHODS = ("classifier", "weighted_sum", "majority")

_MOST_FITS, _WARNED_YEARS = 8, 10


@dataclass(frozen=True)
class ForwardTest:
    """`years` has each tested year's tier, and each method's answer given that year's fuels.

    `warnings` has the ranked probability score of each warning issued in the past, which had no fuels to go by, and
    that of the tiers' frequencies until then.
    """

    years: pd.DataFrame
    warnings: pd.DataFrame

    @property
    def accuracy(self) -> dict[str, float]:
        return {method: float(100 * (self.years[method] == self.years["actual"]).mean()) for method in METHODS}

    @property
    def warning_scores(self) -> dict[str, float]:
        return {name: float(self.warnings[name].mean()) for name in ("warning", "frequencies")}

    @property
    def confusion(self) -> pd.DataFrame:
        """A row for each actual tier, a column for each of the classifier's."""
        counts = pd.crosstab(self.years["actual"], self.years["classifier"])
        return counts.reindex(index=LEVELS, columns=LEVELS, fill_value=0)


def forward_test(
    years: Ints, use: Floats, emissions: Floats, simulate: Simulator, compute: Compute
) -> ForwardTest | None:
    """None where the history is too short."""
    rates, names = growth_of(emissions), np.array(LEVELS)
    spacing = max(math.ceil((len(rates) - FIRST_TRAINING_YEARS) / _MOST_FITS), 1)
    tested, warned = [], []
    for seen in range(FIRST_TRAINING_YEARS, len(rates), spacing):
        if not (fitted := EarlyWarning.fit(use[: seen + 1], emissions[: seen + 1], compute.seed)):
            continue
        summed, actual = fitted.mix.weighted_growth(use), fitted.tiers.of(rates)
        answers = {
            "actual": names[actual],
            "classifier": names[fitted.classify(use).argmax(axis=1)],
            "weighted_sum": names[fitted.tiers.of(summed)],
            "majority": names[fitted.frequencies.argmax()],
        }
        table = pd.DataFrame({"origin": years[seen], "year": years[1:], **answers})
        tested.append(table[np.isfinite(rates + summed)].loc[seen : seen + spacing - 1])

        coming = seen + np.flatnonzero(np.isfinite(rates[seen : seen + _WARNED_YEARS]))
        chances = fitted.warn(simulate(use[: seen + 1], _WARNED_YEARS, compute))[coming - seen]
        scores = {
            name: ranked_probability_score(each, actual[coming])
            for name, each in {"warning": chances, "frequencies": fitted.frequencies}.items()
        }
        warned.append(table.loc[coming, ["origin", "year"]].assign(**scores))
    if not sum(map(len, tested)):
        return None
    return ForwardTest(pd.concat(tested, ignore_index=True), pd.concat(warned, ignore_index=True))


def ranked_probability_score(chances: Floats, actual: Ints) -> Floats:
    """From 0, sure and right, to 1, sure of the opposite end.

    >>> ranked_probability_score(np.array([1.0, 0, 0]), np.arange(3)).tolist()
    [0.0, 0.5, 1.0]
    """
    happened = np.arange(chances.shape[-1] - 1) >= actual[:, None]
    return np.mean((chances.cumsum(axis=-1)[..., :-1] - happened) ** 2, axis=-1)


def silhouette(values: Floats, clusters: Ints) -> float:
    from sklearn.metrics import silhouette_score

    return float(silhouette_score(values[:, None], clusters, metric="manhattan"))
