"""Numbers as different countries write them."""

from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.history import Bools, Floats
from wattcast.data.reading.table import Column, Table

_OTHER_MARK = {".": ",", ",": "."}
_LARGEST = 1e30  # beyond it, programs write their largest number for "missing", and sums overflow
_NO = (
    "|0|0.0|0,0|no|n|false|f|falsch|nein|non|faux|none|nan|null|na|n/a|-"
    "|no holiday|not holiday|non-holiday|workday|weekday|weekend|normal"
)


def numbers(table: Table, name: str) -> Floats:
    """A column's values, with NaN for each cell that has no digit in it, such as "-", "n/a" and "#DIV/0!"."""
    column = table.columns[name]
    if pa.types.is_temporal(column.type):
        raise table.fault(0, name, "is a time, where a number is needed. Correct the column, or name another.")
    if not pa.types.is_string(column.type):
        return _floats(column)
    if table.decimal == "." or (table.decimal is None and table.point_likely):
        with suppress(pa.ArrowInvalid):
            return _floats(column)
    text = _bare(column)
    mark = table.decimal or _decimal_mark(table, name, text)
    readable = _written_with(text, mark)
    unreadable = _holds(text, r"^[^#]*\d") & ~readable
    if unreadable.any():
        raise table.fault(
            int(unreadable.argmax()),
            name,
            f"is not a number with the decimal mark {mark!r}. Correct or empty the cell, or give --decimal.",
        )
    plain = pc.replace_substring(pc.replace_substring(text, _OTHER_MARK[mark], ""), mark, ".")
    return _floats(pc.if_else(readable, plain, None))


def complete(table: Table, name: str) -> Floats:
    values = numbers(table, name)
    if np.isnan(values).any():
        raise table.fault(int(np.isnan(values).argmax()), name, "is not a number. Fill in the cell.")
    return values


def holds_numbers(table: Table, name: str) -> bool:
    """Whether most of the cells that have a digit are numbers, judging by the first of them."""
    column = table.columns[name].drop_null()
    if not pa.types.is_string(column.type):
        return len(column) > 0 and not pa.types.is_temporal(column.type)
    text = _bare(column[:200])
    if not (digits := _holds(text, r"\d")).any():
        text = _bare(pc.filter(column, _holds(column, r"\pN"))[:200])
        digits = np.ones(len(text), bool)
    return bool(2 * (_written_with(text, ".") | _written_with(text, ",")).sum() > digits.sum())


def holds_answers(table: Table, name: str) -> bool:
    """Whether a column is all yes and no, or all true and false."""
    if pa.types.is_floating(table.columns[name].type):
        return False
    answers = set(pc.utf8_lower(table.text(name, 1000)).unique().to_pylist()) - {""}
    return bool(answers) and answers <= {"yes", "no", "y", "n", "true", "false"}


def flags(table: Table, name: str) -> Floats:
    """1 for yes, true, a name or any number but 0."""
    no = pc.is_in(pc.utf8_lower(table.text(name)), pa.array(_NO.split("|")))
    return 1 - _floats(no)


def _floats(column: Column) -> Floats:
    values = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return np.where(np.abs(values) < _LARGEST, values, np.nan)


def _bare(column: Column) -> Column:
    """Without spaces and apostrophes between thousands, and without signs of money, per cent or the weather's units."""
    text = pc.utf8_normalize(column.fill_null(""), "NFKC")
    text = pc.replace_substring_regex(text, r"(?:(?:°\s*|deg ?| )[CF]|°|m/s|km/h|W/m2)\s*$|[\s'\x{2019}%$€£₹]", "")
    return pc.replace_substring_regex(text, r"^[−–](.+)|^\((.+)\)$|^([\d.,]+)-$", r"-\1\2\3")


def _holds(text: Column, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(text, pattern))


def _written_with(text: Column, mark: str) -> Bools:
    point, group = f"[{mark}]", f"[{_OTHER_MARK[mark]}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
    return _holds(text, rf"^[-+]?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?$")


def _shown_mark(text: Column) -> str | None:
    lead = int(_written_with(text, ".").sum()) - int(_written_with(text, ",").sum())
    return None if lead == 0 else "." if lead > 0 else ","


def _decimal_mark(table: Table, name: str, text: Column) -> str:
    if mark := _shown_mark(text):
        return mark
    marked = _holds(text, r"\d[.,]\d")
    if not marked.any():
        return "."
    for other in islice(table.columns.values(), 50):
        if pa.types.is_string(other.type) and (mark := _shown_mark(_bare(other[:1000]))):
            return mark
    if table.point_likely:
        return "."
    raise table.fault(int(marked.argmax()), name, "may hold decimals or thousands. Give --decimal . or --decimal ,")
