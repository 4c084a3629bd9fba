"""What a forecast or backtest assumed, in plain sentences."""

from collections.abc import Iterator
from contextlib import contextmanager

from wattcast.data.grid import Grid
from wattcast.data.history import RENEWABLES, History
from wattcast.data.kinds import NOUNS
from wattcast.data.origins import FEWEST_DAYS, Origins
from wattcast.errors import InputError
from wattcast.models.calibrated import Calibrated, FittedCalibrated, WeatherErrors
from wattcast.models.chronos import Chronos, WithChronos


def weather_errors(choice: str | None, default: WeatherErrors) -> WeatherErrors:
    """Which temperatures count as forecasts, by the --weather-error option."""
    choices: dict[str | None, WeatherErrors] = {None: default, "typical": "all", "none": "none"}
    if choice not in choices:
        raise InputError(f"--weather-error {choice!r} is not understood. Give typical or none.")
    return choices[choice]


def check_weather_error(choice: str | None, origins: Origins) -> None:
    if choice == "typical" and not origins.input_names("temperature", ahead=True):
        raise InputError("--weather-error typical cannot apply: no temperature is used ahead. Leave it out.")


@contextmanager
def naming(history: History) -> Iterator[None]:
    """Say which of several series a refusal is about."""
    try:
        yield
    except InputError as error:
        if history.series is None:
            raise
        raise InputError(f"{error} This is about the series {history.series!r}.") from None


def on_new_inputs(first: Origins) -> list[str]:
    if not first.too_new:
        return []
    return [
        f"Not used, having under {FEWEST_DAYS + first.reach} {_cycles(first)} of history before "
        f"{first.issued[0]:%Y-%m-%d}: {', '.join(map(repr, first.too_new))}."
    ]


def on_holidays(grid: Grid) -> list[str]:
    history, region = grid.history, grid.calendar.region
    if history.kind in RENEWABLES:
        return []
    if region:
        return [f"Public holidays are those of {region}" + ("." if history.country else ", from the time zone.")]
    if any(column.kind == "holiday" for column in history.inputs):
        return ["Holidays are those marked in the file."]
    return ["No holidays are known, so they are forecast as ordinary days. --country gives them."]


def on_short_history(name: str, fitted: FittedCalibrated, grid: Grid) -> list[str]:
    if not (short := [model for model in fitted.left_out if not model.failure]):
        return []
    parts = "; ".join(f"the {model.name} (needs {model.needs} {_cycles(grid)})" for model in short)
    parts = parts.replace("recent load", f"recent {NOUNS[grid.history.kind]}")
    return [f"The history is short, so {name} leans on its regressions and leaves out: {parts}."]


def on_chronos(model: Calibrated) -> list[str]:
    chronos = model.model.chronos if isinstance(model.model, WithChronos) else model.model
    if not isinstance(chronos, Chronos):
        return []
    inputs = "" if chronos.takes_covariates else " It reads the target alone: no weather, holidays or other inputs."
    return [f"Chronos is {chronos.source}, which was trained on other series.{inputs}"]


def _cycles(time: Grid | Origins) -> str:
    return "days" if time.has_days else "rows"
