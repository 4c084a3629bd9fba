"""Written dates and times of day. A column has few distinct ones of each, and only those are parsed."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, tzinfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.history import Floats, Ints
from wattcast.data.reading.table import Column, Table
from wattcast.data.step import DAY
from wattcast.errors import InputError

FIRST_YEAR, LAST_YEAR = 1800, 2200

_MONTHS = (
    "j[aä]n|ene|gen", "feb|f[eé]v", "mar|m[aä]r|mrz|mrt", "apr|avr|abr", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|ao[uû]|ago", "sep|set", "o[ck]t|ott|out", "nov", "d[eéi][cz]",
)  # fmt: skip
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-zéû]*\.?"
_WEEKDAY = r"(?:(?:mo|tu|we|th|fr|sa|su|d[imo]|mi|so|lu|m[ae]r(?:di|tes|credi)|jeu|jue|ven|vie|sá)[a-záé]*\.?,? )?"
_ORDINAL = r"(?:\.|st|nd|rd|th|er)?"
_DATE = "|".join(
    (
        r"\d{1,4}(?:[-/]|\. ?|年)\d{1,2}(?:[-/]|\. ?|月)\d{1,4}日?",
        rf"\d{{1,4}}{_ORDINAL}(?:[-/ ]| de )?{_MONTH}(?: de |[-/ ,]{{0,2}})\d{{2,4}}",
        rf"{_MONTH}[- ]\d{{1,2}}{_ORDINAL}(?:,? |-)\d{{4}}",
        rf"(?:\d{{4}}[-/m]\d\d|\d{{1,2}}/\d{{4}}|{_MONTH}[- ]\d{{2,4}})$",
    )
)
_TIME_FIRST = r"(?:(?P<time>\d\d?(?:[:.]\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?| ?[ap]m)),? +)?"
STARTS_WITH_DATE = re.compile(rf"(?i){_TIME_FIRST}{_WEEKDAY}(?:{_DATE})")
_COMPACT = r"(?:19|20)\d\d[01]\d(?:[0-3]\d|$)"
STARTS_WITH_COMPACT_DATE = re.compile(rf"{_COMPACT}(?:[T _]|(?:\d\d){{0,3}}$)")
_INTERVAL_END = r"\s+(?:-|–|to|bis)\s.*"
_TIME_OF_DAY = re.compile(
    r"(?i)[T\s,_:.]*(?:(?P<hour>\d{1,2})(?:[:.h]?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d(?:[.,]\d+)?))?)?)?"
    r"\s*(?:(?P<half>[ap])\.? ?m\b\.?)?\s*\(?(?P<zone>[a-z*]{1,5})??\s*"
    r"(?:(?P<sign>[-+−])(?P<hours>\d{1,2})(?::?(?P<minutes>\d\d))?(?::00)?)?\)?(?:\[.*\])?"
)
_HOURS_AHEAD = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2,
    "EET": 2, "EEST": 3, "SAST": 2, "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10,
    "AEDT": 11, "NZST": 12, "NZDT": 13, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10,
}  # fmt: skip
_FURTHEST_OFFSET = 16 * 3600
_SWAPPED = "whose day and month a spreadsheet may have swapped. Use the original file."
_NOT_ZONES = ("", "DST", "X", "A", "B", "*", "H", "UHR")  # marks of the repeated hour, and "o'clock"


class UndecidedOrder(InputError):
    """Nothing in this table shows whether the day or the month comes first."""


@dataclass(frozen=True)
class Written:
    """In seconds: from 1970 to each row's date, into that day, and ahead of UTC (NaN if unsaid)."""

    days: Ints
    seconds: Ints
    offsets: Floats | None = None
    order: str | None = None


def month_named(text: str) -> int:
    """From 1 to 12 if the text is a month's name and no more, and otherwise 0."""
    named = (month for month, pattern in enumerate(_MONTHS, 1) if re.fullmatch(rf"(?i)(?:{pattern})[a-zéû]*\.?", text))
    return next(named, 0)


def plainly_typed(column: Column) -> Column:
    """As timestamps if it holds dates, or ISO 8601 text without offsets. Otherwise as it is."""
    if pa.types.is_string(column.type) or pa.types.is_date(column.type):
        with suppress(pa.ArrowInvalid):
            column[:100].cast(pa.timestamp("us"))  # a cast that fails still goes through every cell
            return column.cast(pa.timestamp("us"))
    return column


def parse_stamps(table: Table, name: str, order: str | None, clock: tzinfo | None) -> Written:
    """A column of dates, each with or without a time of day. Of an interval, the start."""
    column = plainly_typed(table.columns[name])
    if pa.types.is_timestamp(column.type):
        return _from_typed(table, name, column)

    dates, times = _split(table.text(name))
    seconds, offsets = parse_times(table, name, times, clock)
    days, order = _parse_dates(table, name, dates, order, sub_daily=bool(np.ptp(seconds)))
    return Written(days, seconds, offsets, order)


