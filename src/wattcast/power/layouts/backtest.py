"""A backtest: the verdict, the scores, and where the errors fall."""

import calendar
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wattcast.data.history import RENEWABLES
from wattcast.data.step import DAY
from wattcast.evaluation.scores import why_no_mape
from wattcast.power.layouts.shared import page_of, summary_of
from wattcast.power.series_results import SeriesBacktest
from wattcast.report import charts
from wattcast.report.parts import Chart, Figures, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.wording import Amounts, counted, decimal, length, percent, period, stamp

_SIGNIFICANT = 0.05
_WORST = 8
_CLOSE_UP_DAYS = 14
_WEATHER = {
    "observed": "Observed weather stood in for weather forecasts in this test, so expect larger errors in real use.",
    "mixed": "Observed weather stood in for some weather forecasts in this test, so expect larger errors in real use.",
    "forecast": "This test used the weather as it had been forecast at the time, as real use would.",
    "none": "This test used no weather.",
}
_GLOSSARY = (
    "MAE and MAPE are the average miss, as an amount and in percent; RMSE weighs large misses more. MASE under 1 beats "
    "repeating the last week or year, as that did before the test. A positive bias means too high. Pinball scores "
    "the ranges: lower is better. Peak error is the miss of each day's highest value."
)


def summary(parts: Sequence[SeriesBacktest]) -> list[Line]:
    if len(parts) > 1:
        return summary_of(parts, _on_many(parts), _overview)
    part = parts[0].in_full()
    table = _scores(part, skip=("R²", "Pinball", "Peak error, top 10"))
    return summary_of(parts, [Text(verdict(part), "answer"), *_comparisons(part), *weather(parts), table], _overview)


def page(parts: Sequence[SeriesBacktest]) -> Page:
    return page_of("Backtest", parts, _on_many(parts), _overview, _sections)


def verdict(part: SeriesBacktest) -> str:
    score, rows, amounts = _own(part.scores, part).iloc[0], _own(part.rows, part), Amounts.of_errors(part.history)
    miss = amounts(score["mae"])
    miss = f"{percent(score['mape'], 2)} ({miss})" if _has_mape(part) else miss
    when = period(rows["time"].min(), rows["time"].max(), part.history.step)
    count = counted(rows["issued"].nunique(), "forecast")
    return f"In {count} {when}, the model {part.model!r} missed by {miss} on average."


def weather(parts: Sequence[SeriesBacktest]) -> list[Text]:
    used = dict.fromkeys(part.weather for part in parts)
    return [Text(_WEATHER[kind], "caution" if kind in ("observed", "mixed") else "plain") for kind in used]


def mean_miss(part: SeriesBacktest) -> str:
    score = _own(part.scores, part).iloc[0]
    return percent(score["mape"], 2) if _has_mape(part) else Amounts.of_errors(part.history)(score["mae"])


def evidence(part: SeriesBacktest) -> list[Part]:
    """All that follows the verdict, here and as a forecast's track record."""
    worst = part.days.nlargest(_WORST, "mae")
    return [
        _figures(part),
        Section(
            "Against the alternatives",
            [
                *_comparisons(part),
                _scores(part),
                *(Text(why, "aside") for why in [why_no_mape(_own(part.rows, part)["actual"])] if why),
                Text(f"{_GLOSSARY} The p-values are from Diebold-Mariano tests on absolute errors.", "aside"),
            ],
        ),
        Section("Forecast against actual", _against_actual(part)),
        Section("Where the errors fall", _breakdowns(part)),
        Section("The worst days" if _in_days(part) else "The worst periods", _worst(part, worst)),
    ]


def _sections(part: SeriesBacktest) -> list[Part]:
    return [Text(verdict(part), "answer"), *weather([part]), *evidence(part)]


def _own(table: pd.DataFrame, part: SeriesBacktest) -> pd.DataFrame:
    return table[table["model"] == part.model]


def _in_days(part: SeriesBacktest) -> bool:
    return part.history.step.mean_seconds <= DAY


def _has_mape(part: SeriesBacktest) -> bool:
    """A percentage of a value that may near zero says little."""
    return part.history.kind == "load" and bool(part.scores["mape"].notna().all())


def _best_rival(part: SeriesBacktest) -> "pd.Series[Any] | None":
    tests = part.tests[part.tests["rival_mae"] > 0]
    return tests.iloc[int(np.argmax(tests["mae"] / tests["rival_mae"]))] if len(tests) else None


def _gain(test: "pd.Series[Any]") -> str:
    change = 100 * (test["mae"] / test["rival_mae"] - 1)
    return f"{percent(abs(change), 0 if abs(change) >= 10 else 1)} {'less' if change < 0 else 'more'}"


