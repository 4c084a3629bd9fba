import numpy as np
import pandas as pd
import pytest
from weather.station_samples import means, station

from wattcast import InputError, weather

STATION = station(15)
HDD = {"index": "hdd", "base": "18C"}


def revenue(per_degree=100, noise=0.0, seed=1):
    """Daily, growing, and with a season of its own."""
    heating = (18 - means(STATION)).clip(lower=0)
    days = np.arange(len(heating))
    values = 20_000 + 0.3 * days + 2000 * np.cos(2 * np.pi * days / 365.25) + per_degree * heating
    return (values + noise * np.random.default_rng(seed).standard_normal(len(days))).rename("revenue").reset_index()


def test_a_known_exposure_is_sized_and_its_basis_risk_measured():
    result = weather.hedge(STATION, exposure=revenue(noise=400), **HDD)
    assert abs(result.contracts + 100 / 20) < 3 * result.standard_error < 1
    # A month's own noise, and that of the five years in its budget.
    assert result.basis_risk == pytest.approx(400 * np.sqrt(30.4 * 1.2), rel=0.2)
    assert 0.6 < result.variance_reduction < 0.9
    assert result.months == [1, 2, 3, 4, 10, 11, 12]


def test_seasons_alone_are_not_taken_for_weather():
    result = weather.hedge(STATION, exposure=revenue(per_degree=0, noise=400), **HDD)
    assert abs(result.contracts) < 3 * result.standard_error
    assert result.variance_reduction < 0.03
    assert "did not hedge" in repr(result) or "could be luck" in repr(result)


def test_months_days_and_half_hours_give_one_size():
    daily = revenue().tail(2192)
    monthly = daily.resample("MS", on="date").sum().reset_index()
    times = pd.date_range(daily["date"].iloc[0], periods=48 * len(daily), freq="30min")
    power = pd.DataFrame({"time": times, "load (MW)": daily["revenue"].to_numpy().repeat(48) / 24})
    sizes = [
        weather.hedge(STATION, exposure=each, **HDD, tick=50, value=3).contracts for each in (daily, monthly, power)
    ]
    assert sizes == pytest.approx([-100 * 3 / 50] * 3, rel=0.02)


def test_two_years_of_days_are_enough():
    result = weather.hedge(STATION, exposure=revenue().tail(731), **HDD)
    assert result.contracts == pytest.approx(-100 / 20, rel=0.02)
    assert result.variance_reduction > 0.95


@pytest.mark.parametrize(("name", "costs"), [("revenue ($)", 0), ("margin", 900)])
def test_money_that_falls_to_nothing_or_below_is_not_taken_for_a_dead_meter(name, costs):
    money = (100 * (18 - means(STATION)).clip(lower=0) - costs).rename(name).reset_index()
    result = weather.hedge(STATION, exposure=money, **HDD).to_dict()
    assert (result["contracts"], result["variance_reduction"]) == pytest.approx((-100 / 20, 1))
    assert (result["months_tested"], result["exposure_repairs"]) == (7 * 14 - 3, [])


def test_a_dead_meter_is_left_out_of_load():
    load = revenue().tail(1461).rename(columns={"revenue": "load"})
    load.loc[load["date"].between("2023-01-10", "2023-01-11"), "load"] = 0
    assert weather.hedge(STATION, exposure=load, **HDD).contracts == pytest.approx(-100 / 20, rel=0.02)


def test_a_month_is_sized_before_it_is_seen():
    own = revenue(noise=400)
    poisoned = own.assign(revenue=own["revenue"].where(own["date"] < "2020-01-01", 1.1 * own["revenue"]))
    before, after = (weather.hedge(STATION, exposure=each, **HDD).rows.set_index("time") for each in (own, poisoned))
    assert after["contracts"][:"2020-01-01"].equals(before["contracts"][:"2020-01-01"])
    assert after["contracts"]["2020-02-01"] != before["contracts"]["2020-02-01"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"exposure": revenue().tail(500)}, "overlap for longer"),
        ({"exposure": revenue().assign(date=lambda rows: rows["date"] - pd.Timedelta(days=9000))}, "leaves 0 months"),
        ({"exposure": revenue().query("date.dt.day_of_week < 5")}, "has 0 months with nine tenths"),
        ({"exposure": revenue()[::7]}, "do not add up to months"),
        ({"months": "winter"}, "not a list of months"),
        ({"index": "cdd", "months": "1,2"}, "never varies"),
        ({"value": -1}, "above 0"),
    ],
)
def test_unusable_input_is_refused(options, said):
    with pytest.raises(InputError, match=said):
        weather.hedge(STATION, **{"exposure": revenue(), **HDD, **options})


def test_the_report_gives_the_trade(opened, report):
    result = weather.hedge(STATION, exposure=revenue(noise=400), **HDD, months="12,1,2", report=report)
    assert f"sell {-result.contracts:.3f} futures on HDD at 18 °C" in opened().inner_text(".answer")
    assert result.to_dict()["months_tested"] == 3 * 14 - 3
