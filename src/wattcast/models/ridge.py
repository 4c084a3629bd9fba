"""A ridge regression on a network's own windows: the linear rival that it has to beat."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.models.networks.windows import Windows

_MOST_COLUMNS = 1500
_MOST_SAMPLES = 50_000
_VALUES_AT_ONCE = 2_000_000
_PENALTIES = np.logspace(-7, 1, 33)


@dataclass(frozen=True)
class Ridge:
    """One step ahead. `columns` index a flattened window; the last of the `weights` is the intercept."""

    columns: Ints
    weights: Floats

    @classmethod
    def fit(cls, windows: Windows, targets: Floats) -> "Ridge":
        """The penalty is chosen by generalised cross-validation. Of huge windows, the target's lags come first."""
        step, feature = np.divmod(np.arange(windows.steps * windows.features), windows.features)
        columns = np.lexsort((-step, (feature > 0) & (step < windows.steps - 1)))[:_MOST_COLUMNS]
        samples = np.flatnonzero(np.isfinite(targets))[-_MOST_SAMPLES:]
        tables = (np.column_stack([_rows(windows, part, columns), targets[part]]) for part in _parts(windows, samples))
        moments = reduce(np.add, (table.T @ table for table in tables)) / len(samples)
        means = moments[-2]
        covariance = moments - np.outer(means, means)
        variances, axes = np.linalg.eigh(covariance[:-2, :-2])
        shared = axes.T @ covariance[:-2, -1]
        variances = variances.clip(0)
        shrunk = shared / (variances + _PENALTIES[:, None])
        left = covariance[-1, -1] - 2 * shrunk @ shared + shrunk**2 @ variances
        freedom = 1 + (variances / (variances + _PENALTIES[:, None])).sum(axis=1)
        # Counting each degree of freedom a little dearer keeps it from fitting few samples exactly.
        weights = axes @ shrunk[np.argmin(left / np.maximum(1 - 1.4 * freedom / len(samples), 1e-9) ** 2)]
        return cls(columns, np.append(weights, means[-1] - weights @ means[:-2]))

    def predict(self, windows: Windows) -> Floats:
        parts = _parts(windows, np.arange(len(windows)))
        return np.concatenate([_rows(windows, part, self.columns) @ self.weights for part in parts])


def _parts(windows: Windows, samples: Ints) -> list[Ints]:
    return np.array_split(samples, 1 + len(samples) * windows.steps * windows.features // _VALUES_AT_ONCE)


def _rows(windows: Windows, samples: Ints, columns: Ints) -> Floats:
    flat = windows.cut(samples).swapaxes(0, 1).reshape(len(samples), windows.steps * windows.features)
    return np.column_stack([flat[:, columns], np.ones(len(samples))])