def _on_many(parts: Sequence[SeriesBacktest]) -> list[Line]:
    wins = sum(bool((part.tests["mae"] < part.tests["rival_mae"]).all()) for part in parts)
    answer = f"The model {parts[0].model!r} had the least error on {wins:,} of {len(parts):,} series."
    if mapes := [_own(part.scores, part)["mape"].iloc[0] for part in parts if _has_mape(part)]:
        which = "" if len(mapes) == len(parts) else f" of the {len(mapes):,} with a MAPE"
        answer += f" On the median series{which} it missed by {percent(float(np.median(mapes)), 2)} on average."
    return [Text(answer, "answer"), *weather(parts)]


def _overview(part: SeriesBacktest) -> dict[str, str]:
    score, rival = _own(part.scores, part).iloc[0], _best_rival(part)
    return {
        "MAE": Amounts.of_errors(part.history)(score["mae"]),
        "MAPE": percent(score["mape"] if _has_mape(part) else math.nan, 2),
        "MASE": decimal(score["mase"], 2),
        "In 80% range": percent(score["coverage"]),
        "Error against best rival": "" if rival is None else f"{_gain(rival)} than {rival['rival']}",
    }


def _figures(part: SeriesBacktest) -> Figures:
    score, rival = _own(part.scores, part).iloc[0], _best_rival(part)
    items = [("Average miss", mean_miss(part), f"over {counted(score['count'], 'value')}")]
    if rival is not None:
        items.append(("Error against best rival", _gain(rival), f"than {rival['rival']}"))
    values = "daylight values" if part.history.kind == "solar" and part.history.step.sub_daily else "values"
    items.append(("Inside the 80% range", percent(score["coverage"]), f"of {values}; 80% is ideal"))
    if part.history.kind == "load" and math.isfinite(score["peak_error"]):
        highest = f"{percent(score['top_peak_error'], 2)} on the highest days"
        items.append(("Miss of the daily peak", percent(score["peak_error"], 2), highest))
    return Figures(items)


def _comparisons(part: SeriesBacktest) -> list[Text]:
    sentences, amounts = [], Amounts.of_errors(part.history)
    season = "week" if _in_days(part) else "year"
    described = {"naive": f"repeating the last {season} (naive)", "vanilla": "the standard regression (vanilla)"}
    for _, test in part.tests.iterrows():
        rival, p = described.get(test["rival"], test["rival"]), test["p_value"]
        shown = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        if math.isnan(p):
            luck = "there are too few forecasts to rule out luck"
        else:
            luck = f"{'too consistent to' if p < _SIGNIFICANT else 'that could'} be luck ({shown})"
        if amounts.bare(test["mae"] - test["rival_mae"]) == amounts.bare(0):
            sentences.append(f"It had the same error as {rival}.")
        else:
            sentences.append(f"It had {_gain(test) if test['rival_mae'] else 'more'} error than {rival}: {luck}.")
    return [Text(sentence) for sentence in sentences]


def _scores(part: SeriesBacktest, skip: Sequence[str] = ()) -> Table:
    amounts = Amounts.of_errors(part.history)
    skip = skip if part.history.kind == "load" else (*skip, "Peak error", "Peak error, top 10")
    formats: dict[str, tuple[str, Callable[[float], str]]] = {
        "MAPE": ("mape", lambda value: percent(value, 2)),
        "MAE": ("mae", amounts.bare),
        "RMSE": ("rmse", amounts.bare),
        "MASE": ("mase", lambda value: decimal(value, 2)),
        "R²": ("r2", lambda value: decimal(value, 3)),
        "Bias": ("bias", amounts.signed),
        "Pinball": ("pinball", amounts.bare),
        "In 80% range": ("coverage", lambda value: percent(value, 1)),
        "Peak error": ("peak_error", lambda value: percent(value, 2)),
        "Peak error, top 10": ("top_peak_error", lambda value: percent(value, 2)),
    }
    columns = {
        title: [write(value) for value in part.scores[name]]
        for title, (name, write) in formats.items()
        if title not in skip and (part.history.kind == "load" if name == "mape" else part.scores[name].notna().any())
    }
    return Table(amounts.titled("Scores"), {"Model": list(part.scores["model"]), **columns})


def _end_to_end(part: SeriesBacktest) -> pd.DataFrame:
    """Forecasts that do not overlap, so that a chart has one for each time and shows every lead."""
    rows, kept, reached = _own(part.rows, part), [], None
    for issued, first, last in rows.groupby("issued")["time"].agg(["min", "max"]).itertuples():
        if reached is None or first > reached:
            kept.append(issued)
            reached = last
    return rows[rows["issued"].isin(kept)]


