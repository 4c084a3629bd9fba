"""The warn job."""

import logging
import re
from collections.abc import Mapping
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.climate.choices import assignments, check_years, model_among
from wattcast.climate.energy import Energy, recognise
from wattcast.climate.results import WarningResult
from wattcast.data.history import Floats
from wattcast.data.reading.options import Names, Source
from wattcast.data.reading.yearly import YearlyOptions, read_yearly
from wattcast.errors import InputError
from wattcast.evaluation.tier_tests import forward_test
from wattcast.models.annual.early_warning import FEWEST_YEARS, EarlyWarning
from wattcast.models.annual.fuel_growth import SIMULATORS
from wattcast.models.annual.fuel_mix import FOSSIL, FUELS, latest
from wattcast.models.annual.growth_rates import growth_of
from wattcast.models.annual.tiers import LEVELS
from wattcast.models.compute import Compute
from wattcast.report.saving import Destinations, PathName
from wattcast.report.wording import joined, percent

_MOST_YEARS = 30
_METHODS = {
    "auto": "Each fuel grows at its recent mean rate, slowly fading, plus the departures of a past year drawn for all.",
    "bilstm": "Each fuel's growth comes from the published BiLSTM, plus its errors in a past year drawn for all.",
}

_log = logging.getLogger(__name__)


def warn(
    source: Source,
    *,
    years: int = 10,
    since: int | None = None,
    until: int | None = None,
    country: str | None = None,
    fuel: Names | Mapping[str, str] | None = None,
    growth: Names | Mapping[str, str] | None = None,
    model: str = "auto",
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[YearlyOptions],
) -> WarningResult:
    """Each coming year's chance of low, medium or high growth of emissions. `growth="coal=-3%"` is a what-if."""
    compute, destinations = Compute.of(seed, jobs, device), Destinations.checked(output, report, source)
    check_years(years, _MOST_YEARS)
    model = model_among(model, SIMULATORS)
    target = reading.pop("target", None)
    energy = recognise(
        read_yearly(source, **reading), country, None if target is None else str(target), fuel, since, until
    )
    supposed = _supposed(growth, energy)
    if not (fitted := EarlyWarning.fit(energy.use, energy.emissions, compute.seed)):
        raise InputError(
            f"{energy.source} has too little from {energy.years[0]} to {energy.years[-1]}. A warning needs "
            f"{FEWEST_YEARS + 1} years of both emissions and fuels, with growth that varies. Give a longer record."
        )
    if not fitted.shares.any():
        raise InputError(
            f"{energy.source} has no use of coal, oil or gas in the years to {energy.years[-1]}. "
            "Add them, or give an earlier --until."
        )
    if model != "auto":
        _log.info("Training a network for each fuel, now and in each past warning")

    usual = SIMULATORS[model](energy.use, years, compute)
    paths = usual.copy()
    for name, rate in supposed.items():
        simulated = paths[..., FUELS.index(name)]
        simulated += rate - simulated.mean(axis=0)
    return WarningResult(
        rows=_rows(energy, fitted.warn(paths)),
        energy=energy,
        model=model,
        fitted=fitted,
        history=_history(energy, fitted),
        fuels=_expected(energy, fitted, usual, supposed),
        without_what_if=_rows(energy, fitted.warn(usual)) if supposed else None,
        test=forward_test(energy.years, energy.use, energy.emissions, SIMULATORS[model], compute),
        notes=[*energy.notes, *_notes(energy, fitted, model, supposed)],
    ).saved(destinations)


def _supposed(growth: Names | Mapping[str, str] | None, energy: Energy) -> dict[str, float]:
    rates, in_use = {}, [fuel for fuel, use in zip(FUELS, latest(energy.use), strict=True) if use > 0]
    for fuel, text in assignments(growth, "--growth", "-3%").items():
        match = re.fullmatch(r"([+-]?\d*\.?\d+) ?%", text.replace("−", "-"))
        if not match or not -100 <= float(match[1]) <= 1000:
            raise InputError(
                f"--growth {fuel}={text} is not a yearly growth. Give a percentage from -100% to 1000%, "
                f"with its % sign: {fuel}=-3%."
            )
        if fuel not in in_use:
            raise InputError(
                f"--growth {fuel}={text} cannot apply: {energy.source} has no use of {fuel} in {energy.years[-1]}. "
                f"Choose from {', '.join(in_use)}."
            )
        rates[fuel] = float(match[1]) / 100
    return rates


def _rows(energy: Energy, chances: Floats) -> pd.DataFrame:
    years, levels = energy.years[-1] + 1 + np.arange(len(chances)), np.array(LEVELS)[chances.argmax(axis=1)]
    return pd.DataFrame(
        {"year": years, "level": levels} | {f"p_{name}": chances[:, at] for at, name in enumerate(LEVELS)}
    )


def _history(energy: Energy, fitted: EarlyWarning) -> pd.DataFrame:
    rates, fuels = growth_of(energy.emissions), pd.DataFrame(growth_of(energy.use), columns=FUELS)
    table = pd.DataFrame(
        {"year": energy.years[1:], "level": np.array(LEVELS)[fitted.tiers.of(rates)], "emissions": rates}
    )
    return table.join(fuels[list(energy.columns)]).dropna(subset="emissions").reset_index(drop=True)


def _expected(energy: Energy, fitted: EarlyWarning, usual: Floats, supposed: Mapping[str, float]) -> pd.DataFrame:
    columns = {
        "share": dict(zip(FUELS[FOSSIL], fitted.shares, strict=True)),
        "growth": dict(zip(FUELS, usual.mean(axis=(0, 1)), strict=True)),
        "what_if": supposed,
    }
    return pd.DataFrame(columns, index=pd.Index(energy.columns, name="fuel"), dtype=float).reset_index()


def _notes(energy: Energy, fitted: EarlyWarning, model: str, supposed: Mapping[str, float]) -> list[str]:
    shares = [f"{fuel} {percent(100 * share)}" for fuel, share in zip(FUELS, fitted.shares, strict=False) if share]
    factors = "standard emission factors" if fitted.mix.standard else "factors fitted to the emissions"
    notes = [
        _METHODS[model],
        f"Every year is weighed at the mix of {energy.years[-1]}, by {factors}: {joined(shares)}.",
    ]
    if supposed:
        notes.append("The what-if sets a fuel's mean growth. Its swings stay, and no other fuel takes its place.")
    if indirect := [fuel for fuel in supposed if fuel not in FUELS[FOSSIL]]:
        notes.append(f"So a change in {joined(indirect)} does little: add the fossil fuel that would change with it.")
    return notes
