"""The project job."""

import logging
from collections.abc import Mapping, Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.climate.choices import check_years, last_year, model_among
from wattcast.climate.forcing import read_forcing
from wattcast.climate.results import ProjectionResult
from wattcast.climate.scenarios import respond, years_covered
from wattcast.climate.thresholds import Baseline, parse_thresholds
from wattcast.climate.units import known_unit
from wattcast.data.reading.options import Names, Source, listed
from wattcast.data.reading.yearly import YearlyOptions, read_annual_temperature
from wattcast.errors import InputError
from wattcast.evaluation.hindcasts import FEWEST_YEARS, hindcast, plan_hindcasts
from wattcast.models.annual.contract import Projection, Projector
from wattcast.models.annual.extrapolation import Extrapolation
from wattcast.models.annual.growth_rates import GrowthBiLstm, GrowthSarima, positive_levels
from wattcast.models.annual.lines import Drift, Trend
from wattcast.models.compute import Compute
from wattcast.report.saving import Destinations, PathName
from wattcast.report.wording import counted

MODELS: dict[str, Projector] = {"auto": Extrapolation(), "bilstm": GrowthBiLstm(), "sarima": GrowthSarima()}
BASELINES: dict[str, Projector] = {"drift": Drift(), "trend": Trend()}
NO_SCENARIO = "extrapolation"

_DEFAULT_YEARS, _MOST_YEARS, _LONGEST_RECORD = 100, 500, 500
# In median changes from one year to the next. The records tried stay under 5.
_WILDEST_CHANGE = 20

_log = logging.getLogger(__name__)


def project(
    source: Source,
    *,
    years: int | None = None,
    until: int | None = None,
    model: Names = "auto",
    forcing: Source | None = None,
    forcing_column: Names | None = None,
    thresholds: Names | Sequence[float] | None = None,
    baseline: str | None = None,
    unit: str | None = None,
    vary_hidden: bool = False,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[YearlyOptions],
) -> ProjectionResult:
    """Project yearly temperature: under each scenario of `forcing`, or else by extrapolation.

    >>> warming = pd.DataFrame({"year": range(1980, 2020), "temperature": 10 + np.arange(40) / 50})
    >>> project(warming, years=10).rows["forecast"].round(1).tolist()[-1]
    11.0
    """
    compute, destinations = Compute.of(seed, jobs, device), Destinations.checked(output, report, source, forcing)
    names = list(dict.fromkeys(model_among(name, MODELS) for name in listed(model))) or ["auto"]
    needing_forcing = {"--forcing-column": forcing_column, "--thresholds": thresholds, "--baseline": baseline}
    _check(names, forcing is not None, needing_forcing, vary_hidden)
    check_years(_DEFAULT_YEARS if years is None else years, _MOST_YEARS)

    read = read_annual_temperature(source, **reading)
    measured = pd.Series(read.values, read.years)
    series, notes = _seen(measured, until, read.source)
    unit, last = known_unit(unit, read.unit, series.to_numpy(), read.source), int(series.index[-1])
    models, scenarios = {name: MODELS[name] for name in names}, None
    projections: dict[tuple[str, str], Projection] = {}
    if forcing is None:
        years, fitted = years or _DEFAULT_YEARS, series
    else:
        paths = read_forcing(forcing, forcing_column, until)
        years = years_covered(paths, last, years, _DEFAULT_YEARS)
        over, levels = Baseline.of(series, baseline), parse_thresholds(thresholds)
        scenarios = respond(series, read.source, unit, paths, years, over, levels)
        fitted, unit, notes = scenarios.series, scenarios.unit, notes + scenarios.notes
        projections = {("auto", name): projection for name, projection in scenarios.projections.items()}
        models |= {"auto": next(iter(scenarios.models.values())), NO_SCENARIO: MODELS["auto"]}

    for name in names:
        if not (scenarios and name == "auto"):
            projections[name, NO_SCENARIO] = MODELS[name].project(series.to_numpy(), years, compute)
    notes += _on_published(series, projections)
    origins, horizon = plan_hindcasts(fitted)
    if origins and names != ["auto"]:
        _log.info("Fitting %s", counted(len(origins), "hindcast"))
    return ProjectionResult(
        rows=_rows(projections, last),
        source=read.source,
        target=read.target,
        unit=unit,
        series=series,
        later=measured.loc[last + 1 :],
        scenarios=scenarios,
        hindcasts=hindcast(fitted, {"auto": MODELS["auto"]} | models | BASELINES, origins, horizon, compute),
        hidden_units=_varied(series, years, projections["bilstm", NO_SCENARIO], compute) if vary_hidden else None,
        notes=[*read.notes, *notes],
    ).saved(destinations)