def _with_bands(part: SeriesBacktest, title: str, rows: pd.DataFrame, **layout: Any) -> Chart:
    traces = [
        *charts.band("80% range", rows["time"], rows["q10"], rows["q90"], 0.2),
        charts.line("Forecast", rows["time"], rows["forecast"], width=1.6),
        charts.line("Actual", rows["time"], rows["actual"], charts.INK, 1.2),
    ]
    return Chart(Amounts.of_errors(part.history).titled(title), charts.figure(traces, **layout))


def _against_actual(part: SeriesBacktest) -> list[Part]:
    rows = _end_to_end(part)
    recent = rows[rows["time"] > rows["time"].max() - pd.Timedelta(days=_CLOSE_UP_DAYS)]
    if not part.history.step.sub_daily or len(recent) == len(rows):
        return [_with_bands(part, "The whole test", rows)]
    peaks = rows.dropna(subset="actual").groupby(rows["time"].dt.tz_localize(None).dt.normalize())
    highest = peaks[["forecast", "actual"]].max()
    traces = [
        charts.line("Forecast", highest.index, highest["forecast"], width=1.6),
        charts.line("Actual", highest.index, highest["actual"], charts.INK, 1.2),
    ]
    whole = Chart(Amounts.of_errors(part.history).titled("Each day's peak over the whole test"), charts.figure(traces))
    return [_with_bands(part, "The last two weeks of the test", recent), whole]


def _breakdowns(part: SeriesBacktest) -> list[Part]:
    step, score = part.history.step, "mape" if _has_mape(part) else "mae"
    unit, per_step = ("hours", step.seconds / 3600) if step.sub_daily else (f"{length(step)}s", 1)
    unit = unit if " " not in unit else "rows"
    months = part.by_month["month"].map(lambda month: calendar.month_abbr[month])
    views = [
        (f"By lead, in {unit} from the forecast's start", part.by_lead, part.by_lead["lead"] * per_step),
        ("By hour of the day", part.by_hour, part.by_hour["hour"]),
        ("By month", part.by_month, months),
    ]
    if part.history.kind not in RENEWABLES:
        views.append(("By kind of day", part.by_day_type, part.by_day_type["day_type"]))
    rivals = [name for name in part.scores["model"] if name != part.model]
    colours = {part.model: charts.BLUE, **dict(zip(rivals, charts.OTHERS * len(rivals), strict=False))}
    measure = "in percent" if score == "mape" else f"in {part.history.unit or 'the unit of the data'}"
    shown: list[Part] = [Text(f"The average miss {measure}; lower is better.", "aside")]
    for title, table, groups in views:
        if groups.nunique() < 2:
            continue
        numbered = pd.api.types.is_numeric_dtype(groups)
        traces = [
            (charts.line if numbered else charts.bars)(name, groups[own], table.loc[own, score], colour)
            for name, colour in colours.items()
            for own in [table["model"] == name]
        ]
        axis = {"rangemode": "tozero", "ticksuffix": "%" * (score == "mape")}
        shown.append(Chart(title, charts.figure(traces, height=240, yaxis=axis), half=True))
    return shown if len(shown) > 1 else [Text("The test is too short to break down.")]


def _worst(part: SeriesBacktest, worst: pd.DataFrame) -> list[Part]:
    step, amounts = part.history.step, Amounts.of_errors(part.history)
    has_days_off = part.history.kind not in RENEWABLES
    rows = [
        {
            "Date": f"{day['date']:%a %Y-%m-%d}" if day["day_type"] else stamp(day["date"], step),
            **({"Kind of day": day["holiday"] or day["day_type"]} if day["day_type"] and has_days_off else {}),
            "MAE": amounts.bare(day["mae"]),
            **({"MAPE": percent(day["mape"], 1)} if _has_mape(part) else {}),
            "Bias": amounts.signed(day["bias"]),
            "In 80% range": percent(day["coverage"]),
        }
        for _, day in worst.iterrows()
    ]
    shown: list[Part] = [table_of(amounts.titled("The largest average misses"), rows, ["Kind of day"])]
    if step.sub_daily:
        day, forecasts = worst["date"].iloc[0], _end_to_end(part)
        near = (forecasts["time"].dt.tz_localize(None).dt.normalize() - day).abs() <= pd.Timedelta(days=2)
        if near.any():
            shapes = [charts.shade(day, day + pd.Timedelta(days=1))]
            shown.append(_with_bands(part, "Around the worst day", forecasts[near], height=260, shapes=shapes))
    return shown
