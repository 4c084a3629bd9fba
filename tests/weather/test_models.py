from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from weather.station_samples import altered_after, anomalies, means, station, steady

from wattcast import InputError, weather
from wattcast.data.reading.stations import read_station
from wattcast.evaluation.plan import plan_test
from wattcast.evaluation.residuals import describe, diagnose
from wattcast.models.compute import Compute
from wattcast.models.temperature.auto import Auto
from wattcast.models.temperature.published import OrnsteinUhlenbeck
from wattcast.models.temperature.registry import model_named
from wattcast.weather.periods import Period
from wattcast.weather.station import Station

PUBLISHED = {"alpha": 0.25641, "beta": 0.00296, "sigma": 1.17392}


def fitted(frame, model):
    site = Station(read_station(frame))
    return site, site.fit(model, Compute())


def paths(spell, count=4000):
    return spell.temperatures(np.random.default_rng(0).standard_normal((count, len(spell.mean))) @ spell.root)


@pytest.fixture(scope="module")
def like_chiang_mai():
    alpha, beta, sigma = PUBLISHED.values()
    dates, slope = pd.date_range("2005-01-01", "2021-12-31"), np.exp(-alpha)
    turn = 2 * np.pi * np.arange(len(dates)) / 365.25
    noise = anomalies(len(dates), slope, sigma * np.sqrt((1 - slope**2) / (2 * alpha)), np.random.default_rng(1))
    seasons = 27 - 2.8 * np.cos(turn) - 1.4 * np.cos(2 * turn) + 0.6 * np.sin(3 * turn)
    return pd.DataFrame({"date": dates, "temperature (°C)": seasons + beta + noise})


def test_the_published_parameters_are_recovered(like_chiang_mai):
    result = weather.fit(like_chiang_mai, model="ou")
    found = result.parameters.set_index("name")
    for name, value in PUBLISHED.items():
        assert abs(found["value"][name] - value) < 3 * found["standard_error"][name] < 0.2
    assert list(result.harmonics["harmonic"][result.harmonics["kept"]]) == [1, 2, 3]
    assert result.diagnostics["rmse"] == pytest.approx(1.04, abs=0.02)


def test_standard_errors_match_the_spread_of_estimates():
    fits = [fitted(station(3, seed=seed), OrnsteinUhlenbeck())[1].estimates for seed in range(40)]
    for place in (1, 3):
        values, errors = np.array([(each[place].value, each[place].standard_error) for each in fits]).T
        assert values.std() == pytest.approx(errors.mean(), rel=0.3)


def test_the_elman_network_ties_with_the_regression(like_chiang_mai):
    elman, ou = (weather.fit(like_chiang_mai, model=model).diagnostics["rmse"] for model in ("elman", "ou"))
    assert elman == pytest.approx(ou, rel=1e-3)


def test_an_ou_spell_has_the_textbook_covariance():
    site, process = fitted(station(), OrnsteinUhlenbeck())
    slope, shock = process.memory.carry, process.memory.shocks[0]
    early, late = np.sort(np.meshgrid(np.arange(3, 9), np.arange(3, 9)), axis=0)
    expected = shock**2 * slope ** (late - early) * (1 - slope ** (2 * early)) / (1 - slope**2)
    assert process.spell(site.origin, site.span.last + 3, site.span.last + 8).covariance == pytest.approx(expected)


def test_auto_finds_warming_and_seasonal_volatility_and_doubts_the_far_future():
    site, process = fitted(station(40, warming=0.5, winter_wildness=0.4), Auto())
    _, _, trend, error = process.estimates[1]
    assert abs(trend - 0.5) < 2 * error < 0.3
    january, july, later = (
        process.spell(site.origin, period.first, period.last)
        for period in (Period.of_months(2026, 1), Period.of_months(2026, 7), Period.of_months(2056, 7))
    )
    assert [january.deviation.mean(), july.deviation.mean()] == pytest.approx([3.5 * 1.4, 3.5 * 0.6], rel=0.08)
    assert later.mean.mean() - july.mean.mean() == pytest.approx(3 * trend, abs=0.15)
    assert later.covariance.sum() > 1.3 * july.covariance.sum()


def test_one_year_of_weather_is_not_taken_for_the_climate():
    """The simulated seasons have one harmonic, so any sharp one is noise."""
    fits = [weather.fit(station(1.05, seed=seed)) for seed in range(8)]
    assert np.mean([(fit.harmonics["amplitude"][3:] > 0.5).sum() for fit in fits]) < 0.3


