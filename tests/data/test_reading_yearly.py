"""Tables by year or month."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from data.reading_samples import lines, noted, refused_by

from wattcast.data.reading.yearly import read_annual_temperature, read_yearly

YEARS = list(range(1990, 2000))
TRUTH = np.array([-0.31, -0.12, 0.05, -0.2, 0.11, 0.23, 0.18, 0.4, 0.37, 0.52])
ANNUAL = pd.DataFrame({"year": YEARS, "value": TRUTH})
# Ten whole years whose months average to the truth, then nine months of another.
MONTHLY = pd.DataFrame(
    {"year": year, "month": month, "value": round(value + 0.02 * (month - 6.5), 2)}
    for year, value in [*zip(YEARS, TRUTH, strict=True), (2000, 0.9)]
    for month in range(1, 13)
)[:-3]
MONTHLY["date"] = pd.to_datetime(MONTHLY[["year", "month"]].assign(day=1))
MONTHLY["middle"], MONTHLY["start"] = (MONTHLY.year + (MONTHLY.month - part) / 12 for part in (0.5, 1))
NAMES = [f"{day:%b}" for day in MONTHLY.date[:12]]
WIDE = MONTHLY.pivot(index="year", columns="month", values="value").set_axis(NAMES, axis=1)
BERKELEY = lines(
    "% Temperatures are\n% in Celsius and reported as anomalies.\n% Estimated 1951-1980 absolute temperature (C): "
    "14.25 +/- 0.12\n%      Jan   Feb   Mar   Apr\n%      8.15  9.01 11.27 14.27\n%\n%         Monthly     Annual\n"
    "% Year, Month,  Anomaly, Unc.,   Anomaly, Unc.\n \n",
    "  {year} {month:5} {value:9.3f}  0.111       NaN    NaN",
    MONTHLY,
)


def spaced(table, missing):
    return table.reset_index().to_string(index=False, na_rep=missing) + "\n"


WITH_MONTHS = {
    "year and month": MONTHLY[["year", "month", "value"]].to_csv(index=False),
    "names of months": lines("Year,Month,Anomaly\n", "{year},{date:%B},{value}", MONTHLY),
    "ISO months": lines("Time,Anomaly (deg C),Lower limit,Upper limit\n", "{date:%Y-%m},{value},-2,2", MONTHLY),
    "dates": lines("date,temperature\n", "{date:%d.%m.%Y},{value}", MONTHLY),
    "NOAA": lines(
        "Global Anomalies\nUnits: Degrees Celsius\nMissing: -999\nDate,Anomaly\n", "{date:%Y%m},{value}", MONTHLY
    )
    + "200010,-999\n200011,-999\n200012,-999\n",
    "middles of months": lines("", "{middle:.3f} {value}", MONTHLY),
    "starts of months": lines("time\tanomaly\n", "{start:.2f}\t{value}", MONTHLY),
    "GISTEMP CSV": "Land-Ocean: Global Means\n" + WIDE.assign(**{"J-D": 9.9, "DJF": 8.8}).to_csv(na_rep="***"),
    "GISTEMP text": "  Temperature Index in 0.01 degrees Celsius\n\n"
    + "\n".join(spaced((100 * part).round().assign(Year=part.index), "****") for part in (WIDE[:5], WIDE[5:]))
    + "\nDivide by 100 to get degrees.\n",
    "seasons that slide left": spaced(WIDE.assign(win=1.5, spr=2.5, sum=3.5, ann=WIDE.Dec), ""),
}
WITH_YEARS = {
    "plain": ANNUAL.to_csv(index=False),
    "newest first": ANNUAL[::-1].to_csv(sep=";", decimal=","),
    "middles of years": lines("", "{year}.5 {value}", ANNUAL),
    "dates": lines("date,value\n", "{year}-01-01,{value}", ANNUAL),
    "beside a smooth": lines("Year,No_Smoothing,Lowess(5)\n", "{year},{value},0.1", ANNUAL),
    "after a name and a code": lines("Entity,Code,Year,Anomaly\n", "World,WRL,{year},{value}", ANNUAL),
    "Berkeley summary": lines(
        "% Year, Annual Anomaly, Annual Unc., Five-year Anomaly, Five-year Unc.\n",
        " {year} {value} 0.1 0.2 0.1",
        ANNUAL,
    ),
}
UNFINISHED = {
    "a star": WITH_YEARS["plain"] + "2000*,0.9\n",
    "a word": WITH_YEARS["plain"] + "2000 (Jan-Sep),0.9\n",
    "a remark": lines("year,value,note\n", "{year},{value},", ANNUAL) + "2000,0.9,year to date\n",
    "a count": lines("year,value,n_months\n", "{year},{value},12", ANNUAL) + "2000,0.9,9\n",
    "an early end": lines("date,value\n", "{year}-12-31,{value}", ANNUAL) + "2000-09-30,0.9\n",
    "wide limits": lines("year,anomaly,uncertainty\n", "{year},{value},0.04", ANNUAL) + "2000,0.9,0.15\n",
}


@pytest.mark.parametrize(
    ("text", "partial"),
    [
        pytest.param(text, group is not WITH_YEARS, id=name)
        for group in (WITH_MONTHS, WITH_YEARS, UNFINISHED)
        for name, text in group.items()
    ],
)
def test_every_layout_gives_the_same_whole_years(save, text, partial):
    series = read_annual_temperature(save(text))
    assert series.years.tolist() == YEARS
    np.testing.assert_allclose(series.values, TRUTH, atol=1e-9)
    assert any("2000" in note and "only part of" in note for note in series.notes) == partial


def test_berkeley_earth_is_made_absolute(save):
    series = read_annual_temperature(save(BERKELEY))
    np.testing.assert_allclose(series.values, TRUTH + 14.25)
    assert (series.unit, noted(series, "baseline of 14.25")) == ("C", True)
    np.testing.assert_allclose(read_annual_temperature(save(BERKELEY), target="anomaly").values, TRUTH)


def test_berkeley_earths_second_table_is_left_out(save):
    first = BERKELEY.replace("absolute temperature (C):", "mean (C)\n%   Using air temperature above sea ice:  ")
    second = BERKELEY[BERKELEY.index("% Year") :].replace("0.111", "0.222")
    series = read_annual_temperature(save(f"{first}\n% From Water Temperatures\n%\n{second}"))
    np.testing.assert_allclose(series.values, TRUTH + 14.25)


def test_this_year_has_not_ended():
    now = date.today().year
    assert read_annual_temperature(pd.Series([1.5, 1.6], [now - 1, now])).years.tolist() == [now - 1]


def test_a_year_that_lacks_a_month_is_left_out():
    series = read_annual_temperature(MONTHLY[["year", "month", "value"]].drop(30))
    assert series.years.tolist() == [year for year in YEARS if year != 1992]
    assert noted(series, "1992, 2000")


def test_panels_keep_their_labels_and_missing_cells(save):
    text = "scenario,year,total,co2\nlow,1751,0.2,\nlow,1750,0.1,-999\nhigh,1750,0.1,0\nhigh,2500,9.5,n/a\n"
    yearly = read_yearly(save(text))
    assert yearly.labels == ("scenario",)
    assert yearly.frame.fillna(-1).to_numpy().tolist() == [
        ["high", 1750, 0.1, 0],
        ["high", 2500, 9.5, -1],
        ["low", 1750, 0.1, -1],
        ["low", 1751, 0.2, -1],
    ]
    assert list(read_yearly(save(text), target="CO2").frame) == ["scenario", "year", "co2"]


def test_remarks_do_not_split_a_series():
    both = pd.concat([ANNUAL.assign(country="Chad", code="TCD"), ANNUAL.assign(country="Peru", code="PER")])
    assert read_yearly(both.assign(remark=["estimate"] * 3 + ["final"] * 17)).labels == ("country", "code")


def test_months_before_1800(save):
    early = lines("dt,temperature\n", "{year}-{month:02}-01,{value}", MONTHLY.assign(year=MONTHLY.year - 240))
    assert read_yearly(save(early)).frame.year.tolist() == list(range(1750, 1760))


def test_one_temperature_of_several():
    both = pd.concat([ANNUAL.assign(source="GCAG", value=1.5), ANNUAL.assign(source="Korea, South")])
    assert "'GCAG', 'Korea, South'. Choose one with --target" in refused_by(read_annual_temperature, both)
    assert read_annual_temperature(both, target="Korea, South").values.tolist() == TRUTH.tolist()
    wide = ANNUAL.assign(other=[np.nan] * 5 + [1.5] * 5)
    assert "Name it with --target" in refused_by(read_annual_temperature, wide)
    assert read_annual_temperature(wide, target="other").years.tolist() == YEARS[5:]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WITH_YEARS["plain"] + "1991,0.7\n", "row 12: 1991 has a second value"),
        (WITH_YEARS["plain"].replace("1993", "19930"), "row 5, column 'year': '19930' is not a year"),
        (WITH_MONTHS["year and month"].replace("1990,3,", "1990,13,"), "is not a month"),
        (MONTHLY[["year", "month", "value"]][:11].to_csv(index=False), "has no whole year"),
        (pd.DataFrame({"date": pd.date_range("2020-01-01", periods=90), "t": 1.5}).to_csv(), "are 1d apart"),
    ],
    ids=range(5),
)
def test_refusals(save, text, message):
    assert message in refused_by(read_yearly, save(text))
