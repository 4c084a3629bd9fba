"""Containers, encodings, separators, number styles and limits."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
from data.reading_samples import frame, input_of, noted, one, refusal

from wattcast.data.reading import limits
from wattcast.data.reading.workbooks import sheet_extent

CLEAN = frame(temperature=np.tile([-1.5, 0.25, 12.0], 40))
TEXT = CLEAN.to_csv(index=False)
HEADER, BODY = TEXT.split("\n", 1)


def assert_clean(history):
    assert history.times.equals(pd.DatetimeIndex(CLEAN.time))
    assert history.times.unit == "us"
    np.testing.assert_array_equal(history.readings, CLEAN.load)
    [temperature] = history.inputs
    np.testing.assert_array_equal(temperature.values, CLEAN.temperature)
    assert (temperature.kind, history.repairs) == ("temperature", ())


def styled(separator, group, mark, minus="-"):
    def number(value):
        return f"{value:,.2f}".translate({ord(","): group, ord("."): mark, ord("-"): minus})

    return CLEAN.assign(load=CLEAN.load.map(number), temperature=CLEAN.temperature.map(number)).to_csv(
        index=False, sep=separator
    )


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


SAVED = {
    "plain": TEXT,
    "windows line ends": TEXT.replace("\n", "\r\n"),
    "old mac line ends": TEXT.replace("\n", "\r"),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "unicode text": TEXT.replace(",", "\t").encode("utf-16"),
    "windows-1252": TEXT.replace("temperature", "température (°C)").encode("cp1252"),
    "pipes": TEXT.replace(",", "|"),
    "spaces": TEXT.replace(" ", "T").replace(",", "   "),
    "space after separator": TEXT.replace(",", ", "),
    "all quoted": CLEAN.to_csv(index=False, quoting=1),
    "all quoted and spaced": CLEAN.to_csv(index=False, quoting=1).replace(",", ", "),
    "german": styled(";", ".", ","),
    "french": styled(";", "\u202f", ","),
    "swiss": styled(";", "'", "."),
    "english thousands": styled(",", ",", "."),
    "quoted decimal commas": styled(",", "", ","),
    "trailing minus signs": re.sub(r",-([\d.]+)", r",\1-", TEXT),
    "true minus signs": styled(",", "", ".", "−"),
    "separator hint": "sep=;\n" + TEXT.replace(",", ";"),
    "titles": "Load report\nFrom,2024-01-10\nTo,2024-01-14\n\n" + TEXT,
    "row of units": f"{HEADER}\n,MW,°C\n{BODY}",
    "row of groups": f"when,measured,measured\n{TEXT}",
    "footer": TEXT + "\nTotal,600000,\nSource: the control room, 2024\n",
    "blank rows": TEXT.replace("\n2024-01-11 00", "\n\n,,\n2024-01-11 00") + ",,\n\n",
    "header repeated": TEXT.replace("\n2024-01-11 00", f"\n{HEADER}\n2024-01-11 00"),
    "comment": TEXT.replace("\n2024-01-11 00", "\n# meter changed\n2024-01-11 00"),
    "trailing separator": TEXT.replace("\n", ",\n"),
    "row numbers": CLEAN.to_csv(),
    "unnamed index": CLEAN.set_index("time").rename_axis(None).to_csv(),
    "narrow spaces in times": CLEAN.to_csv(index=False, date_format="%b\xa0%d,\xa0%Y %I:%M\u202f%p"),
    "time, then at": CLEAN.to_csv(index=False, date_format="%B %d, %Y at %I:%M %p"),
    "dash before the time": CLEAN.to_csv(index=False, date_format="%b-%d-%Y - %H:%M"),
    "hour first": CLEAN.to_csv(index=False, date_format="%I %p %Y-%m-%d"),
    "degrees in the cells": CLEAN.assign(temperature=CLEAN.temperature.map("{} degC".format)).to_csv(index=False),
    "newest first": CLEAN[::-1].to_csv(index=False),
    "gzip": gzip.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode(), compresslevel=1),
    "xz": lzma.compress(TEXT.encode()),
    "zip of months": zipped(
        {
            "a.csv": CLEAN[:50].to_csv(index=False),
            "b.csv": CLEAN[50:].to_csv(index=False),
            "README.txt": "Hello",
            "__MACOSX/._a.csv": "\0",
        }
    ),
    "parquet": CLEAN.to_parquet(),
    "parquet with an index": CLEAN.set_index("time").to_parquet(),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_history(save, way):
    assert_clean(one(save(SAVED[way])))


FRAMES = {
    "columns": CLEAN,
    "index": CLEAN.set_index("time"),
    "unnamed index": CLEAN.set_index("time").rename_axis(None),
    "periods": CLEAN.set_index("time").to_period("h"),
    "objects": CLEAN.astype(object),
    "text": CLEAN.astype(str),
    "nullable": CLEAN.convert_dtypes(),
    "nanoseconds": CLEAN.astype({"time": "datetime64[ns]"}),
    "shuffled": CLEAN.sample(frac=1, random_state=0),
    "polars": pl.from_pandas(CLEAN),
    "polars text": pl.from_pandas(CLEAN.astype(str)),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_frames(kind):
    assert_clean(one(FRAMES[kind]))


def test_the_callers_frame_is_untouched_and_unshared():
    mine = CLEAN.copy()
    history = one(mine)
    history.actual[:] = 0
    pd.testing.assert_frame_equal(mine, CLEAN)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert_clean(one("-"))


def test_workbook_with_notes_first(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        pd.DataFrame({"About": ["Made up", "2024-01-01"]}).to_excel(book, sheet_name="Notes", index=False)
        CLEAN.to_excel(book, sheet_name="North", index=False, startrow=3, startcol=1)
        CLEAN.assign(load=1.0).to_excel(book, sheet_name="South", index=False)
    history = one(path)
    assert_clean(history)
    assert noted(history, "'South'")
    assert set(one(path, sheet="South").actual) == {1}
    assert "'North'" in refusal(path, sheet="West")


def test_whole_numbers_are_read_as_floats(save):
    whole = CLEAN.assign(load=CLEAN.load.astype(int))
    for source in (whole, save(whole)):
        assert one(source).actual.dtype == np.float64
        np.testing.assert_array_equal(one(source).actual, whole.load)


def test_a_stated_encoding(save):
    path = save(TEXT.replace("load", "負荷"), encoding="shift_jis")
    assert one(path, encoding="shift_jis").target == "負荷"
    assert_clean(one(save(SAVED["byte order mark"]), encoding="UTF-8-sig"))


def test_no_header(save):
    history = one(save(CLEAN[["time", "load"]], header=False))
    np.testing.assert_array_equal(history.actual, CLEAN.load)


def test_rows_may_leave_out_their_last_cells(save):
    history = one(save("time,temperature,load\n2024-01-01 00:00,1,5\n2024-01-01 01:00,2,6\n2024-01-01 02:00,3\n"))
    np.testing.assert_array_equal(history.actual, [5, 6, np.nan])


def test_thousands_or_decimals_is_asked_unless_another_column_shows(save):
    rows = "2024-01-01 00:00;12.103;{}\n2024-01-01 01:00;11.883;2\n"
    path = save("time;load;temperature\n" + rows.format("1"))
    assert "row 2, column 'load'" in refusal(path)
    assert "--decimal" in refusal(path)
    assert one(path, decimal=",").actual[0] == 12103
    assert one(path, decimal=".").actual[0] == 12.103
    assert one(save("time;load;temperature\n" + rows.format("1,5"))).actual[0] == 12103


@pytest.mark.parametrize("cell", ["", "-", "n/e", "#DIV/0!", "NaN", "inf", "Bad Input"])
def test_cells_without_a_number_are_gaps(save, cell):
    spoiled = CLEAN.astype({"load": object})
    spoiled.loc[5, "load"] = cell
    history = one(save(spoiled))
    assert np.flatnonzero(np.isnan(history.actual)).tolist() == [5]
    assert [repair.kind for repair in history.repairs] == ["gap"]


@pytest.mark.parametrize(("column", "cell"), [("load", "about 12"), ("load", "1,5"), ("time", "soon"), ("time", "")])
def test_a_spoiled_cell_is_named(save, column, cell):
    spoiled = CLEAN.astype(object)
    spoiled.loc[2, column] = cell
    assert f"bad.csv, row 4, column {column!r}" in refusal(save(spoiled, "bad.csv"))


def test_unquoted_decimal_commas_between_commas_are_refused(save):
    assert "row 2: 5 cells" in refusal(save(styled(";", "", ",").replace(";", ",")))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows of data"),
        (HEADER, "no rows of data"),
        ("<html><body>Not found</body></html>", "no rows of data"),
        (gzip.compress(TEXT.encode())[:200], "damaged"),
        (zipped({"a.csv": TEXT})[:200], "damaged"),
        (zipped({"a.pdf": "x"}), "holds no CSV"),
        (CLEAN.to_parquet()[:500], "damaged"),
        (bytes(range(256)), "not"),
        ("a,b\n1,2\n3,4\n", "--time"),
    ],
    ids=range(9),
)
def test_unusable_files(save, content, cause):
    message = refusal(save(content, "bad.csv"))
    assert "bad.csv" in message
    assert cause in message


def test_missing_file_folder_and_wrong_type(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.csv")
    assert "cannot be opened" in refusal(tmp_path)
    assert "DataFrame" in refusal(42)
    assert "No file" in refusal([])


def test_limits_on_size(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", len(TEXT) - 1)
    assert "limit" in refusal(save(TEXT))
    assert "unpacked" in refusal(save(gzip.compress(TEXT.encode())))
    assert "unpacked" in refusal(save(zipped({"a.csv": TEXT})))


def workbook(last_cell, value=1):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as book:
        CLEAN.to_excel(book, sheet_name="Load", index=False)
        book.sheets["Load"].write(last_cell, value, book.book.add_format({"bold": True}))
    return buffer.getvalue()


def test_a_far_cell_is_refused_unless_it_is_only_formatted(save):
    message = refusal(save(workbook("XFD1048576")))
    assert "row 1,048,576 and column 16,384" in message
    assert "25,000,000 cells" in message
    assert_clean(one(save(workbook("XFD1048576", None))))


def test_cells_without_an_address_follow_the_one_before():
    xml = b'<x:row r="9"/><x:row><x:c r="AA10"/><x:c t="n"><x:v>1</x:v></x:c></x:row><col min="99"/>'
    assert sheet_extent(xml) == (10, 28)


@pytest.mark.parametrize("content", [TEXT, CLEAN.to_parquet()], ids=["text", "parquet"])
def test_limit_on_cells_covers_all_that_a_zip_holds(save, monkeypatch, content):
    monkeypatch.setattr(limits, "MAX_CELLS", 360)
    assert_clean(one(save(content)))
    assert "360 cells" in refusal(save(zipped({"a.dat": content, "b.dat": content})))


def test_workbooks_in_a_zip_share_its_limit(save, monkeypatch):
    book = workbook("D1", "notes")
    monkeypatch.setattr(limits, "MAX_BYTES", 2 * sum(m.file_size for m in zipfile.ZipFile(io.BytesIO(book)).infolist()))
    assert_clean(one(save(zipped({"a.xlsx": book}))))
    assert "unpacked" in refusal(save(zipped({"a.xlsx": book, "b.xlsx": book})))


def test_parquet_text_counts_for_every_row_that_holds_it(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    assert_clean(one(save(CLEAN.assign(remark="x" * 100).to_parquet())))
    assert "unpacked" in refusal(save(CLEAN.assign(remark="x" * 1000).to_parquet()))


def test_archives_inside_archives_and_other_workbooks_are_not_opened(save):
    inner = zipped({"a.csv": TEXT})
    assert "Unpack it" in refusal(save(zipped({"inner.zip": inner})))
    assert "Unpack it" in refusal(save(zipped({"inner.xlsx": inner})))
    assert "xlsx" in refusal(save(zipped({"content.xml": "<a/>"}), "book.ods"))


@pytest.mark.parametrize(
    "cells", [np.ones(120, complex), pd.arrays.SparseArray(np.ones(120))], ids=["complex", "sparse"]
)
def test_a_column_that_cannot_be_converted_is_named(cells):
    assert "column 'odd'" in refusal(CLEAN.assign(odd=cells))


def test_columns_of_lists_or_bytes_are_passed_over(save):
    odd = pl.from_pandas(CLEAN).with_columns(raw=pl.lit(b"\xff"), many=pl.lit([1, 2]))
    assert_clean(one(odd))
    odd.write_parquet(path := save(""))
    assert_clean(one(path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_keep_their_spelling_in_a_short_file(save, encoding):
    text = "time;Zähler €\n" + "".join(f"2024-01-01 0{hour}:00;12\n" for hour in range(3))
    assert one(save(text, encoding=encoding)).target == "Zähler €"


def test_a_footer_that_counts_the_rows(save):
    assert_clean(one(save(TEXT + "120 lines,,\n")))


def test_limit_on_columns(save):
    header = ",".join(f"m{n}" for n in range(17_000))
    assert "17,001 columns" in refusal(save(f"time,{header}\n2024-01-01{',1' * 17_000}\n"))


@pytest.mark.parametrize(
    "columns", [{"price": "12.5 EUR/MWh"}, {"price": 12.5, "UNITS": "EUR/MWh"}, {"price EUR/MWh": 12.5}]
)
def test_a_price_for_each_megawatt_hour_is_averaged_not_added(save, columns):
    history = one(save(CLEAN[["time"]].assign(**columns)), step="1d")
    assert (history.unit, set(history.actual)) == ("EUR/MWh", {12.5})


def test_a_unit_row_gives_the_unit(save):
    history = one(save(SAVED["row of units"]))
    assert history.unit == "MW"
    assert input_of(history, "temperature (°C)").ahead
