"""Zones that add up to their totals."""

import json
import sqlite3
from contextlib import closing
from functools import cache

import numpy as np
import pandas as pd
import pytest
from simulated import QUANTILES, noted, refused, utility, wander, weather_load

import wattcast

PAIRS = [("a", "north"), ("b", "north"), ("north", "all"), ("c", "all")]
TREE = pd.DataFrame(PAIRS, columns=["child", "parent"])
QUICK = {"model": "adaptive", "jobs": 1}
SLOTS = 4


@cache
def _zones(days):
    frame = utility(days, "6h", "2023-02-06", "Europe/Berlin")
    random, hours = np.random.default_rng(5), 6.0 * np.arange(len(frame))
    load, weather = frame.pop("load"), weather_load(frame["temperature"])
    frame["a"] = load + wander(random, hours, 12, 30)
    frame["b"] = load / 2 + weather + wander(random, hours, 12, 20)
    frame["c"] = 300 + wander(random, hours, 48, 60)
    return frame.assign(all=frame["a"] + frame["b"] + frame["c"])


def zones(days=45, empty=0):
    frame = _zones(days).copy()
    frame.loc[len(frame) - empty :, ["a", "b", "c", "all"]] = np.nan
    return frame


def stacked(frame):
    return frame.melt(["time", "temperature"], var_name="zone", value_name="load")


def by_series(rows, column="forecast"):
    return rows.pivot(index="time", columns="series", values=column)


def check_adds_up(wide):
    np.testing.assert_allclose(wide["north"], wide["a"] + wide["b"], rtol=1e-12)
    np.testing.assert_allclose(wide["all"], wide["north"] + wide["c"], rtol=1e-12)


def test_every_part_of_a_forecast_agrees_with_the_reconciled_one(tmp_path):
    frame, log = zones(empty=SLOTS), tmp_path / "log.db"
    result = wattcast.forecast(frame, hierarchy=TREE, log=log, **QUICK)
    alone = wattcast.forecast(frame, target="a,b,c,all", **QUICK)
    wide, before = by_series(result.rows), by_series(alone.rows)
    check_adds_up(wide)
    assert not np.allclose(before["all"], before[["a", "b", "c"]].sum(axis=1))
    for quantile in ("q10", "q90"):
        moved = by_series(result.rows, quantile) - by_series(alone.rows, quantile)
        np.testing.assert_allclose(moved[before.columns], (wide - before)[before.columns], atol=1e-6)
    parts = result.drivers.drop(columns=["series", "time", "forecast"]).sum(axis=1)
    np.testing.assert_allclose([parts, result.drivers["forecast"]], [result.rows["forecast"]] * 2)
    peaks, earlier = (each.peaks.groupby("series")["peak"].first()["all"] for each in (result, alone))
    change = (wide - before)["all"]
    assert peaks != earlier
    assert change.min() - 0.01 <= peaks - earlier <= change.max() + 0.01
    with closing(sqlite3.connect(log)) as database:
        names = [name for (name,) in database.execute("select name from sqlite_master where type = 'table'")]
        logged = pd.concat(pd.read_sql(f"select * from {name}", database).filter(["forecast"]) for name in names)
    assert set(result.rows["forecast"]) <= set(logged["forecast"])
    assert json.loads(json.dumps(result.to_dict()))["reconciliation"]["totals"] == ["north", "all"]
    assert noted(result, "its history is the sum of its children's")


def test_a_long_file_gives_what_a_wide_one_does():
    wide = wattcast.forecast(zones(empty=SLOTS), hierarchy=TREE, **QUICK)
    long = wattcast.forecast(stacked(zones(empty=SLOTS)), id="zone", hierarchy=TREE, **QUICK)
    pd.testing.assert_frame_equal(by_series(long.rows), by_series(wide.rows))


@pytest.mark.parametrize(("step", "horizon"), [("D", 9), ("W-MON", 2), ("MS", 3)])
def test_longer_steps_add_up_in_a_backtest(step, horizon):
    frame = utility(1500 if step == "MS" else 300, step).rename(columns={"load": "a"})
    frame = frame.assign(b=frame["a"][::-1].to_numpy(), c=frame["a"].shift(1).bfill())
    rows = wattcast.backtest(frame, hierarchy=TREE, horizon=horizon, test=8, **QUICK).rows
    check_adds_up(rows.pivot(index=["issued", "time"], columns="series", values="forecast"))


def test_a_what_if_adds_up_with_and_without_its_change():
    result = wattcast.forecast(zones(empty=SLOTS), hierarchy=TREE, shift="temperature=+2", **QUICK)
    check_adds_up(by_series(result.what_if))
    check_adds_up(by_series(result.what_if, "unshifted"))
    np.testing.assert_array_equal(result.what_if["forecast"], result.rows["forecast"])


@pytest.mark.parametrize(("shape", "options"), [(stacked, {"id": "zone"}), (pd.DataFrame, {"target": "a,b,c,all"})])
def test_a_saved_model_is_reconciled_and_gains_the_totals_that_it_lacks(tmp_path, shape, options):
    frame, path = zones(empty=SLOTS), tmp_path / "zones.wattcast"
    wattcast.train(shape(frame[: -3 * SLOTS]), output=path, **options, **QUICK)
    result = wattcast.forecast(shape(frame[-4 * SLOTS :]), from_=path, hierarchy=TREE, jobs=1)
    check_adds_up(by_series(result.rows))
    assert not noted(result, "afresh")


