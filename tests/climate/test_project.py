import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from climate.planet import SLOPES, climate, forcing, scenarios, temperatures

from wattcast import InputError
from wattcast.climate import project
from wattcast.models.annual import growth_rates
from wattcast.models.networks.settings import Network, Training

VALUES = ["forecast", "q05", "q95"]
HISTORY = forcing().query("year <= 2020")


@pytest.fixture(scope="module")
def forced():
    return project(temperatures(), forcing=scenarios())


def test_each_scenario_is_projected_near_its_true_climate(forced):
    assert list(forced.rows.columns) == ["year", "model", "scenario", *VALUES]
    for name, rows in forced.rows.groupby("scenario"):
        assert rows["year"].tolist() == list(range(2021, 2121))
        assert rows["forecast"].to_numpy() == pytest.approx(climate(name).loc[2021:2120].to_numpy(), abs=0.3)
    assert forced.scores["model"].iloc[0] == "auto"
    assert "today's knowledge" in repr(forced)


def test_thresholds_are_crossed_when_the_true_climate_crosses_them(forced):
    crossings, warming = (
        forced.crossings.set_index(["scenario", "threshold"]),
        climate("growth") - climate().loc[:1900].mean(),
    )
    found = crossings.loc["growth", 3.0]
    assert found["earliest"] < (warming > 3).idxmax() < found["latest"]
    assert found["earliest"] < found["likely"] < found["latest"]
    assert pd.isna(crossings.loc[("cuts", 3.0), "likely"]) and crossings.loc[("cuts", 3.0), "chance"] < 0.01
    assert "over 1850-1900" in repr(forced)


def test_a_threshold_that_is_touched_and_left_has_the_chance_of_its_warmest_year():
    rise_and_fall = forcing().assign(total=lambda f: f["total"].mask(f["year"] > 2030, 0))
    result = project(temperatures(), forcing=rise_and_fall, baseline="2000-2020", thresholds="0.4")
    assert result.rows["q95"].iloc[-1] < result.scenarios.baseline.mean
    assert result.crossings["chance"][0] > 0.05


def test_an_until_after_the_last_whole_year_keeps_every_year():
    assert project(temperatures(), until=2021, model="Auto", years=1).rows["year"].tolist() == [2021]


def test_a_threshold_behind_us_is_dated_over_the_baseline_given():
    result = project(temperatures(noise=0.03), forcing=forcing(), thresholds=[0.5], baseline="1901-1930")
    warming = climate() - climate().loc[1901:1930].mean()
    assert result.crossings["passed"].item() == pytest.approx((warming > 0.5).idxmax(), abs=3)


@pytest.mark.parametrize(
    ("scale", "offset", "unit"), [(1.8, 32, None), (1, 273.15, None), (1, -14.4, None), (1.8, -26, "F")]
)
def test_the_answer_is_the_same_in_any_unit(forced, scale, offset, unit):
    changed = temperatures().eval(f"temperature = {scale} * temperature + {offset}")
    result = project(changed, forcing=scenarios(), unit=unit)
    assert ((result.rows[VALUES] - offset) / scale).to_numpy() == pytest.approx(forced.rows[VALUES].to_numpy())
    pd.testing.assert_frame_equal(result.crossings, forced.crossings, atol=1e-6)


@pytest.mark.parametrize(
    "changed", ["1.8 * (temperature - 14.4)", "temperature + 24", "20 + 15 * (temperature - 14.4)"]
)
def test_the_unit_is_asked_for_where_it_matters_and_may_be_fahrenheit(changed):
    frame = temperatures().eval(f"temperature = {changed}")
    with pytest.raises(InputError, match="--unit C or --unit F"):
        project(frame, forcing=forcing())
    assert "extrapolates" in repr(project(frame.tail(25)))


def test_nothing_after_until_is_seen_and_a_hindcast_is_that_same_projection(forced):
    poisoned = temperatures().assign(temperature=lambda frame: frame["temperature"].where(frame["year"] <= 1990, 99))
    rows = project(poisoned, until=1990, forcing=HISTORY).rows
    hindcast = forced.hindcasts.query("model == 'auto' and origin == 1990")
    assert set(rows["scenario"]) == {"historical"}
    assert rows[["year", *VALUES]].to_numpy() == pytest.approx(hindcast[["year", *VALUES]].to_numpy())


def test_scenarios_of_another_edition_are_moved_to_meet_the_history(forced):
    edition = scenarios().query("year >= 2000 and year % 5 == 0").eval("total = total + 0.4")
    result = project(temperatures(), forcing=[edition, HISTORY])
    assert result.rows[VALUES].to_numpy() == pytest.approx(forced.rows[VALUES].to_numpy())
    assert "moved by -0.40" in repr(result)


def test_with_until_the_scenarios_take_over_from_the_history_there():
    poisoned = HISTORY.assign(total=HISTORY["total"].where(HISTORY["year"] <= 1980, 9))
    results = [project(temperatures(1950), until=1980, forcing=[each, scenarios()]) for each in (HISTORY, poisoned)]
    pd.testing.assert_frame_equal(results[0].rows, results[1].rows)


