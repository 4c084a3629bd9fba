"""Population, output and prices as causes of growth."""

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.data.reading.names import says

_HEADS = r"pop|population|people|residents|inhabitants|customers?|households?|connections|meters|dwellings"
_PRICES = r"\w*prices?|tariffs?"


def driver_terms(drivers: pd.DataFrame | None, start: pd.Timestamp, months: Ints) -> tuple[Floats, Floats]:
    """The expected effect on the months so far from `start`, and `[month, driver]` of doubt about it.

    Drivers rise so smoothly that a history can seldom tell them from a trend. So each elasticity starts from a usual
    value, which the history moves as far as it can.
    """
    if drivers is None:
        return np.zeros(len(months)), np.zeros((len(months), 0))
    now = start.year + (start.month - 1) / 12
    times = np.r_[now, now + (months + 0.5) / 12]
    logs = np.column_stack([_then_projected(drivers[name].dropna(), times, now) for name in drivers])
    usual, doubt = _usual_elasticities(list(drivers.columns)).T
    return (logs[1:] - logs[0]) @ usual, (logs[1:] - logs[0]) * doubt


def _usual_elasticities(names: list[str]) -> Floats:
    """Those that grow the load share the credit, or two measures of one thing would count it twice."""
    growing = max(sum(not says(name, _PRICES) for name in names), 1)
    return np.array(
        [(-0.2, 0.2) if says(name, _PRICES) else ((1 if says(name, _HEADS) else 0.7) / growing, 0.4) for name in names]
    )


def _then_projected(driver: "pd.Series[float]", times: Floats, now: float) -> Floats:
    """The history's last months must not lean toward the projections, or those would change what is learned."""
    so_far = driver.iloc[: max(int(driver.index.searchsorted(np.ceil(now) - 1)) + 1, 2)]
    return np.where(times <= now, _through_years(so_far, times), _through_years(driver, times))


def _through_years(driver: "pd.Series[float]", times: Floats) -> Floats:
    """Each value stands at the middle of its year; beyond the ends, the nearest year's growth goes on."""
    years, logs = driver.index.to_numpy() + 0.5, np.log(driver.to_numpy())
    slopes = np.diff(logs) / np.diff(years)
    beyond = slopes[0] * np.minimum(times - years[0], 0) + slopes[-1] * np.maximum(times - years[-1], 0)
    return np.interp(times, years, logs) + beyond
