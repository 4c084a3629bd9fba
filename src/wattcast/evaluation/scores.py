"""Errors row by row, and their summaries. Rows without an actual value are never scored."""

import numpy as np
import pandas as pd

from wattcast.data.history import Floats

DECILES = {f"q{level}": level / 100 for level in range(10, 100, 10)}
_HIGHEST_DAYS = 10


def errors_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The scorable rows, with their errors in place of their quantiles. A positive `error` is too high."""
    scorable = rows["actual"].notna() & rows["forecast"].notna()
    error = rows["forecast"] - rows["actual"]
    misses = ((level, rows["actual"] - rows[name]) for name, level in DECILES.items())
    pinball = sum(miss * (level - (miss < 0)) for level, miss in misses) / len(DECILES)
    # Rounding must not put a constant series outside its own interval.
    slack = 1e-9 * rows["actual"].abs()
    inside = (rows["q10"] - slack <= rows["actual"]) & (rows["actual"] <= rows["q90"] + slack)
    errors = rows.drop(columns=rows.filter(regex=r"^q\d\d$").columns).assign(
        error=error,
        absolute=error.abs(),
        squared=error**2,
        percent=np.nan if why_no_mape(rows["actual"][scorable]) else 100 * error.abs() / rows["actual"],
        pinball=pinball,
        covered=(100.0 * inside).where(rows["q10"].notna()),
    )
    return errors[scorable]


def why_no_mape(actual: "pd.Series[float]") -> str | None:
    count = int((actual <= 0).sum())
    if not count:
        return None
    return f"MAPE is undefined: {count:,} of the actual values are zero or negative. Go by MAE or MASE."


def summarise(errors: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """`pinball` is the mean over q10 to q90; `coverage` is the percentage inside q10 to q90, ideally 80."""
    groups = errors.groupby(by, sort=False, observed=True)
    means = groups[["absolute", "squared", "percent", "error", "pinball", "covered"]].mean()
    variance = groups["actual"].var(ddof=0)
    return pd.DataFrame(
        {
            "count": groups.size(),
            "mae": means["absolute"],
            "rmse": np.sqrt(means["squared"]),
            "mape": means["percent"],
            "r2": 1 - means["squared"] / variance.where(variance > 0),
            "bias": means["error"],
            "pinball": means["pinball"],
            "coverage": means["covered"],
        }
    ).reset_index()


def naive_error(readings: Floats, season: int) -> float:
    """MASE's yardstick: the mean absolute change over one season, in the training period."""
    changes = np.abs(readings[season:] - readings[:-season])
    changes = changes[~np.isnan(changes)]
    return float(changes.mean()) if changes.any() else np.nan


def daily_peaks(errors: pd.DataFrame) -> pd.DataFrame:
    """For each model, issue time and local day: the highest forecast against the highest actual value."""
    date = errors["time"].dt.tz_localize(None).dt.normalize().rename("date")
    peaks = errors.groupby([errors["model"], errors["issued"], date], sort=False)[["forecast", "actual"]].max()
    miss = (peaks["forecast"] - peaks["actual"]).abs()
    return peaks.assign(absolute=miss, percent=100 * miss / peaks["actual"].where(peaks["actual"] > 0)).reset_index()


def peak_errors(peaks: pd.DataFrame) -> pd.DataFrame:
    """Mean percentage error of the day's peak: on all days, and on the ten highest."""
    highest = peaks.groupby("date")["actual"].max().nlargest(_HIGHEST_DAYS).index
    return pd.DataFrame(
        {
            "peak_error": peaks.groupby("model")["percent"].mean(),
            "top_peak_error": peaks[peaks["date"].isin(highest)].groupby("model")["percent"].mean(),
        }
    )
