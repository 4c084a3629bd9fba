"""What a forecast or backtest assumed, in plain sentences."""

from wattcast.data.grid import Grid
from wattcast.errors import InputError
from wattcast.models.calibrated import FittedCalibrated, WeatherErrors


def weather_errors(choice: str | None, default: WeatherErrors) -> WeatherErrors:
    """Which temperatures count as forecasts, by the --weather-error option."""
    choices: dict[str | None, WeatherErrors] = {None: default, "typical": "all", "none": "none"}
    if choice not in choices:
        raise InputError(f"--weather-error {choice!r} is not understood. Give typical or none.")
    return choices[choice]


def on_holidays(grid: Grid) -> list[str]:
    history, region = grid.history, grid.calendar.region
    if region:
        return [f"Public holidays are those of {region}" + ("." if history.country else ", from the time zone.")]
    if any(column.kind == "holiday" for column in history.inputs):
        return ["Holidays are those marked in the file."]
    return ["No holidays are known, so they are forecast as ordinary days. --country gives them."]


def on_short_history(name: str, fitted: FittedCalibrated, grid: Grid) -> list[str]:
    if not fitted.left_out:
        return []
    unit = "days" if grid.has_days else "rows"
    parts = "; ".join(f"the {model.name} (needs {model.needs} {unit})" for model in fitted.left_out)
    return [f"The history is short, so {name} leans on its regressions and leaves out: {parts}."]