def _from_typed(table: Table, name: str, column: Column) -> Written:
    def seconds_of(stamps: Column) -> Ints:
        ticks = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[stamps.type.unit]
        counts = stamps.cast(pa.int64()).to_numpy()
        return np.asarray(counts if ticks == 1 else (counts + ticks // 2) // ticks)

    wall = seconds_of(column)
    offsets = None
    if column.type.tz:
        offsets = seconds_of(pa.array(column.to_pandas().dt.tz_localize(None))) - wall
        wall = wall + offsets
    return from_seconds(table, name, wall, None if offsets is None else offsets.astype(float))


def from_seconds(table: Table, name: str, wall: Ints, offsets: Floats | None = None) -> Written:
    wrong = (wall < _seconds_to(FIRST_YEAR, 1, 1)) | (wall >= _seconds_to(LAST_YEAR, 12, 31) + DAY)
    if wrong.any():
        raise table.fault(int(wrong.argmax()), name, f"is not from {FIRST_YEAR} to {LAST_YEAR}. Correct it.")
    seconds = wall % DAY
    return Written(wall - seconds, seconds, offsets)


def _split(text: Column) -> tuple[Column, Column]:
    """The date, and the time of day that stands after or before it."""
    dates = pc.utf8_slice_codeunits(text, 0, 10).dictionary_encode()
    ten_long = r"^(\d{4}[-/.]\d\d[-/.]\d\d|\d\d[-/.]\d\d[-/.]\d{4})$"
    if pc.all(pc.match_substring_regex(dates.dictionary, ten_long)).as_py():
        return dates, pc.utf8_slice_codeunits(text, 10)
    parts = pc.extract_regex(text, rf"(?is)^(?:{_TIME_FIRST}{_WEEKDAY}(?P<date>{_DATE}|{_COMPACT}))?(?P<rest>.*)")
    rest = pc.binary_join_element_wise(parts.field("time"), parts.field("rest"), "")
    return parts.field("date").dictionary_encode(), rest


def parse_times(table: Table, name: str, text: Column, clock: tzinfo | None) -> tuple[Ints, Floats | None]:
    """Seconds into the day, and offsets if any are written."""
    coded = text.dictionary_encode()
    bare = pc.replace_substring_regex(coded.dictionary, r"^,? (?:at|um|-|–) (\d\d?:)", r"\1")
    starts = pc.replace_substring_regex(bare, _INTERVAL_END, "").dictionary_encode()
    codes = starts.indices.to_numpy()[coded.indices.to_numpy()]
    zones = _HOURS_AHEAD | _abbreviations(clock)
    parsed = []
    for code, written in enumerate(starts.dictionary.to_pylist()):
        try:
            parsed.append(_time_of_day(written, zones))
        except (KeyError, ValueError) as error:
            problem = (
                f"is in the zone {error}, which is not known here. Give the file's zone with --file-tz."
                if isinstance(error, KeyError)
                else "is not a time. Correct it; 2024-01-31 13:00 is always understood."
            )
            raise table.fault(int((codes == code).argmax()), name, problem) from None
    seconds, offsets = np.array(parsed).T
    # In 13:00-14:00 and 14:00-15:00, what looks like an offset is the interval's end.
    lengths = (-offsets - seconds) % DAY
    intervals = len(np.unique(offsets)) > 2 and np.mean(lengths == np.sort(lengths)[len(lengths) // 2]) > 0.8
    unsaid = intervals or np.isnan(offsets).all()
    if not unsaid and (far := np.abs(offsets[codes]) > _FURTHEST_OFFSET).any():
        raise table.fault(int(far.argmax()), name, "is further from UTC than any clock. Correct its offset.")
    return seconds.round().astype(np.int64)[codes], None if unsaid else offsets[codes]


def _abbreviations(clock: tzinfo | None) -> dict[str, float]:
    """The stated clock settles what CST or IST stands for."""
    moments = [datetime(2024, month, 15, tzinfo=clock) for month in (1, 7)] if clock else []
    return {str(m.tzname()): offset.seconds / 3600 + 24 * offset.days for m in moments if (offset := m.utcoffset())}


def _time_of_day(written: str, zones: dict[str, float]) -> tuple[float, float]:
    match = _TIME_OF_DAY.fullmatch(" ".join(written.split()))
    if match is None:
        raise ValueError(written)
    hour, minute = int(match["hour"] or 0), int(match["minute"] or 0)
    second = float((match["second"] or "0").replace(",", "."))
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    if hour > 25 or minute > 59 or second >= 61 or int(match["hours"] or 0) > 24 or int(match["minutes"] or 0) > 59:
        raise ValueError(written)
    zone = (match["zone"] or "").upper()
    offset = np.nan if zone in _NOT_ZONES else zones[zone] * 3600
    if match["sign"]:
        offset = (int(match["hours"]) * 3600 + int(match["minutes"] or 0) * 60) * (1 if match["sign"] == "+" else -1)
    return hour * 3600 + minute * 60 + second, offset


def _parse_dates(table: Table, name: str, coded: Column, order: str | None, sub_daily: bool) -> tuple[Ints, str | None]:
    codes = coded.indices.to_numpy()
    fields = [_fields(written) for written in coded.dictionary.to_pylist()]

    def fault(code: int, problem: str) -> InputError:
        return table.fault(int((codes == code).argmax()), name, problem)

    unordered = [numbers for numbers, own in fields if own is None]
    if unordered and order is None:
        dotted = pc.all(pc.match_substring(coded.dictionary, ".")).as_py()
        order = _shown_order(np.array(unordered), sub_daily) or ("dmy" if dotted else None)
        if order is None:
            problem = "may have the day or the month first, and no other row shows which. Give --dates dmy or mdy."
            raise UndecidedOrder(str(fault(fields.index((unordered[0], None)), problem)))
    ordered = [numbers for numbers, own in fields if own == "ymd"]
    only_one_way = bool(unordered) and all(max(numbers[:2]) > 12 for numbers in unordered)
    if len(ordered) > 1 and only_one_way and max(day for *_, day in ordered) <= 12:
        raise fault(fields.index((unordered[0], None)), f"is text among true dates, {_SWAPPED}")

    days = np.empty(len(fields), np.int64)
    for code, (numbers, own) in enumerate(fields):
        spelled = own or order or "ymd"
        try:
            days[code] = _seconds_to(*(numbers[spelled.index(part)] for part in "ymd"))
        except ValueError:
            expected = f"with --dates {order}" if own is None else f"from {FIRST_YEAR} to {LAST_YEAR}"
            raise fault(code, f"is not a date {expected}. Correct it; 2024-01-31 is always understood.") from None
    if order and len(unordered) == len(fields) and (moved := _swapped(np.array(unordered), days, order)) is not None:
        raise fault(moved, f"is out of order, as are other dates {_SWAPPED}")
    return days[codes], order if unordered else None


def _swapped(fields: Ints, days: Ints, order: str) -> int | None:
    """The first date that moves, if turning round just the dates that allow it puts the whole column in order."""

    def in_order(times: Ints) -> bool:
        return len(np.unique(np.sign(np.diff(times)))) < 2

    either = (fields[:, :2] <= 12).all(axis=1)
    if order == "ymd" or either.all() or len(days) < 14 or in_order(days):
        return None
    turned = days.copy()
    turned[either] = [_seconds_to(*(row[order.index(part)] for part in "ydm")) for row in fields[either].tolist()]
    return int((turned != days).argmax()) if in_order(turned) else None


def _fields(written: str) -> tuple[tuple[int, int, int], str | None]:
    """A date's three numbers, and their order if the date itself shows it."""
    digits = re.findall(r"\d+", written)
    if len(digits) == 1 and len(digits[0]) in (6, 8):
        digits = [written[:4], written[4:6], written[6:] or "1"]
    numbers = [int(part) for part in digits]
    year_first = bool(digits) and len(digits[0]) == 4
    if len(digits) == 3:
        return (numbers[0], numbers[1], numbers[2]), "ymd" if year_first else None
    for month, pattern in enumerate(_MONTHS, 1):
        if re.search(rf"(?i)(?<![a-z])(?:{pattern})", written):
            day, year = [1, *numbers][-2:][:: -1 if year_first and len(digits) == 2 else 1]
            return (day, month, year), "dmy"
    if len(digits) == 2:
        return (max(numbers), min(numbers), 1), "ymd"
    return (0, 0, 0), "ymd"


def _shown_order(fields: Ints, sub_daily: bool) -> str | None:
    first, second, year = fields.T
    changes = np.count_nonzero(np.diff(fields, axis=0), axis=0)
    if year.max() <= 31 and changes[2] > changes[0] + changes[1]:
        return "ymd"  # the day is what changes most
    if (first > 12).any() or (second > 12).any() or (first == second).all():
        return "dmy" if (first > 12).sum() >= (second > 12).sum() else "mdy"
    first_moves, second_moves = np.ptp(first) > 0, np.ptp(second) > 0
    if first_moves != second_moves:
        if sub_daily and not np.ptp(year):  # hours run on into the next day, not into the next month
            return "dmy" if first_moves else "mdy"
        if np.ptp(year):  # one date in each month, year after year
            return "mdy" if first_moves else "dmy"
    return None


def _seconds_to(year: int, month: int, day: int) -> int:
    if year < 100:
        year += 1900 if year >= 50 else 2000
    if not FIRST_YEAR <= year <= LAST_YEAR:
        raise ValueError(year)
    return (date(year, month, day).toordinal() - 719_163) * DAY
