"""A series' response to each scenario of forcing."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from wattcast.climate.forcing import HISTORY, Forcing
from wattcast.climate.thresholds import Baseline, crossing
from wattcast.climate.units import ONE_DEGREE_CELSIUS, check_celsius
from wattcast.errors import InputError
from wattcast.evaluation.hindcasts import FEWEST_YEARS
from wattcast.models.annual.contract import Projection
from wattcast.models.annual.energy_balance import AMPLIFICATION, TRANSIENT_GAIN, EnergyBalance, response
from wattcast.report.wording import counted


@dataclass(frozen=True)
class Scenarios:
    """`series` is the part that the forcing covers. The `models` share its years' forcing, so any can hindcast.

    `sensitivity` is the mean and standard deviation of the series' transient warming, in °C per W/m².
    """

    series: "pd.Series[float]"
    unit: str
    models: dict[str, EnergyBalance]
    projections: dict[str, Projection]
    crossings: pd.DataFrame
    baseline: Baseline
    sensitivity: tuple[float, float]
    notes: list[str]


def years_covered(forcing: Forcing, last: int, asked: int | None, default: int) -> int:
    if forcing.paths.empty:
        raise InputError("--forcing: the scenarios have no year in common. Give them the same years.")
    end = int(forcing.paths.index[-1])
    if end - last >= (asked or 1):
        return asked or min(default, end - last)
    fixes = ["Add a file of scenarios with another --forcing" if HISTORY in forcing.paths else "Extend the forcing"]
    fixes += [f"give --years {end - last}"] * (end > last)
    fixes += [f"or look back with --until {end - (asked or 30)}"]
    raise InputError(
        f"--forcing ends in {end}, and the projection needs it to {last + (asked or 1)}. {', '.join(fixes)}."
    )


def respond(
    whole: "pd.Series[float]",
    source: str,
    unit: str | None,
    forcing: Forcing,
    years: int,
    baseline: Baseline,
    thresholds: Sequence[float],
) -> Scenarios:
    paths, notes = forcing.paths.copy(), list(forcing.notes)
    series, last = whole.loc[paths.index[0] :], whole.index[-1]
    if series.count() < FEWEST_YEARS:
        raise InputError(
            f"--forcing starts in {paths.index[0]}, which leaves {counted(series.count(), 'year')} of {source} to fit "
            f"its response, and {FEWEST_YEARS} are needed. Add the history of forcing with another --forcing."
        )
    if len(series) < len(whole):
        notes.append(f"Years before {series.index[0]} have no forcing, and are not fitted.")
    past = paths.loc[:last]
    if len(apart := past.index[past.max(axis=1) > past.min(axis=1)]):
        notes.append(f"The scenarios differ from {apart[0]}. Their mean stands for the forcing up to {last}.")
        paths.loc[:last] = past.mean(axis=1).to_numpy()[:, None].repeat(paths.shape[1], axis=1)

    values = series.to_numpy()
    drivers = {str(name): response(path.to_numpy())[series.index[0] - paths.index[0] :] for name, path in paths.items()}
    if unit is None:
        check_celsius(values, next(iter(drivers.values())), source)
        unit = "C"
        notes.append("The file names no unit. It is taken to be in °C, which fits its values; --unit F says otherwise.")
    degree = ONE_DEGREE_CELSIUS[unit]
    models = {name: EnergyBalance(driver, degree) for name, driver in drivers.items()}
    estimates = {name: model.estimate(values, years) for name, model in models.items()}
    crossings = pd.DataFrame(
        {"scenario": name, "threshold": threshold, **crossing(whole, estimate, baseline.mean + degree * threshold)}
        for name, estimate in estimates.items()
        for threshold in thresholds
    ).astype(dict.fromkeys(["passed", "earliest", "likely", "latest"], "Int64"))
    mean, deviation = (TRANSIENT_GAIN * each for each in next(iter(models.values())).fit(values).multiple)
    prior = " ± ".join(f"{TRANSIENT_GAIN * each:.2f}" for each in AMPLIFICATION)
    notes += [
        f"The series warms by {mean:.2f} ± {deviation:.2f} °C per W/m² within decades, from a prior of {prior}. "
        "That prior is today's knowledge, in the hindcasts too, and they are given the forcing that then occurred.",
        f"Thresholds are this series' own warming over its mean of {baseline}. The Paris limits are for the globe "
        "over 1850-1900, and land warms faster.",
    ]
    projections = {name: estimate.projection for name, estimate in estimates.items()}
    return Scenarios(series, unit, models, projections, crossings, baseline, (mean, deviation), notes)
