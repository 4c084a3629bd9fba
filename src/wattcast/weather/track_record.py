"""The test that matters for pricing: indices issued the year before, scored beside burn analysis."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.evaluation.crps import crps
from wattcast.evaluation.significance import diebold_mariano
from wattcast.models.compute import Compute
from wattcast.models.temperature.registry import ProcessModel
from wattcast.weather.burn import BURN, BURN_YEARS, PastYears
from wattcast.weather.indices import Index
from wattcast.weather.periods import Period, iso
from wattcast.weather.simulation import OpenIndex
from wattcast.weather.station import Station

_FEWEST_BURN_YEARS = 5
_STRIPS, _STRIP_MONTHS = (5, 11), 5
_COLUMNS = ["contract", "start", "end", "model", "actual", "mean", "q10", "q90", "crps", "put_crps"]


def issue_yearly(
    station: Station, index: Index, models: Sequence[ProcessModel], years: int, compute: Compute
) -> pd.DataFrame:
    """Each 31 December, from what was known then: the next year's months, and the strips that start in it."""
    after = (station.span.dates[-1] + pd.Timedelta(days=1)).year
    months, rows = station.active_months(index), list[tuple[object, ...]]()
    for year in range(max(after - years, station.span.dates[0].year + _FEWEST_BURN_YEARS), after):
        periods = [Period.of_months(year, month) for month in months]
        periods += [Period.of_months(year, month, _STRIP_MONTHS) for month in _STRIPS if (month + 2) % 12 in months]
        periods = [period for period in periods if np.isfinite(station.readings(period.days)).all()]
        eve = Period.of_months(year, 1).first - 1
        if periods and np.isfinite(station.readings(np.arange(eve - 364, eve + 1))).any():
            rows += _scored(station, station.until(eve), index, periods, models, compute)
    return pd.DataFrame(rows, columns=_COLUMNS)


def summarise(issued: pd.DataFrame) -> pd.DataFrame:
    """`skill` is the percentage by which the CRPS is under burn analysis's; `p_value` tests that."""
    rows = []
    for (contract, model), own in issued.groupby(["contract", "model"], sort=False):
        burn = issued[(issued["contract"] == contract) & (issued["model"] == BURN)]
        rows.append(
            {
                "contract": contract,
                "model": model,
                "count": len(own),
                "crps": own["crps"].mean(),
                "skill": 100 * (1 - own["crps"].sum() / (burn["crps"].sum() or np.nan)),
                "p_value": diebold_mariano(own["crps"].to_numpy() - burn["crps"].to_numpy())[1],
                "coverage": 100 * own["actual"].between(own["q10"], own["q90"]).mean(),
                "put_skill": 100 * (1 - own["put_crps"].sum() / (burn["put_crps"].sum() or np.nan)),
            }
        )
    return pd.DataFrame(rows)


def _scored(
    station: Station,
    known: Station,
    index: Index,
    periods: list[Period],
    models: Sequence[ProcessModel],
    compute: Compute,
) -> Iterator[tuple[object, ...]]:
    if not known.can_be_modelled:
        return
    first, last = known.span.last + 1, max(period.last for period in periods)
    spells = {model.name: known.fit(model, compute).spell(known.origin, first, last) for model in models}
    for period in periods:
        if len(past := PastYears.of(known, period).latest(BURN_YEARS)) < _FEWEST_BURN_YEARS:
            continue
        days, samples = slice(period.first - first, period.last - first + 1), dict[str, Floats]()
        for name, spell in spells.items():
            samples[name] = OpenIndex(index, spell[days], 0, known.in_half_degrees, compute.seed).small_sample()
        samples |= past.indices(index, known.warming)
        actual, strike = float(index.daily(station.readings(period.days)).sum()), samples[BURN].mean()
        terms = "month" if len(period) <= 31 else "strip", iso(period.first), iso(period.last)
        for name, sample in samples.items():
            put = crps(np.maximum(strike - sample, 0), max(strike - actual, 0))
            yield *terms, name, actual, sample.mean(), *np.quantile(sample, (0.1, 0.9)), crps(sample, actual), put
