"""What an outlook assumed, in plain sentences."""

from collections.abc import Sequence

import pandas as pd

from wattcast.data.history import History
from wattcast.models.long_term.case import Case
from wattcast.models.long_term.seasons import Season
from wattcast.power.outlook.tables import FEWEST_WEATHER_YEARS
from wattcast.report.wording import joined, length

_ABOUT_TOMORROW = ("Known ahead:", "Known only up to", "Forecasts of ", "Night is ")
_SHORT_YEARS = 3
_MOST_NAMED = 6


def on_reading(history: History, columns_unused: Sequence[str]) -> list[str]:
    unused = list(map(repr, columns_unused))
    if len(unused) > _MOST_NAMED:
        unused[_MOST_NAMED - 1 :] = [f"{len(unused) - _MOST_NAMED + 1} more"]
    said = [note for note in history.notes if not note.startswith(_ABOUT_TOMORROW)]
    return said + [f"Not used, since nothing but temperature is replayed: {joined(unused)}."] * bool(unused)


def on_seasons(case: Case, seasons: Sequence[Season], why: str | None) -> list[str]:
    summer, winter = seasons
    step, source = case.history.step, f", {why}; --summer and --winter change that" if why else ""
    peak = "A month's peak is its one value" if step.months else f"A peak is the value of the highest {length(step)}"
    return [
        f"{peak}." if step.sub_daily else f"{peak}: the file does not show the highest hour.",
        f"Summer is {summer} and winter {winter}{source}.",
    ]


def on_growth(case: Case, rates: Sequence[float], tested: int | None) -> list[str]:
    if rates:
        return ["Growth is as given, from the level at the end of the history, so ranges hold no doubt about it."]
    if case.drivers is None:
        return []
    known = " So are their past values in the test, which makes it kinder than real use." * bool(tested)
    return [f"Growth follows {joined(list(map(repr, case.drivers)))}, whose projections are taken as certain.{known}"]


def cautions(case: Case, peaks: pd.DataFrame, model: str, years: int) -> list[str]:
    found, measured = [], round(case.days["mean"].count() / 30.44)
    if model != "auto":
        found.append(f"No 1-in-10 peak is given: {model} does not replay the weather.")
    elif peaks["one_in_10"].isna().any():
        found.append(
            f"A 1-in-10 peak needs {FEWEST_WEATHER_YEARS} years of weather, and is withheld where there are fewer. "
            "--weather brings a station's longer record."
        )
    if measured < 12 * max(years, _SHORT_YEARS):
        found.append(f"Only {measured} months have readings, which say little about growth over the outlook.")
    return found
