"""Would a fleet gain from one set of trees, or one network, for all? python benchmarks/fleet_sharing.py DATA

Each learns what `lean` gets wrong, from the pooled and scaled errors of 48 series over the year before a test of
112 days. It sees the features of `fast`'s trees and is tried on 16 other series. The trees' settings, and the half
weight that each model gets, were the best of those tried a year earlier.
"""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import fleet
import lightgbm
import numpy as np
import pandas as pd
from harness import markdown
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from wattcast.data.history import History
from wattcast.data.reading import read
from wattcast.evaluation.plan import plan_test
from wattcast.models.compute import Compute
from wattcast.models.lean import Lean
from wattcast.models.panel import Panel
from wattcast.models.recent_errors import RecentErrors
from wattcast.models.trees import _features

POOLED, TESTED, DAYS, ROWS, WEIGHT = 48, 16, 112, 200_000, 0.5
TREES = {"objective": "huber", "learning_rate": 0.03, "min_child_samples": 1000, "colsample_bytree": 0.4}


class Meter:
    """`lean`'s forecasts of one series, from a year before the test to its end. Arrays are `[day, hour]`."""

    def __init__(self, history: History, tested: bool) -> None:
        plan = plan_test(history, f"{DAYS}d")
        fitted = Lean().fit(plan.origins[:1].since(), Compute())
        self.transform, record = fitted.scales.target, fitted.record
        if tested:
            record = record.then(fitted.predict(plan.origins))
        origins = plan.origins[: DAYS if tested else 1].since(record.numbers[0])
        recent = RecentErrors.of(record, origins, self.transform)
        self.values, self.actual = self.transform(record.values), plan.grid.readings[origins.cells]
        errors = self.transform(origins.outcomes) - self.values
        self.size = np.nanmean(np.abs(errors[244:364]))
        self.errors = errors / self.size
        scaled = np.stack(np.broadcast_arrays(*recent.features(origins)), axis=-1) / self.size
        self.features = np.concatenate([_features(Panel(origins, fitted.scales), record, recent), scaled], axis=-1)

    def miss(self, predict: Callable[[np.ndarray], np.ndarray]) -> float:
        change = predict(np.concatenate(self.features[-DAYS:])).reshape(DAYS, -1)
        values, actual = self.values[-DAYS:] + WEIGHT * self.size * change, self.actual[-DAYS:]
        return 100 * np.nanmean(np.abs(self.transform.invert(values) - actual)) / np.nanmean(actual)


def main(data: Path) -> None:
    # All end on one day, so that no series learns from another's future.
    frames = (fleet.series(data, number * len(fleet.LAST_DAYS) - 1) for number in range(1, 2 * POOLED))
    whole = pd.concat([frame for frame in frames if len(frame) > fleet.HOURS][: POOLED + TESTED])
    meters = [Meter(each, place < TESTED) for place, each in enumerate(read(whole, id="meter", country="US"))]
    features = np.concatenate([each.features[np.isfinite(each.errors)] for each in meters[TESTED:]])
    errors = np.concatenate([each.errors[np.isfinite(each.errors)] for each in meters[TESTED:]])
    rows = np.random.default_rng(0).permutation(len(errors))[:ROWS]
    trees = lightgbm.LGBMRegressor(**TREES, extra_trees=True, max_bin=63, verbosity=-1, n_jobs=1)
    network = make_pipeline(StandardScaler(), MLPRegressor(hidden_layer_sizes=(64, 32), max_iter=4, random_state=0))
    models = {
        "`lean`": lambda table: np.zeros(len(table)),
        "with shared trees": trees.fit(features[rows], errors[rows]).predict,
        "with a shared network": network.fit(features[rows], errors[rows].clip(-2, 2)).predict,
    }
    misses = [f"{np.mean([each.miss(predict) for each in meters[:TESTED]]):.3f}" for predict in models.values()]
    print(markdown(pd.DataFrame({"": list(models), "MAE, % of load": misses})))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    warnings.filterwarnings("ignore", "Stochastic Optimizer")  # a few passes are meant
    main(Path(sys.argv[1]))
