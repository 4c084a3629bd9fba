"""Which series of a fleet someone should look at first."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from wattcast.data.failures import Failure
from wattcast.data.step import DAY
from wattcast.power.fleet.meter import Meter
from wattcast.power.series_results import SeriesBacktest, SeriesForecast, SeriesResult
from wattcast.report.wording import counted, percent

# A concern's weight is its measure over the limit from which it is one.
Concern = tuple[float, str]

_MISSING_LIMIT, _REJECTED_LIMIT = 0.05, 0.02
_TIMES_THE_USUAL = 2
_OUTSIDE_RANGE_LIMIT = 35
_DEGRADED = 3.0


def ranked(parts: Sequence[SeriesResult], failures: Sequence[Failure]) -> pd.DataFrame:
    """`series`, `failed` and `why`, for those with any concern: the failed first, then by their gravest concern."""
    found: list[tuple[float, str | None, str]] = [(np.inf, each.series, each.reason) for each in failures]
    if len(parts) > 1:
        meters = [part.meter for part in parts]
        ends = np.array([meter.last_read for meter in meters])
        misses = pd.Series(list(map(_relative_miss, parts, meters)))
        lateness, usual = np.quantile(ends, 0.5, method="higher") - ends, misses.dropna().median()
        for part, meter, late, miss in zip(parts, meters, lateness, misses, strict=True):
            concerns = [*_on_meter(meter, late), *_on_model(part, miss / usual if usual > 0 else 0)]
            if grave := sorted((each for each in concerns if each[0] >= 1), reverse=True):
                found.append((grave[0][0], part.history.series, " ".join(why for _, why in grave)))
    rows = [(series, weight == np.inf, why) for weight, series, why in sorted(found, key=lambda each: -each[0])]
    return pd.DataFrame(rows, columns=["series", "failed", "why"])


def _on_meter(meter: Meter, seconds_late: float) -> Iterator[Concern]:
    days, missing, rejected = seconds_late / DAY, meter.missing, meter.rejected
    yield days, f"Its readings end {counted(round(days), 'day')} before most others."
    yield missing / _MISSING_LIMIT, f"{percent(100 * missing)} of its recent readings are missing."
    yield rejected / _REJECTED_LIMIT, f"{percent(100 * rejected)} of its recent readings were rejected or excluded."


def _relative_miss(part: SeriesResult, meter: Meter) -> float:
    """The width of a forecast's 80% range, or a backtest's mean error, over the size of the series."""
    if isinstance(part, SeriesForecast):
        miss, size = (part.rows["q90"] - part.rows["q10"]).mean(), meter.recent_size
    elif isinstance(part, SeriesBacktest):
        miss, size = part.scores.set_index("model")["mae"][part.model], part.rows["actual"].abs().mean()
    else:
        return np.nan
    return miss / size if size > 0 else np.nan


def _on_model(part: SeriesResult, times_usual: float) -> Iterator[Concern]:
    if isinstance(part, SeriesForecast):
        yield times_usual / _TIMES_THE_USUAL, f"For its size, its range is {times_usual:.1f} times as wide as most."
        yield _DEGRADED * bool(part.degraded), "Its forecast is degraded."
    if isinstance(part, SeriesBacktest):
        yield times_usual / _TIMES_THE_USUAL, f"For its size, its error is {times_usual:.1f} times that of most."
        scores = part.scores.set_index("model")
        own, naive, covered = scores["mae"][part.model], scores["mae"]["naive"], scores["coverage"][part.model]
        if own > naive > 0:
            yield own / naive, f"Its error is {percent(100 * (own / naive - 1))} above the naive forecast's."
        yield (100 - covered) / _OUTSIDE_RANGE_LIMIT, f"Its 80% ranges held {percent(covered)} of the readings."
