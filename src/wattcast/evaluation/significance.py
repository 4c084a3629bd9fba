"""Whether one forecast's lead over another could be luck."""

import math

import numpy as np
import pandas as pd

from wattcast.data.history import Floats

FEWEST_ORIGINS = 8


def diebold_mariano(differences: Floats, overlap: int = 0) -> tuple[float, float]:
    """The statistic and two-sided p-value for a mean loss difference of 0; NaN if there are too few to tell.

    `overlap` is how many later forecasts share outcomes with each one. The variance is that of the slowest few
    cosines in the differences, each worth one degree of freedom. Newey-West's rejects up to twice too often.
    """
    from scipy.fft import dct
    from scipy.special import stdtr

    count = len(differences)
    if count < max(FEWEST_ORIGINS, 2 * overlap + 2):
        return np.nan, np.nan
    freedom = math.ceil(min(0.4 * count ** (2 / 3), count / (2 * overlap + 2)))
    cosines = dct(differences - differences.mean(), norm="ortho")[1 : freedom + 1]
    variance = np.mean(cosines**2) / count
    if variance <= 0:
        return (float(np.sign(differences.mean()) * np.inf), 0.0) if differences.any() else (0.0, 1.0)
    statistic = differences.mean() / np.sqrt(variance)
    return float(statistic), float(2 * stdtr(freedom, -abs(statistic)))


def compare(errors: pd.DataFrame, model: str, overlap: int) -> pd.DataFrame:
    """One model against each other one, on the rows that both forecast. A negative statistic favours it."""
    table = errors.pivot(index=["issued", "time"], columns="model", values="absolute")
    rows = []
    for rival in (name for name in errors["model"].unique() if name != model):
        both = table[[model, rival]].dropna()
        by_origin = (both[model] - both[rival]).groupby("issued").mean()
        rows.append((model, rival, *both.mean(), *diebold_mariano(by_origin.to_numpy(), overlap)))
    return pd.DataFrame(rows, columns=["model", "rival", "mae", "rival_mae", "statistic", "p_value"])
