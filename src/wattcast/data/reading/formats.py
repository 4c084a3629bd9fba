"""Text that is not split by a separator: JSON that holds columns, and GHCN-Daily's fixed-width months."""

import json
import re
from typing import Any

import numpy as np
import pyarrow as pa

from wattcast.data.reading.limits import Allowance
from wattcast.data.reading.table import Table, cell_text, column_names
from wattcast.errors import InputError

_GHCN_START = re.compile(rb"[A-Z]{2}[\w-]{9}\d{6}[A-Z][A-Z\d]{3}[ \d-]{4}\d")
_GHCN_WHOLE = re.compile(rb"[ -~]{11}\d{4}(0[1-9]|1[0-2])\w{4}([ \d-]{4}\d[ -~]{3}){31}")
_GHCN_LINE = np.dtype(
    [
        ("station", "S11"),
        ("year", "S4"),
        ("month", "S2"),
        ("element", "S4"),
        ("days", [("value", "S5"), ("measurement", "S1"), ("quality", "S1"), ("source", "S1")], 31),
    ]
)


def from_json(utf8: bytes, name: str, allowance: Allowance) -> Table | None:
    """Open-Meteo's answer: its daily block, or else its hourly one, with units as in its CSV."""
    if not re.match(rb'\s*(\[\s*)?\{\s*"', utf8):
        return None
    allowance.add_bytes(8 * len(utf8), f"{name}, unpacked,")  # each number becomes a Python object
    try:
        answer: Any = json.loads(utf8)
        block = next(block for block in ("daily", "hourly", "minutely_15") if block in answer)
        units = answer.get(f"{block}_units", {}) | {"time": ""}
        header = [f"{title} ({units[title]})" if units.get(title) else title for title in answer[block]]
        cells = [pa.array([cell_text(cell) for cell in column], pa.string()) for column in answer[block].values()]
        [count] = {len(column) for column in cells}
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not whole JSON ({error}). Download it again.") from None
    except (StopIteration, AttributeError, TypeError, ValueError):
        raise InputError(
            f"{name} is JSON, but not Open-Meteo's answer for one place, with 'daily' or 'hourly' columns of one "
            "length. Save it as CSV."
        ) from None
    offset = [["utc_offset_seconds"], [str(answer.get("utc_offset_seconds", ""))]]
    columns = dict(zip(column_names(header, name), cells, strict=True))
    return Table(name, columns, np.arange(1, count + 1), preamble=offset)


def from_ghcn(utf8: bytes, name: str) -> Table | None:
    """The temperatures of a .dly file, laid out as GHCN-Daily's own CSV: a row for each day and element."""
    if not _GHCN_START.match(utf8) or re.search(rb"[,;\t]", utf8[:100]):
        return None
    wanted = (b"TMAX", b"TMIN", b"TAVG")
    lines = {number: line for number, line in enumerate(utf8.splitlines(), 1) if line[17:21] in wanted}
    if not lines:
        raise InputError(f"{name} has no TMAX, TMIN or TAVG. Choose a station that measures temperature.")
    for number, line in lines.items():
        if not _GHCN_WHOLE.fullmatch(line.rstrip().ljust(_GHCN_LINE.itemsize)):
            raise InputError(f"{name}, row {number} is not a month of 31 values. Download the file again.")
    months = np.array(list(lines.values()), f"S{_GHCN_LINE.itemsize}").view(_GHCN_LINE)
    firsts = ((months["year"].astype(int) - 1970) * 12 + months["month"].astype(int) - 1).astype("datetime64[M]")
    dates = firsts[:, None] + np.arange(31).astype("timedelta64[D]")
    line_of, day = np.nonzero((months["days"]["value"] != b"-9999") & (dates < firsts[:, None] + 1))
    days = months["days"][line_of, day]
    columns = {
        "ID": months["station"][line_of].astype(str),
        "DATE": dates[line_of, day],
        "ELEMENT": months["element"][line_of].astype(str),
        "DATA_VALUE": days["value"].astype(str),
        "Q_FLAG": days["quality"].astype(str),
    }
    return Table(name, {title: pa.array(cells) for title, cells in columns.items()}, np.array(list(lines))[line_of])
