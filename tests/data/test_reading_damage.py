"""Damaged and oddly typed files: a short run of the fuzzer, and a case for each kind of fault."""

import io
import re
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from data.reading_samples import frame, one, refusal, refused_by, station

from wattcast.data.reading import limits
from wattcast.data.reading.hierarchies import read_hierarchy
from wattcast.data.reading.stations import read_station
from wattcast.data.reading.yearly import read_yearly

ROOT = Path(__file__).parents[2]
XLS = (ROOT / "fuzz" / "load.xls").read_bytes()
CLEAN = frame(count=48)
TARGETS = "load,weather,station,closes,yearly,hierarchy,model"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce a limit on memory")


@linux_only
def test_a_short_run_of_the_fuzzer_finds_no_fault():
    command = [sys.executable, "-m", "fuzz", "--cases", "25", "--seconds", "600", "--only", TARGETS]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.findall(r"(\w+) +[1-9]\d* results +[1-9]\d* refusals +0 faults", run.stdout) == TARGETS.split(",")


def test_an_xls_file(save):
    np.testing.assert_array_equal(one(save(XLS)).actual, 500.25 + np.arange(48))


def moved(row, column):
    """The workbook, with the number in cell A3 in another place."""
    number = struct.pack("<HH", 0x203, 14)
    return XLS.replace(number + struct.pack("<HH", 2, 0), number + struct.pack("<HH", row, column))


@linux_only
@pytest.mark.parametrize("content", [moved(65_535, 65_535), XLS[:2000]], ids=["far cell", "cut"])
def test_a_workbook_that_its_library_cannot_survive_is_refused(save, content):
    assert "damaged or locked workbook, or takes over 4 GiB" in refusal(save(content))


def test_an_xls_file_has_the_limit_on_cells(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 4000)
    assert "row 100 and column 12" in refusal(save(moved(99, 11)))


@pytest.mark.parametrize(
    "cells",
    [
        pa.array(range(48), pa.timestamp("s", "Nowhere")),
        pa.array([2**62] * 48, pa.timestamp("s")),
        pa.array([2**62] * 48, pa.duration("s")),
        pa.array([b"\xff"] * 48).view(pa.string()),
        pa.array(range(48), pa.duration("s")),
    ],
    ids=["zone", "far time", "long duration", "bytes", "duration"],
)
def test_a_typed_column_that_holds_no_numbers_is_named(cells):
    assert "column 'load'" in refusal(pa.table({"time": CLEAN.time, "load": cells}))


@pytest.mark.parametrize("offset", ["+99:99", "+23:00", "+01:75"])
def test_an_offset_that_no_clock_has(offset):
    assert "row 1, column 'time'" in refusal(CLEAN.assign(time=CLEAN.time.astype(str) + offset))


def test_a_period_may_run_to_the_year_9999():
    history = one(CLEAN, tz="Europe/Berlin", exclude="0001-01-01..2024-01-10T05:00,2024-01-11..9999-12-31")
    assert np.flatnonzero(np.isfinite(history.readings)).tolist() == list(range(6, 24))


@pytest.mark.parametrize("code", [1.7976931348623157e308, -3.4028235e38])
def test_a_programs_largest_number_is_missing(code):
    assert np.isnan(one(CLEAN.assign(load=CLEAN.load.mask(CLEAN.index == 5, code))).actual[5])


def test_the_rows_that_a_file_lacks_have_a_limit(monkeypatch):
    sparse = pd.concat(frame(count=400).iloc[[0, 1, 2, -1]].assign(unique_id=meter) for meter in "abc")
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    assert len(one(sparse[:4]).times) == 400
    assert "lacks over 1,000 values" in refusal(sparse)


def test_a_yearly_table_has_a_limit_on_columns_of_text():
    wordy = pd.DataFrame({"year": [2000, 2001], "value": 1.5} | {f"remark {n}": "a" for n in range(51)})
    assert "over 50 columns of text" in refused_by(read_yearly, wordy)


def test_a_column_of_text_in_one_yearly_file_and_of_numbers_in_another():
    files = [pd.DataFrame({"year": [year], "code": [code], "value": 1.5}) for year, code in ((2000, "X"), (2001, 7))]
    assert "column 'code' holds text in only some" in refused_by(read_yearly, files)


def test_a_long_name_is_cut_short_in_a_message():
    assert len(refusal(CLEAN.assign(load=["5"] * 47 + ["about 5"]).rename(columns={"load": "a" * 5000}))) < 700
    assert len(refused_by(read_hierarchy, pd.DataFrame({"child": ["a" * 5000], "parent": "a" * 5000}))) < 300


def test_years_written_with_a_point_after_their_labels(save):
    text = "country,code,year,use\n" + "".join(f"Chad,TCD,{year}.0,7\n" for year in range(2000, 2005))
    assert read_yearly(save(text)).frame["year"].tolist() == list(range(2000, 2005))


def test_an_id_typed_in_two_ways_is_not_two_series():
    stacked = pd.concat([CLEAN.assign(meter="north"), CLEAN.assign(meter="south")], ignore_index=True)
    stacked.loc[7, "meter"] = "NORTH"
    assert "(series 'NORTH'), row 8: the id differs only in case" in refusal(stacked)


def test_noaas_header_in_lower_case():
    assert read_station(station().assign(station="USW00000001")).unit == "C"


@pytest.mark.parametrize(
    "text",
    [
        "Zones\n\nchild,parent\na,all\nb,all\n",
        "Exported,2024-01-01\nParent,Child\nall,a\nParent,Child\nall,b\n",
        "sep=;\nzone;region\na;all\nb;all\n",
        "```\nchild,parent\na,all\nb,all\n```\n",
        "Zones\na,all\nb,all\n",
    ],
)
def test_lines_above_a_hierarchy(save, text):
    assert read_hierarchy(save(text)).parents == {"a": "all", "b": "all"}


def test_a_hierarchy_after_a_sheet_of_notes(save):
    with pd.ExcelWriter(buffer := io.BytesIO(), engine="xlsxwriter") as book:
        pd.DataFrame({"About": ["Made up"]}).to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame({"child": ["a", "b"], "parent": "all"}).to_excel(book, sheet_name="Zones", index=False)
    assert read_hierarchy(save(buffer.getvalue())).parents == {"a": "all", "b": "all"}
