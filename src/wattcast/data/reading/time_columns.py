"""Which of a table's columns tell the time."""

import re
from dataclasses import replace

import pyarrow as pa

from wattcast.data.reading import names
from wattcast.data.reading.dates import STARTS_WITH_COMPACT_DATE, STARTS_WITH_DATE
from wattcast.data.reading.numbers import holds_numbers
from wattcast.data.reading.table import Table, without_unit
from wattcast.data.step import DAY

DATE_PARTS = ("year|yr|yyyy|jahr|annee|ano", "month|mo|mm|monat|mois|mes", "day|dy|dd|tag|jour|dia")
DAY_OF_YEAR = "doy|day of (the )?year"


def _sample(table: Table, name: str) -> list[str]:
    first = replace(table, columns={name: table.columns[name][:2000].drop_null()})
    return [cell for cell in first.text(name, 200).to_pylist() if cell]


def holds_dates(table: Table, name: str) -> bool:
    kind = table.columns[name].type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return True
    # Only a name tells a spreadsheet's day number from a real-time load of 45,000.
    timely = names.says(name, f"{names.DATE}|{names.CLOCK}|{names.ISSUED}") and not names.says(
        name, f"{names.LOAD}|{names.OUTPUT}|{names.PRICE}|ahead|peak|total|value"
    )
    if not timely and not pa.types.is_string(kind):
        return False
    cells = _sample(table, name)[:20]
    dated = [
        STARTS_WITH_DATE.match(cell) or (timely and (STARTS_WITH_COMPACT_DATE.match(cell) or ticks_a_day(cell)))
        for cell in cells
    ]
    return 2 * sum(map(bool, dated)) > len(cells)


def ticks_a_day(cell: str) -> int | None:
    """How many make a day, if the cell is a spreadsheet's day number or a Unix time."""
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", cell):
        return 1
    if re.fullmatch(r"(\d{9}|1[0-8]\d{8})(\d{3}){0,3}", cell) and not STARTS_WITH_COMPACT_DATE.match(cell):
        return int(DAY * 1000 ** ((len(cell) - 9) // 3))
    return None


def date_column(table: Table) -> str | None:
    """Of several, one that tells the rows apart; then one that marks starts; then one that is in UTC."""
    dated = [name for name in table.columns if holds_dates(table, name)]
    dated = [name for name in dated if not names.says(name, names.ISSUED)] or dated
    dated = [name for name in dated if not holds_numbers(table, name)] or dated
    if len(dated) < 2:
        return dated[0] if dated else None
    distinct = {name: len(table.columns[name][:50_000].unique()) for name in dated}
    finest = [name for name in dated if distinct[name] >= 0.9 * max(distinct.values())]
    return min(finest, key=lambda name: (names.marks_end(name), not names.says(name, "utc|gmt")))


def time_of_day_columns(table: Table, used: list[str]) -> list[str]:
    """For a table of bare dates: the column of hours or periods, and that of minutes or parts of the hour."""
    free = [name for name in table.columns if name not in used and not holds_dates(table, name)]
    clocked = [name for name in free if re.match(r"\d{1,2}:\d\d", next(iter(_sample(table, name)), ""))]
    clocked = [name for name in clocked if not names.says(name, rf"sun\w*|max|min|peak|{names.ISSUED}")]
    if clocked:
        return [min(clocked, key=names.marks_end)]
    qualifier = r"(settlement|trading|delivery|opr|local|time|start|beginning|of|the|day|no|number|id|\w[sdp]t)"

    def counts(pattern: str) -> list[str]:
        whole = rf"({qualifier} )*({pattern})( ({qualifier}|{names.END}|utc))*"
        return [name for name in free if names.is_just(without_unit(name), whole) and _sample(table, name)][:1]

    hours, periods = counts(f"{names.CLOCK}|hourending|hh"), counts(names.PERIOD)
    return hours + (counts("minutes?|min") or periods) if hours else periods


def date_part_columns(table: Table) -> list[str]:
    """The year, then the month and any day or the day of the year, where each has a column of its own."""
    year, month, day = ([name for name in table.columns if names.is_just(name, part)] for part in DATE_PARTS)
    within = [*month[:1], *day[:1]] if month else [name for name in table.columns if names.is_just(name, DAY_OF_YEAR)]
    return [year[0], *within] if year and within else []
