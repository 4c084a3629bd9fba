"""Whether one forecast's lead over another could be luck."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from wattcast.data.history import Floats

FEWEST_ORIGINS = 8


def diebold_mariano(differences: Floats, overlap: int = 0) -> tuple[float, float]:
    """The statistic and two-sided p-value for a mean loss difference of 0; NaN if there are too few to tell.

    Newey-West variance, with Harvey, Leybourne and Newbold's correction. `overlap` is how many later forecasts
    share outcomes with each one.
    """
    count = len(differences)
    if count < max(FEWEST_ORIGINS, 2 * overlap + 2):
        return np.nan, np.nan
    centred = differences - differences.mean()
    lags = min(max(2 * overlap, int(count ** (1 / 3))), count - 1)
    covariances = [(1 - lag / (lags + 1)) * centred[lag:] @ centred[:-lag] for lag in range(1, lags + 1)]
    variance = (centred @ centred + 2 * sum(covariances)) / count**2
    if variance <= 0:
        return (float(np.sign(differences.mean()) * np.inf), 0.0) if differences.any() else (0.0, 1.0)
    correction = (count - 1 - 2 * overlap + overlap * (overlap + 1) / count) / count
    statistic = differences.mean() * np.sqrt(correction / variance)
    return float(statistic), float(2 * stdtr(count - 1, -abs(statistic)))


def compare(errors: pd.DataFrame, model: str, overlap: int) -> pd.DataFrame:
    """One model against each other one, on the rows that both forecast. A negative statistic favours it."""
    table = errors.pivot(index=["issued", "time"], columns="model", values="absolute")
    rows = []
    for rival in (name for name in errors["model"].unique() if name != model):
        both = table[[model, rival]].dropna()
        by_origin = (both[model] - both[rival]).groupby("issued").mean()
        rows.append((model, rival, *both.mean(), *diebold_mariano(by_origin.to_numpy(), overlap)))
    return pd.DataFrame(rows, columns=["model", "rival", "mae", "rival_mae", "statistic", "p_value"])
