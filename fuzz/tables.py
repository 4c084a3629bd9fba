"""Changes to a table's cells, then to the file that holds it."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from random import Random

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import xlsxwriter

from fuzz.samples import Rows

NUMBERS = [*map(str, (0, -1, 1, 2, 12, 13, 24, 25, 31, 32, 99, -99, 999, -9999, 1800, 2200, 2**16, 2**31, 2**63))]
_ODD = (
    "|-|nan|inf|1e308|-1e308|1e-320|1e39|1,5|1.234|(5)|5 kW|5 MWh|5 °C|50%|٣|²|\uff11|\0|\ufeff|\"|'|#|\n|yes"
    "|0000-00-00|9999-12-31|1800-01-01|2200-12-31 23:59|2024-02-30|13/13/13|01/02/03|2024-10|202413|Jan-24"
    "|2024-10-27 02:30|2024-03-31 02:00|2024-10-26T00:00+99:99|2024-10-26 00:00:01|2024-10-26 12:00 XYZ"
    "|24:00|25:61|00 - 01|+14:00|Z|PDT|2024*|partial|TMAX"
)
_CELLS = [*NUMBERS, *_ODD.split("|"), "9" * 5000, "a" * 5000, " " * 5000, "1," * 2000]
_TITLES = (
    "time,date,hour,minute,period,year,month,day,doy,issued,id,unique_id,station,name,ticker,unit,variable,value,"
    "element,load,load (MW),y,price,close,temperature,temperature_forecast,tmax,tmin,holiday,tz,time (UTC+99),"
    "Hour Ending,months,child,parent,column 1,column 3,unnamed 1,load #2,*,%,#,(,"
)
_TYPES = [
    *(pa.int8(), pa.uint64(), pa.float16(), pa.float32(), pa.float64(), pa.bool_(), pa.decimal128(20, 2), pa.binary()),
    *(pa.date32(), pa.date64(), pa.time64("us"), pa.duration("s"), pa.duration("ns"), pa.null(), pa.large_string()),
    *(pa.timestamp(unit, zone) for unit in ("s", "ns") for zone in (None, "Europe/Berlin", "+01:00", "Nowhere")),
]


def changed(rows: Rows, random: Random) -> Rows:
    rows = [list(row) for row in rows]
    for _ in range(random.choice([0, 1, 1, 1, 2, 3, 6])):
        rows = _one_change(rows, random) or [[""]]
    return rows


def _one_change(rows: Rows, random: Random) -> Rows:
    at = random.choice([0, 1, -1, random.randrange(len(rows)), random.randrange(len(rows))]) % len(rows)
    row, cell, title = rows[at], random.choice(_CELLS), random.choice(_TITLES.split(","))
    column = random.randrange(len(row) or 1)
    place = slice(column, column + 1)
    match random.randrange(12):
        case 0 | 1:
            row[place] = [cell]
        case 2:
            row[place] = [_with_another_number(text, random) for text in row[place]]
        case 3:
            rows[0][place] = [title]
        case 4:
            for other in rows[max(at, 1) :: random.choice([1, 1, 2])]:
                other[place] = [cell[:40]]
        case 5:
            copied = random.random() < 0.5
            return [[*rows[0], title], *([*other, *(other[place] if copied else [cell[:40]])] for other in rows[1:])]
        case 6:
            return [other[:column] + other[column + 1 :] for other in rows]
        case 7:
            return rows[: random.randrange(1, 5)] if random.random() < 0.5 else rows[:1] + rows[at:]
        case 8:
            rows[at:at] = [list(other) for other in random.choice([[[]], rows[:1], [row], rows[1:], [[title]]])]
        case 9:
            return rows[:1] + random.sample(rows[1:], random.randrange(len(rows)))
        case 10:
            return rows[:1] + rows[1:][:: random.choice([-1, 2, 7, 24])]
        case 11:
            row[place] = random.choice([[], [cell, cell]])
    return rows


def _with_another_number(text: str, random: Random) -> str:
    if not (found := list(re.finditer(r"\d+", text))):
        return text
    start, end = random.choice(found).span()
    return text[:start] + random.choice(NUMBERS) + text[end:]


def saved(rows: Rows, random: Random) -> bytes:
    data = random.choice([_text] * 10 + [_parquet] * 3 + [_xlsx, _xlsx, _xls, _json])(rows, random)
    if random.random() < 0.1:
        data = random.choice([gzip.compress, bz2.compress, lzma.compress, lambda each: zipped({"a.csv": each})])(data)
    return damaged(data, random) if random.random() < 0.15 else data


def damaged(data: bytes, random: Random) -> bytes:
    content = bytearray(data)
    for _ in range(random.choice([1, 1, 2, 8])):
        # Binary formats keep their structure at the start or at the end.
        at = random.choice([random.randint(0, len(content)), random.randrange(200), -random.randrange(1, 600)])
        new = random.choice([random.randbytes(1), random.randbytes(1), b"\0", b"\xff\xff", b"\xff\xff\xff\x7f"])
        content[at : at + random.choice([len(new)] * 8 + [0, len(content)])] = new
    return bytes(content)


def zipped(members: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _text(rows: Rows, random: Random) -> bytes:
    separator, end = random.choice(",,,,;;\t| "), random.choice(["\n", "\n", "\r\n", "\r"])
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue().encode(random.choice(["utf-8"] * 5 + ["utf-8-sig", "utf-16", "cp1252"]), "replace")


def _columns(rows: Rows) -> dict[str, list[str]]:
    return {title: ["".join(row[at : at + 1]) for row in rows[1:]] for at, title in enumerate(rows[0])}


def _json(rows: Rows, random: Random) -> bytes:
    odd = random.choice([None, None, None, [], {}, {"time": 1}, "x", 10**30])
    answer = {"utc_offset_seconds": 3600, "daily_units": {}, "daily": _columns(rows)}
    return json.dumps(answer if odd is None else answer | {random.choice(list(answer)): odd}).encode()


def _parquet(rows: Rows, random: Random) -> bytes:
    columns = {}
    for title, cells in _columns(rows).items():
        column = pa.array([cell or None for cell in cells], pa.string())
        for kind in (pa.int64(), pa.float64(), pa.timestamp("us"), pa.timestamp("us", "UTC")):
            with suppress(pa.ArrowException):
                column = column.cast(kind)
                break
        with suppress(pa.ArrowException):
            column = column.cast(random.choice(_TYPES), safe=False) if random.random() < 0.25 else column
        columns[title] = column
    pyarrow.parquet.write_table(pa.table(columns), buffer := io.BytesIO(), compression=random.choice(["none", "zstd"]))
    return buffer.getvalue()


def _xlsx(rows: Rows, random: Random) -> bytes:
    settings = {"in_memory": True, "strings_to_numbers": True, "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(buffer := io.BytesIO(), settings) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
            with suppress(ValueError, TypeError, IndexError):
                sheet.write_datetime(at, 0, pd.Timestamp.fromisoformat(row[0]))
    archive = zipfile.ZipFile(buffer)
    members = {name: archive.read(name) for name in archive.namelist() if not name.startswith("docProps")}
    if random.random() < 0.5:  # inside the archive, where its checksums do not show it
        name = random.choice([name for name in members if re.search("sheet1|Strings|styles|workbook", name)])
        renumbered = _with_another_number(members[name].decode(), random).encode()
        members[name] = random.choice([renumbered, renumbered, damaged(members[name], random)])
    return zipped(members)


def _xls(_: Rows, random: Random) -> bytes:
    """No library here writes this format, so one file of hourly load stands for every table."""
    return damaged((Path(__file__).parent / "load.xls").read_bytes(), random)