def test_auto_learns_long_memory_and_skew():
    frame, random = station(40), np.random.default_rng(3)
    slow = anomalies(len(frame), 0.98, 0.4, random) - random.exponential(3, len(frame))
    frame.iloc[:, 1:] = frame.iloc[:, 1:].add(slow, axis=0)
    monthly = means(frame).resample("MS").mean()
    truth = (monthly - monthly.groupby(monthly.index.month).transform("mean")).std()
    april, deviations = Period.of_months(2026, 4), {}
    for model in (OrnsteinUhlenbeck(), Auto()):
        site, process = fitted(frame, model)
        spell = process.spell(site.origin, april.first, april.last)
        sample = paths(spell)
        deviations[model.name] = sample.mean(axis=1).std()
    assert deviations["auto"] == pytest.approx(truth, rel=0.12)
    assert deviations["ou"] < 0.8 * truth
    assert describe((sample - spell.mean).ravel())["skewness"] < -0.15
    assert sample.std(axis=0) == pytest.approx(spell.deviation, rel=0.06)


def test_auto_uses_the_daily_range():
    frame = station(8)
    wide = (frame.iloc[:, 1] - frame.iloc[:, 2] - 8).shift(fill_value=0)
    frame.iloc[:, 1:] = frame.iloc[:, 1:].add(wide, axis=0)
    scores = weather.backtest(frame, years=0).scores.set_index("model")["rmse"]
    assert scores["auto"] == pytest.approx(2.5, rel=0.08)
    assert scores["ou"] > 3.4


@pytest.mark.parametrize("name", ["auto", "ou", "persistence", "climatology"])
def test_a_batch_equals_its_origins_and_cannot_see_the_future(name):
    frame = station(4).drop(index=[1300, 1400, 1401])

    def forecasts(frame, chosen):
        origins = plan_test(read_station(frame), "90d", horizon=5).origins
        return model_named(name, "C").fit(origins[:1].since(), Compute()).predict(origins[chosen])

    batch = forecasts(frame, slice(None))
    assert forecasts(frame, slice(60, 61)).quantiles == pytest.approx(batch.quantiles[60:61])
    poisoned = forecasts(altered_after(frame, "2024-12-01"), slice(None))
    assert poisoned.quantiles[:61] == pytest.approx(batch.quantiles[:61], abs=1e-9)
    assert name == "climatology" or abs(poisoned.values[61, 0] - batch.values[61, 0]) > 0.5


def test_a_spell_starts_as_the_forecast_does():
    site, process = fitted(station(5), Auto())
    week = replace(site.origin, schedule=replace(site.origin.schedule, horizon=7))
    spell = process.spell(site.origin, site.span.last + 1, site.span.last + 7)
    assert spell.mean == pytest.approx(process.forecast(week)[0])


def test_a_winters_days_share_a_swing_until_it_is_over():
    site, process = fitted(station(5), Auto())

    def added(first, last):
        days = [(pd.Timestamp(day) - pd.Timestamp("1970")).days for day in (first, last)]
        own, plain = (each.spell(site.origin, *days) for each in (process, replace(process, swing=0)))
        assert own.mean == pytest.approx(plain.mean)
        return np.sqrt(max((own.covariance - plain.covariance).mean(), 0))

    # 0.15 of the days' deviation of 3.5, times the mean of a cosine over the 151 days around its top.
    assert added("2025-11-01", "2026-03-31") == pytest.approx(0.15 * 3.5 * 0.742, rel=0.1)
    assert added("2025-05-01", "2025-09-30") == pytest.approx(0, abs=1e-6)
    assert added("2025-02-01", "2025-02-28") < 0.7 * added("2026-02-01", "2026-02-28")


def test_the_diagnostics_tell_noise_from_memory_and_skew():
    random = np.random.default_rng(0)
    noise = diagnose(random.standard_normal(3000))
    assert min(noise["p_uncorrelated"], noise["p_steady"], noise["p_normal"]) > 0.01
    assert diagnose(anomalies(3000, 0.2, 1, random))["p_uncorrelated"] < 0.001
    assert diagnose(random.standard_normal(3000) * np.repeat([1, 3], 1500))["p_steady"] < 0.001
    assert diagnose(random.exponential(size=3000))["p_normal"] < 0.001


@pytest.mark.parametrize("model", ["auto", "ou"])
def test_a_constant_station_is_fitted_exactly(model):
    result = weather.fit(steady("2020-01-01", "2023-12-31", 82, 68), model=model).to_dict()
    assert result["diagnostics"]["rmse"] == pytest.approx(0, abs=1e-4)
    assert result["statistics"]["skewness"] is None


def test_a_history_that_lacks_a_season_is_refused():
    frame = station(3)
    for short, said in ((frame.tail(364), "needs 365"), (frame[frame["date"].dt.month != 7], "running in Jul")):
        with pytest.raises(InputError, match=said):
            weather.fit(short)


def test_the_report_shows_the_fit_and_its_residuals(opened, report):
    result = weather.fit(station(5).drop(index=[50, 51]), model="ou", report=report)
    page = opened()
    assert page.locator("h2").all_inner_texts()[:3] == ["The seasonal fit", "The year ahead", "What is left over"]
    assert f"{result.to_dict()['parameters']['alpha']['value']:.4f}" in page.inner_text("main")
