import numpy as np
import pandas as pd
import pytest
from simulated import refused, utility

import wattcast
from wattcast.data.reading import read
from wattcast.models.compute import Compute
from wattcast.models.networks.tuning import Tuning
from wattcast.power.study.design import Design
from wattcast.power.study.trials import Cell, run_trials
from wattcast.power.study.verdict import comparisons
from wattcast.report.saving import Destinations

DAILY = utility(500, "D").assign(dice=np.random.default_rng(1).normal(size=500))
SMALL = {"lookbacks": 3, "seeds": 1}


@pytest.fixture(scope="module")
def result():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wattcast.models.window_networks.MOST_STEPS", 120)
        return wattcast.study(DAILY, lookbacks="1,8d", seeds=2, jobs=1)


def test_it_finds_that_the_days_weather_and_a_week_of_history_help(result):
    rows = result.rows.set_index(["model", "inputs", "lookback"])
    assert list(result.rows)[:7] == ["model", "inputs", "lookback", "r2", "rmse", "mae", "mape"]
    assert result.rows["model"].value_counts().to_dict() == {"lstm": 6, "ridge": 6, "persistence": 1, "auto": 1}
    assert rows["r2"]["lstm", "ahead", 8] > 0.95 > rows["r2"]["lstm", "univariate", 8]
    assert rows["r2"]["lstm", "univariate", 8] > rows["r2"]["lstm", "univariate", 1] + 0.2
    assert any("calendar and weather helps" in sentence for sentence in result.verdict)
    change = result.each_input.set_index("input")["change"]
    assert change["temperature"] < -40
    assert change["dice"] > -2


def test_every_model_is_scored_on_the_last_fifth(result):
    assert list(result.predictions["time"]) == list(DAILY["time"][400:])
    persistence = result.rows.set_index("model").loc["persistence"]
    assert persistence["mae"] == pytest.approx(DAILY["load"].diff()[400:].abs().mean())
    assert result.to_dict()["scores"][-1]["lookback"] is None


def test_the_report_shows_every_part(result, report, opened):
    result.saved(Destinations(None, report))
    text = opened().inner_text("main")
    parts = [
        "R² by lookback",
        "Is each difference real?",
        "Predicted against actual",
        "Learning curves",
        "Correlations",
    ]
    assert [part for part in parts if part not in text] == []


@pytest.mark.usefixtures("quick_networks")
@pytest.mark.parametrize("options", [{}, {"preset": "yaprakdal-daily", "epochs": 2}], ids=["default", "preset"])
def test_no_forecast_sees_its_own_load_or_anything_later(options):
    later = DAILY.index >= 450
    changes = {"load": DAILY["load"] * (1 + 0.2 * later), "dice": DAILY["dice"] + later}
    poisoned = DAILY.assign(**changes, temperature=DAILY["temperature"] + 9 * (DAILY.index > 450))
    clean, dirty = (
        wattcast.study(frame, **SMALL, **options, jobs=jobs).predictions.iloc[:, 2:]
        for frame, jobs in ((DAILY, 1), (poisoned, 2))
    )
    pd.testing.assert_frame_equal(clean[:51], dirty[:51], rtol=1e-6)
    assert (clean[51:] != dirty[51:]).all(axis=None)


def test_worker_processes_give_what_one_core_does(monkeypatch):
    monkeypatch.setattr("wattcast.power.study.trials._NETWORKS_A_WORKER", 1)
    design = Design.of(read(DAILY[:100])[0], 0.8, "ahead", "2,5")
    alone, shared = (run_trials(design, ["lstm"], [], 1, Tuning.of({"epochs": 2}), Compute(jobs=n)) for n in (1, 2))
    assert [trial.cell for trial in shared[:2]] == [Cell("lstm", "ahead", 2), Cell("lstm", "ahead", 5)]
    np.testing.assert_array_equal([trial.values for trial in alone], [trial.values for trial in shared])


@pytest.mark.usefixtures("quick_networks")
def test_models_and_sizes_multiply_the_grid_and_a_lone_series_has_no_multivariate():
    lone = utility(45, "3h")[["time", "load"]]
    result = wattcast.study(lone, model="gru,elman,sarima", hidden=[4, 6], **SMALL)
    rows = result.rows
    best = rows.loc[rows.dropna(subset="hidden")["rmse"].idxmin()]
    assert result.verdict[0].startswith(f"The best {best['model']} {best['hidden']} has {best['inputs']} inputs")
    assert set(rows["inputs"]) == {"univariate", "ahead"}
    assert rows.groupby(["model", "hidden"])["rmse"].nunique().tolist() == [2, 2, 2, 2]
    assert list(rows["model"][-3:]) == ["persistence", "sarima", "auto"]


@pytest.mark.usefixtures("quick_networks")
def test_a_constant_series_has_a_summary_and_no_winner():
    result = wattcast.study(DAILY[:100].assign(load=42), **SMALL)
    assert result.rows["rmse"].max() < 0.1
    assert "helps" not in str(result)
    assert "n/a less" not in str(result)


def finding(poorer, richer, rows=400):
    """Of two input sets whose seeds' errors have these sizes."""
    random = np.random.default_rng(0)
    shared = random.normal(size=rows)
    sizes = {"univariate": poorer, "ahead": richer}
    errors = {Cell("lstm", name, 7): np.outer(each, shared) for name, each in sizes.items()}
    return comparisons(errors, Cell("lstm", "ahead", 7))[0].finding


def test_a_difference_counts_only_beyond_both_kinds_of_noise():
    assert finding([1, 1.01, 0.99], [0.9, 0.91, 0.89]) == "better"
    assert finding([0.9, 0.91, 0.89], [1, 1.01, 0.99]) == "worse"
    assert finding([1, 1.1, 0.9], [0.9, 1, 0.8]) == "within seed noise"
    assert finding([1, 1.01, 0.99], [0.9, 0.91, 0.89], rows=8) == "within test noise"
    assert finding([1], [0.9]) == "one seed cannot tell"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"split": 80}, "not a share"),
        ({"seeds": 1.5}, "whole number"),
        ({"split": 0.999}, "8 to test"),
        ({"lookbacks": 200}, "needs 600 readings"),
        ({"lookbacks": "0"}, "less than one"),
        ({"lookback": 7}, "--lookbacks"),
        ({"inputs": "weather"}, "not known"),
        ({"inputs": "multivariate", "ignore": "temperature,dice"}, "no input beside"),
        ({"model": "transformer"}, "not a model"),
        ({"model": "fast", "hidden": 8}, "--hidden cannot apply"),
        ({"seeds": 50, "hidden": "2,3,4,5"}, "2,400 networks"),
    ],
)
def test_what_cannot_be_studied_is_refused(options, cause):
    assert cause in refused(wattcast.study, DAILY, **options)