def test_ids_may_be_numbers_in_one_file_and_text_in_the_other(tmp_path):
    frame = stacked(zones(empty=SLOTS).drop(columns="all")).replace({"zone": {"a": "01", "b": "02", "c": "30"}})
    (tmp_path / "tree.csv").write_text("zone;region\n1;100.0\n2;100.0\n100;\n")
    result = wattcast.forecast(frame, id="zone", hierarchy=tmp_path / "tree.csv", **QUICK)
    wide = by_series(result.rows)
    np.testing.assert_allclose(wide["100"], wide["01"] + wide["02"])
    assert [part.history.series for part in result.series if noted(part, "stands alone")] == ["30"]


def test_a_zone_that_is_never_negative_stays_so():
    frame = zones(empty=SLOTS)
    frame["c"] = (frame["c"] - 330).clip(lower=0)
    frame["all"] = frame[["a", "b", "c"]].sum(axis=1, skipna=False)
    rows = wattcast.forecast(frame, hierarchy=TREE, kind="load", **QUICK).rows
    check_adds_up(by_series(rows))
    assert rows[["forecast", *QUANTILES]].min(axis=None) == 0
    assert (np.diff(rows[QUANTILES]) >= 0).all()


def test_a_failed_zone_spares_the_sums_that_do_not_need_it():
    frame = zones(empty=SLOTS)
    frame.loc[: len(frame) - 30, "c"] = np.nan
    result = wattcast.forecast(frame, hierarchy=TREE, **QUICK)
    wide = by_series(result.rows)
    np.testing.assert_allclose(wide["north"], wide["a"] + wide["b"])
    assert [failure.series for failure in result.failures] == ["c"]
    assert (result.reconciliation.totals, result.reconciliation.apart) == (["north"], ["all"])
    assert noted(result, "since 'c' failed")


def test_a_late_zone_adds_up_where_all_are_forecast():
    frame = zones(empty=SLOTS)
    frame.loc[len(frame) - SLOTS - 1, "c"] = np.nan
    check_adds_up(by_series(wattcast.forecast(frame, hierarchy=TREE, **QUICK).rows).dropna())


def test_a_total_that_is_not_the_sum_is_refused_and_a_slip_is_said():
    frame = zones(empty=SLOTS)
    losses = frame.assign(all=frame["all"] * 1.03)
    assert "'all' is not the sum of its children" in refused(wattcast.forecast, losses, hierarchy=TREE)
    frame.loc[50, "all"] *= 1.02
    assert noted(wattcast.forecast(frame, hierarchy=TREE, **QUICK), "1 reading differed")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("child,parent\na,x\nx,y\ny,x\n", "goes in a circle"),
        ("child,parent\na,a\n", "goes in a circle"),
        ("child,parent\na,x\na,y\n", "row 3: 'a' has two parents"),
        ("child,parent\na,x\nzz,x\n", "names 'zz'"),
        ("child,parent\n,x\n", "row 2"),
        ("child,parent\n", "names no child"),
        ("", "is empty"),
        ("a\nb\n", "two columns"),
        ("zone,region,country\na,x,y\nb,x,y\n", "two columns"),
    ],
)
def test_a_faulty_hierarchy_is_refused(tmp_path, text, words):
    (tmp_path / "tree.csv").write_text(text)
    assert words in refused(wattcast.backtest, zones(), hierarchy=tmp_path / "tree.csv")


def test_the_hierarchy_file_is_not_overwritten(tmp_path):
    TREE.to_csv(path := tmp_path / "tree.csv", index=False)
    assert "tree.csv" in refused(wattcast.forecast, zones(), hierarchy=path, output=path)


def test_a_backtest_scores_the_reconciled_rows_beside_the_earlier_ones(report, opened):
    options = {"test": "20d", **QUICK}
    result = wattcast.backtest(zones(60), hierarchy=TREE, report=report, **options)
    alone = wattcast.backtest(zones(60), target="a,b,c,all", **options).scores.set_index(["model", "series"])["mae"]
    check_adds_up(by_series(result.rows))
    maes = result.scores.set_index(["model", "series"])["mae"]
    misses = (result.rows["forecast"] - result.rows["actual"]).abs().groupby(result.rows["series"]).mean()
    np.testing.assert_allclose(maes["adaptive"][misses.index], misses)
    np.testing.assert_allclose(maes["adaptive (unreconciled)"].drop("north"), alone["adaptive"][["a", "b", "c", "all"]])
    bottom = result.reconciliation.errors.set_index("level").loc["bottom"]
    assert bottom["mae_after"] == pytest.approx(misses[["a", "b", "c"]].mean())
    assert "Reconciling took the mean error" in opened().inner_text("main")


def test_readings_that_had_not_arrived_change_nothing():
    def forecasts(frame):
        options = {"test": "10d", "horizon": "2d", "gate": "12:00", "delay": "18h"}
        return wattcast.backtest(frame, hierarchy=TREE, **options, **QUICK).rows

    frame = zones()
    clean = forecasts(frame)
    issued = clean["issued"].unique()[5]
    unread = frame["time"] + pd.Timedelta("6h") > issued - pd.Timedelta("18h")
    poisoned = forecasts(frame.assign(a=frame["a"] + 150 * unread, all=frame["all"] + 150 * unread))
    columns, early = ["forecast", *QUANTILES], clean["issued"] <= issued
    np.testing.assert_allclose(poisoned.loc[early, columns], clean.loc[early, columns], rtol=1e-9)
    # The readings of c are the same, so only reconciliation can have moved it.
    later = ~early & (clean["series"] == "c")
    assert not np.allclose(poisoned.loc[later, "forecast"], clean.loc[later, "forecast"])
