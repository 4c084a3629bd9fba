"""The climate figures: hindcasts of temperature, the early warning forward in time, and how long each command takes.

python benchmarks/climate.py DATA
"""

import sys
from pathlib import Path

import pandas as pd
from harness import machine, markdown, progress, watched

from wattcast.climate import project, warn
from wattcast.evaluation.hindcasts import ranked
from wattcast.evaluation.tier_tests import METHODS

ORIGINS, HORIZON = (1961, 1971, 1981, 1991), 30
SETTINGS_CHOSEN_UNTIL = 2001
STATIONS = ("sydney", "chicago_ohare", "london_heathrow")


def scored(scores: pd.DataFrame) -> dict[str, str]:
    return {row.model: f"{row.rmse:.3f} ({row.coverage:.0f}%)" for row in scores.itertuples()}


def from_every_year(file: Path, forcing: Path, origins: range) -> pd.DataFrame:
    """The newest hindcast of a series that ends 30 years after each origin."""
    tables = (project(file, until=origin + HORIZON, years=1, forcing=forcing).hindcasts for origin in origins)
    return pd.concat(table[table["origin"] == table["origin"].max()] for table in tables)


def berkeley(folder: Path) -> pd.DataFrame:
    file, forcing = folder / "berkeley_land_tmax_annual.csv", folder / "forcing_historical.csv"
    rows = project(file, forcing=forcing, model="auto,bilstm,sarima").hindcasts
    periods = {
        "From 1961, 1971, 1981 and 1991": scored(ranked(rows[rows["origin"].isin(ORIGINS)])),
        "From every tenth year, 1921-1991": scored(ranked(rows)),
        "From every year, 1952-1991": scored(ranked(from_every_year(file, forcing, range(1952, 1992)))),
    }
    return pd.DataFrame(periods).fillna("").rename_axis("Model").reset_index()


def other_series(data: Path) -> pd.DataFrame:
    series = dict(pd.read_csv(data / "climate" / "global_temp_annual.csv", index_col="year").items())
    for name in STATIONS:
        days = pd.read_csv(data / "stations" / f"{name}.csv", index_col="date", parse_dates=True)
        years = ((days["tmax"] + days["tmin"]) / 2).groupby(days.index.year.rename("year"))
        series[name] = years.mean()[years.count() > 340].loc[:2024]
    rows = []
    for name, values in series.items():
        frame = values.rename("temperature").reset_index()
        result = project(frame, years=1, forcing=data / "climate" / "forcing_historical.csv", unit="C")
        origins = result.hindcasts["origin"]
        design = f"{origins.nunique()} of {(result.hindcasts['year'] - origins).max()} years"
        rows.append({"Series": name, "Hindcasts": design, **dict(sorted(scored(result.scores).items()))})
    return pd.DataFrame(rows)


def warning_row(name: str, tests: list, after: int = 0) -> dict[str, str]:
    years, warnings = (pd.concat(getattr(test, table) for test in tests) for table in ("years", "warnings"))
    years, warnings = years[years["year"] > after], warnings[warnings["origin"] >= after]
    right = {method: f"{(years[method] == years['actual']).mean():.1%}" for method in METHODS}
    scores = {f"RPS: {name}": f"{warnings[name].mean():.3f}" for name in ("warning", "frequencies")}
    return {"Data": name, "Years": f"{len(years):,}", **right, **scores}


def warnings(folder: Path) -> pd.DataFrame:
    rows = [
        warning_row(
            f"World, {source.upper()}, {model}", [warn(folder / f"energy_world_{source}.csv", model=model).test]
        )
        for source in ("eia", "ei")
        for model in ("auto", "bilstm")
    ]
    countries = pd.read_csv(folder / "energy_panel_ei.csv").groupby("country")
    tests = [test for _, country in countries if (test := warn(country).test)]
    rows.append(warning_row(f"{len(tests)} countries", tests))
    rows.append(warning_row(f"The same, after {SETTINGS_CHOSEN_UNTIL}", tests, SETTINGS_CHOSEN_UNTIL))
    lead = pd.Series([test.accuracy["classifier"] - test.accuracy["majority"] for test in tests])
    print(f"The classifier beats the majority in {sum(lead > 0)} countries, and loses in {sum(lead < 0)}.\n")
    return pd.DataFrame(rows)


def timings(folder: Path) -> pd.DataFrame:
    temperature, rows = "project berkeley_land_tmax_annual.csv", []
    for line in (
        temperature,
        f"{temperature} --forcing forcing_historical.csv --forcing forcing_ssp.csv",
        f"{temperature} --model bilstm,sarima --vary-hidden",
        "warn energy_world_ei.csv",
        "warn energy_world_ei.csv --model bilstm",
    ):
        words = [folder / word if word.endswith(".csv") else word for word in line.split()]
        cost, _ = watched([sys.executable, "-m", "wattcast", "climate", *words, "--json"])
        rows.append({"Command": f"`{line}`", "Seconds": f"{cost.seconds:.1f}"})
    return pd.DataFrame(rows)


def main(data: Path) -> None:
    print(machine(), end="\n\n")
    folder = data / "climate"
    for table, source in ((berkeley, folder), (other_series, data), (warnings, folder), (timings, folder)):
        progress(table.__name__)
        print(markdown(table(source)), end="\n\n", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