def test_scenarios_may_be_columns_or_files(tmp_path):
    wide = scenarios().pivot(index="year", columns="scenario", values="total").reset_index()
    for name in SLOPES:
        forcing(name).rename(columns={"total": "forcing"}).to_csv(tmp_path / f"{name}.csv", index=False)
    expected = project(temperatures(1995), forcing=scenarios()).rows
    for options in (
        {"forcing": [tmp_path / f"{name}.csv" for name in SLOPES]},
        {"forcing": wide, "forcing_column": list(SLOPES)},
    ):
        rows = project(temperatures(1995), **options).rows
        pd.testing.assert_frame_equal(
            *(each.sort_values(["scenario", "year"], ignore_index=True) for each in (rows, expected))
        )


def test_months_become_years_and_a_partial_last_year_is_left_out():
    months = pd.date_range("1990-01", "2020-03", freq="MS")
    result = project(
        pd.DataFrame({"date": months, "temperature": 10 - 8 * np.cos(2 * np.pi * months.month / 12)}), years=1
    )
    assert result.rows[["year", "forecast"]].to_numpy() == pytest.approx(np.array([[2020, 10]]))


def test_published_models_are_ranked_and_varied_the_same_whatever_the_jobs(monkeypatch):
    fit = Network.fit
    monkeypatch.setattr(Network, "fit", lambda self, *given: fit(Network(self.layers, Training(steps=2)), *given))
    anomalies = temperatures(1991).eval("temperature = temperature - 15")
    one, two = (project(anomalies, years=2, model="bilstm,sarima", vary_hidden=jobs == 1, jobs=jobs) for jobs in (1, 2))
    pd.testing.assert_frame_equal(one.rows, two.rows)
    assert set(one.scores["model"]) == {"auto", "bilstm", "sarima", "drift", "trend"}
    assert one.hidden_units.groupby("layer")["units"].agg(list).tolist() == [list(range(16, 25))] * 3
    assert one.hidden_units["mean"].nunique() == 25
    assert f"series plus {growth_rates.positive_levels(anomalies['temperature'].to_numpy())[1]:.3g}" in repr(one)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"years": 10**9}, "from 1 to 500"),
        ({"until": 1800}, "from 1850 to 2020"),
        ({"until": 1860}, "needs 20"),
        ({"model": "lstm"}, "auto, bilstm, sarima"),
        ({"thresholds": "2"}, "Add --forcing"),
        ({"vary_hidden": True}, "Add --model bilstm"),
        ({"unit": "R"}, "C, F or K"),
        ({"model": "sarima", "forcing": forcing()}, "only extrapolates"),
        ({"forcing": HISTORY}, "ends in 2020.*file of scenarios.*--until"),
        ({"forcing": HISTORY, "until": 2000, "years": 50}, "--years 20"),
        ({"forcing": scenarios().query("year > 2014")}, "starts in 2015.*history"),
        ({"forcing": [HISTORY, HISTORY]}, "each have a history"),
        ({"forcing": [HISTORY, forcing().query("year > 2070")]}, "nothing between 2020 and 2071"),
        ({"forcing": forcing().assign(total=400)}, "not as a concentration"),
        ({"forcing": forcing().rename(columns={"total": "a"}).assign(b=1)}, "'a', 'b'.*--forcing-column"),
        ({"forcing": forcing(), "forcing_column": "c"}, "Choose from 'total'"),
        ({"forcing": forcing(), "baseline": "1700-1750"}, "not within"),
        ({"forcing": forcing(), "thresholds": "hot"}, "such as 1.5,2"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_fix(options, message):
    with pytest.raises(InputError, match=message):
        project(temperatures(), **options)


def test_a_slipped_decimal_point_and_a_wrong_unit_are_refused():
    with pytest.raises(InputError, match="to 150 in 2000"):
        project(temperatures().assign(temperature=lambda frame: frame["temperature"].mask(frame["year"] == 2000, 150)))
    with pytest.raises(InputError, match="Give --unit F"):
        project(temperatures().eval("temperature = 1.8 * temperature + 32"), unit="C")


def test_the_command_prints_json_and_writes_rows_without_pytorch(tmp_path):
    temperatures(1980).to_csv(tmp_path / "t.csv", index=False)
    line = "-X importtime -m wattcast climate project t.csv --years 5 --json -o rows.csv"
    done = subprocess.run([sys.executable, *line.split()], cwd=tmp_path, capture_output=True, text=True, check=True)
    answer = json.loads(done.stdout)
    assert answer["extrapolates"] and len(answer["adf"]) == 4
    pd.testing.assert_frame_equal(pd.DataFrame(answer["projection"]), pd.read_csv(tmp_path / "rows.csv"))
    assert "torch" not in done.stderr.split()


def test_the_report_draws_the_fans_and_the_hindcasts(report, opened):
    project(temperatures(1960), until=2010, forcing=scenarios(), report=report)
    page = opened()
    assert page.locator(".chart").count() == 4
    assert all(text in page.inner_text("main") for text in ("growth", "Measured later", "+2 °C", "Dickey-Fuller"))
