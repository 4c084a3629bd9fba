"""A large fleet is read in pieces, and its results keep no readings in memory. Neither changes any result."""

import errno
import gc
import pickle
import tempfile
import tracemalloc

import pandas as pd
import pytest
from power.fleet_samples import meters, rows_of, troubled
from simulated import refused

import wattcast
from wattcast.data.reading import read
from wattcast.power.fleet import files, pieces, recipe, shelf
from wattcast.report.page import rendered
from wattcast.store.log_reading import forecasts_of

NAIVE = {"model": "naive", "jobs": 1}


@pytest.fixture
def as_large(monkeypatch):
    def start(cells=8000):
        monkeypatch.setattr(recipe, "LARGE", 2)
        monkeypatch.setattr(shelf, "_HELD_IN_MEMORY", 0)
        monkeypatch.setattr(pieces, "CELLS", cells)

    return start


@pytest.fixture
def series_read(monkeypatch):
    """How many series each call of the reader gave."""
    counts = []

    def counting(*arguments, **options):
        counts.append(len(found := read(*arguments, **options)))
        return found

    monkeypatch.setattr(files, "read", counting)
    return counts


def written(tmp_path, *frames):
    paths = [tmp_path / f"{number}.parquet" for number in range(len(frames))]
    for frame, path in zip(frames, paths, strict=True):
        frame.to_parquet(path, index=False)
    return paths


def test_each_further_series_costs_a_small_part_of_its_history_at_the_peak_and_in_the_result(as_large, tmp_path):
    as_large(cells=4 * 24 * 400)

    def measured(count):
        [path] = written(tmp_path, meters(count, days=400))
        tracemalloc.start()
        try:
            result = wattcast.forecast(path, id="meter", **NAIVE)
            gc.collect()
            return result, *tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()

    wattcast.forecast(written(tmp_path, meters(3, days=400)), id="meter", **NAIVE)  # imports and caches
    (_, held, peak), (result, held_by_more, peak_of_more) = measured(3), measured(7)
    history = len(pickle.dumps(result.series[0].in_full().history))
    assert history > 250_000
    assert held_by_more - held < 4 * history / 8
    assert peak_of_more - peak < 4 * history / 4


@pytest.mark.parametrize(
    "layout",
    [
        lambda fleet: [fleet],
        lambda fleet: [fleet.sort_values("time").astype({"meter": "category"})],
        lambda fleet: [fleet[fleet["time"] < "2023-01-20"], fleet[fleet["time"] >= "2023-01-20"]],
        lambda fleet: [fleet.assign(meter=10 - fleet["meter"].str[1:].astype(int)).rename(columns={"meter": " id"})],
    ],
    ids=["by series", "by time", "two periods", "numbered"],
)
def test_parquet_read_in_pieces_gives_the_same_results_and_names_the_same_rows(layout, as_large, series_read, tmp_path):
    fleet = troubled()
    paths = written(tmp_path, *layout(pd.concat([fleet, fleet.loc[rows_of(fleet, "m4")[[70]]]])))
    whole = wattcast.forecast(paths, **NAIVE).to_dict()
    assert series_read == [4]
    as_large()
    parted = wattcast.forecast(paths, **NAIVE).to_dict()
    assert max(series_read[1:]) < 3
    assert parted == whole
    assert "0.parquet (series" in whole["failures"][0]["reason"] and ", rows " in whole["failures"][0]["reason"]


def test_workers_read_the_pieces_alike_and_leave_no_copy(as_large, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    paths = written(tmp_path, meters(8, days=10))
    whole = wattcast.inspect(paths, jobs=1).rows
    as_large(cells=500)
    pd.testing.assert_frame_equal(wattcast.inspect(paths, id="meter", jobs=2).rows, whole)
    assert list(tmp_path.iterdir()) == paths


def test_a_fault_in_a_file_too_large_to_read_whole_names_its_own_row(as_large, monkeypatch, tmp_path):
    fleet = meters(6).astype({"load": "str"})
    fleet.loc[3000, "load"] = "12 or 13"
    paths = written(tmp_path, fleet)
    message = refused(wattcast.inspect, paths)
    as_large()
    monkeypatch.setattr(pieces, "MAX_CELLS", 0)
    assert refused(wattcast.inspect, paths, jobs=1) == message
    assert "0.parquet, row 3001" in message


def test_an_option_that_one_piece_cannot_meet_still_applies_to_the_whole(as_large, series_read, tmp_path):
    paths, options = written(tmp_path, meters(6)), {"exclude": f"{meters(1)['time'][0]:%Y-%m-%d}", "jobs": 1}
    whole = wattcast.inspect(paths, **options).to_dict()
    as_large()
    assert wattcast.inspect(paths, **options).to_dict() == whole
    assert series_read == [6, 2, 6]


def test_a_small_file_that_unpacks_to_a_huge_one_is_left_to_the_readers_limits(as_large, monkeypatch, tmp_path):
    as_large()
    fleet = meters(6)
    assert pieces.Split.of(written(tmp_path, fleet), {})
    assert not pieces.Split.of(written(tmp_path, fleet.assign(remark="x" * 300)), {})
    monkeypatch.setattr(pieces, "MAX_CELLS", 0)
    constant = pd.concat([fleet.assign(time=fleet["time"][0], load=1.0, temperature=1.0)] * 10)
    assert not pieces.Split.of(written(tmp_path, constant), {"id": "meter"})


@pytest.mark.parametrize("split", [lambda fleet: fleet["meter"] < "m3", lambda fleet: fleet["time"] < "2023-01-20"])
def test_large_csv_files_give_the_same_results_however_the_fleet_is_split_among_them(split, monkeypatch, tmp_path):
    fleet, paths = troubled(), [tmp_path / "first.csv", tmp_path / "second.csv"]
    fleet[split(fleet)].to_csv(paths[0], index=False)
    fleet[~split(fleet)].to_csv(paths[1], index=False)
    whole = wattcast.forecast(paths, **NAIVE)
    monkeypatch.setattr(files, "_LARGE_BYTES", 0)
    parted = wattcast.forecast(paths, **NAIVE)
    pd.testing.assert_frame_equal(whole.rows, parted.rows)
    assert {each.series for each in whole.failures} == {each.series for each in parted.failures} >= {"m1", "m2"}


@pytest.mark.parametrize("job", ["forecast", "backtest"])
def test_abridged_results_say_and_log_all_that_whole_ones_do(job, as_large, tmp_path):
    fleet, tree = meters(3, days=30), pd.DataFrame({"child": ["m0", "m1"], "parent": "both"})
    fleet = fleet.drop(rows_of(fleet, "m2")[-200:-100])

    def shown():
        log = tmp_path / "log.db"
        own = {"log": log, "report": tmp_path / "page.html"} if job == "forecast" else {}
        result = getattr(wattcast, job)(fleet, hierarchy=tree, **NAIVE, **own)
        logged = forecasts_of(log, range(9)).drop(columns="logged").to_dict() if own else None
        log.unlink(missing_ok=True)
        copy = pickle.loads(pickle.dumps(result))
        return result, (copy.to_dict(), repr(result), rendered(result.page()), logged)

    _, expected = shown()
    as_large()
    result, found = shown()
    assert found == expected
    assert job == "forecast" or not any(len(part.history.readings) for part in result.series)


def test_a_full_temporary_folder_is_said(as_large, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    as_large()
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    assert "TMPDIR" in refused(wattcast.forecast, meters(2), **NAIVE)
