"""Tables as CSV, Parquet, xlsx and JSON."""

import csv
import io
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from wattcast.errors import InputError

_SHEET_ROWS = 1_048_575
_FORMULA = re.compile(r"(?![+-]?\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def encoded(rows: pd.DataFrame, suffix: str) -> bytes:
    return {".csv": _csv, ".parquet": _parquet, ".xlsx": _xlsx}[suffix.lower()](rows)


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """Rows of plain values, with None for what is missing or infinite. A `date` has no time of day."""
    plain = _with_iso_times(table).replace([np.inf, -np.inf], np.nan)
    if "date" in plain and len(plain):
        plain["date"] = plain["date"].str[:10]
    return plain.astype(object).where(plain.notna(), None).to_dict("records")


def iso_times(times: pd.DatetimeIndex) -> "pd.Index[str]":
    """`Timestamp.isoformat` for millions of times.

    >>> iso_times(pd.DatetimeIndex(["2024-07-01 12:00"], tz="America/St_Johns"))[0]
    '2024-07-01T12:00:00-02:30'
    """
    wall = times.tz_localize(None).as_unit("s")
    text = pd.Index(pa.array(wall).cast(pa.string()), dtype="str").str.replace(" ", "T")
    if times.tz is None:
        return text
    _, firsts, which = np.unique(wall - times.tz_convert(None), return_index=True, return_inverse=True)
    offsets = pd.Index([time.isoformat(timespec="seconds")[19:] for time in times[firsts]], dtype="str")
    return text + offsets[which]


def _with_iso_times(table: pd.DataFrame) -> pd.DataFrame:
    table = table.copy(deep=False)
    for name in table.select_dtypes(["datetime", "datetimetz"]):
        table[name] = iso_times(pd.DatetimeIndex(table[name]))
    return table


def _inert(text: str) -> str:
    """A CSV has no types, so only an apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _csv(rows: pd.DataFrame) -> bytes:
    table, texts = _with_iso_times(rows), list(rows.columns)
    for name in rows.select_dtypes(["object", "str"]):
        safe = {text: _inert(text) for text in rows[name].dropna().unique()}
        table[name] = rows[name].map(safe)
        texts += safe
    quoted = any(map(_NEEDS_QUOTES.search, texts))
    header, body = io.StringIO(), io.BytesIO()
    csv.writer(header, lineterminator="\n", quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_NONE).writerow(
        map(_inert, rows.columns)
    )
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="needed" if quoted else "none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), body, options)
    return header.getvalue().encode() + body.getvalue()


def _parquet(rows: pd.DataFrame) -> bytes:
    return rows.to_parquet(index=False)


def _xlsx(rows: pd.DataFrame) -> bytes:
    import xlsxwriter

    if len(rows) > _SHEET_ROWS:
        raise InputError(
            f"There are {len(rows):,} rows, and a sheet holds {_SHEET_ROWS:,}. Give -o a .csv or .parquet file."
        )
    content, table = io.BytesIO(), _with_iso_times(rows)
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, dtype in enumerate(table.dtypes):
            sheet.set_column(column, column, 12 if dtype.kind in "fi" else 26)
        # Typed writes, because `write` and `to_excel` take "{=...}" for a formula whatever the settings.
        for row, cells in enumerate([tuple(table.columns), *table.itertuples(index=False, name=None)]):
            for column, cell in enumerate(cells):
                if isinstance(cell, str) and cell.startswith("<r>"):  # would be copied in as raw XML
                    sheet.write_rich_string(row, column, "<", "r", cell[2:])
                elif isinstance(cell, str):
                    sheet.write_string(row, column, cell)
                elif pd.notna(cell) and np.isfinite(cell):
                    sheet.write_number(row, column, cell)
    return content.getvalue()
