import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from wattcast.errors import InputError
from wattcast.report import export
from wattcast.report.export import encoded, iso_times, records

IDS = ["007", "-5", "=1+1", "{=A1}", "@SUM(A1)", "+a", " =2", "a;=3", 'say "x", y', "<r><t>&</r>", "http://a.example"]
ROWS = pd.DataFrame(
    {
        "series": IDS,
        "time": pd.date_range("2024-10-27", periods=len(IDS), freq="h", tz="Europe/Berlin"),
        "=cost": [-1.5, np.nan, *range(len(IDS) - 2)],
    }
)


@pytest.mark.parametrize("zone", [None, "UTC", "Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "+10:00"])
@pytest.mark.parametrize("step", ["7h", "D"])
def test_times_are_iso_8601(zone, step):
    times = pd.date_range("2024-01-01", "2024-12-31", freq=step, tz=zone)
    assert list(iso_times(times)) == [time.isoformat() for time in times]


def test_a_plain_csv_has_no_quotes():
    assert encoded(ROWS[:2].rename(columns={"=cost": "cost"}), ".CSV").decode().splitlines() == [
        "series,time,cost",
        "007,2024-10-27T00:00:00+02:00,-1.5",
        "-5,2024-10-27T01:00:00+02:00,",
    ]


def test_a_csv_holds_no_formula():
    content = encoded(ROWS, ".csv")
    table = pd.read_csv(io.BytesIO(content), dtype={"series": str})
    assert list(table) == ["series", "time", "'=cost"]
    assert list(table["series"]) == ["007", "-5", "'=1+1", "{=A1}", "'@SUM(A1)", "'+a", "' =2", *IDS[7:]]
    assert b'\n"a;=3",' in content


def test_a_workbook_keeps_text_as_text():
    content = encoded(ROWS, ".xlsx")
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b"</f>" not in sheet
    assert b"hyperlink" not in sheet
    table = pd.read_excel(io.BytesIO(content), engine="calamine", dtype={"series": object})
    assert list(table["series"]) == IDS
    assert list(table["time"][2:4]) == ["2024-10-27T02:00:00+02:00", "2024-10-27T02:00:00+01:00"]
    np.testing.assert_array_equal(table["=cost"], ROWS["=cost"])


def test_more_rows_than_a_sheet_holds_are_refused(monkeypatch):
    monkeypatch.setattr(export, "_SHEET_ROWS", 5)
    with pytest.raises(InputError, match="There are 11 rows"):
        encoded(ROWS, ".xlsx")


def test_parquet_keeps_the_types():
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(encoded(ROWS, ".parquet"))), ROWS)


def test_records_hold_only_what_json_can():
    table = pd.DataFrame({"date": pd.to_datetime(["2024-01-02"] * 3), "x": [1.5, np.nan, -np.inf]})
    assert records(table) == [{"date": "2024-01-02", "x": x} for x in (1.5, None, None)]


def test_a_workbook_leaves_every_kind_of_missing_value_empty():
    rows = pd.DataFrame({"whole": pd.array([7, None], "Int64"), "text": pd.Series([None, "a"], dtype=object)})
    found = pd.read_excel(io.BytesIO(encoded(rows, ".xlsx")), engine="calamine")
    assert found.astype(object).fillna("").to_numpy().tolist() == [[7, ""], ["", "a"]]