def _check(names: list[str], forced: bool, needing_forcing: Mapping[str, object], vary_hidden: bool) -> None:
    if forced and "auto" not in names:
        raise InputError(
            f"--forcing cannot apply: {names[0]} only extrapolates. Give --model auto,{names[0]} for both."
        )
    for flag, value in needing_forcing.items():
        if value is not None and not forced:
            raise InputError(f"{flag} applies only to a projection under forcing. Add --forcing FILE.")
    if vary_hidden and "bilstm" not in names:
        raise InputError("--vary-hidden applies only to the BiLSTM. Add --model bilstm.")


def _seen(measured: "pd.Series[float]", until: int | None, source: str) -> tuple["pd.Series[float]", list[str]]:
    """A row for every year up to `until`."""
    last = last_year(pd.RangeIndex(measured.index[0], measured.index[-1] + 1), until, source)
    known = measured.loc[last - _LONGEST_RECORD + 1 : last]
    if len(known) < FEWEST_YEARS:
        raise InputError(
            f"{source} has {counted(len(known), 'whole year')} up to {last}, and a projection needs {FEWEST_YEARS}. "
            f"Give {'a longer record' if until is None else 'a later --until'}."
        )
    changes = known.diff().abs() / known.index.to_series().diff() ** 0.5
    if changes.max() > _WILDEST_CHANGE * changes.median() > 0:
        year = (changes > _WILDEST_CHANGE * changes.median()).idxmax()
        raise InputError(
            f"{source}: the temperature jumps from {known.shift()[year]:g} to {known[year]:g} in {year}, which is no "
            "weather. Correct or delete the wrong year, or convert all years to one unit."
        )
    series = known.reindex(range(known.index[0], last + 1))
    notes = [f"Temperatures after {last} are not used."] * bool(last < measured.index[-1])
    notes += [f"Only the last {_LONGEST_RECORD} years are used."] * bool(known.index[0] > measured.index[0])
    return series, notes + [f"Missing: {counted(len(series) - len(known), 'year')}."] * (len(series) > len(known))


def _on_published(series: "pd.Series[float]", projections: Mapping[tuple[str, str], Projection]) -> list[str]:
    notes = [f"The model {name} {found.about}." for (name, _), found in projections.items() if found.about]
    if not notes:
        return []
    if lift := positive_levels(series.to_numpy())[1]:
        notes.append(f"Growth rates mean nothing near zero, so they are those of the series plus {lift:.3g}.")
    gaps = " They take missing years as interpolated." * series.hasnans
    return [*notes, f"The published models work on growth rates, which depend on the unit.{gaps}"]


def _rows(projections: Mapping[tuple[str, str], Projection], last: int) -> pd.DataFrame:
    tables = [
        pd.DataFrame(
            {"year": last + 1 + np.arange(len(found.forecast)), "model": model, "scenario": scenario} | found.columns
        )
        for (model, scenario), found in projections.items()
    ]
    return pd.concat(tables, ignore_index=True)


def _varied(series: "pd.Series[float]", years: int, published: Projection, compute: Compute) -> pd.DataFrame:
    """The paper's sensitivity analysis: each layer's units from 20% fewer to 20% more."""
    network = GrowthBiLstm().network

    def row(change: tuple[int, int]) -> dict[str, float]:
        layer, percent = change
        sizes = [round(size * (1 + percent / 100 * (at == layer))) for at, size in enumerate(network.hidden, 1)]
        varied = GrowthBiLstm(network.with_hidden(*sizes))
        found = varied.project(series.to_numpy(), years, compute) if percent else published
        return {"layer": layer, "percent": percent, "units": sizes[layer - 1], "mean": float(found.forecast.mean())}

    _log.info("Varying the hidden units")
    changes = [(layer + 1, percent) for layer in range(len(network.hidden)) for percent in range(-20, 21, 5)]
    return pd.DataFrame(compute.map(row, changes))
