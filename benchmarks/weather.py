"""Temperature forecasts, indices and the speed of a price: python benchmarks/weather.py DATA"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from harness import machine, markdown, progress

from wattcast import weather
from wattcast.data.reading.stations import read_station
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.temperature.registry import process_named
from wattcast.weather.contracts import Contract
from wattcast.weather.indices import Index
from wattcast.weather.periods import Period
from wattcast.weather.simulation import PRECISION, OpenIndex, standard_error
from wattcast.weather.station import Station

BASES = {
    "atlanta": "65F",
    "chennai": "18C",
    "chicago_ohare": "65F",
    "london_heathrow": "18C",
    "new_york": "65F",
    "sydney": "18C",
}


def one_day_ahead(stations: Path) -> pd.DataFrame:
    rows = {}
    for name in BASES:
        progress(name)
        scores = weather.backtest(stations / f"{name}.csv", test="5y", years=0, unit="C").scores.set_index("model")
        rmse = scores["rmse"]
        cut = 100 * (1 - rmse["auto"] / rmse["ou"])
        rows[name] = {**rmse, "auto under ou, %": cut, "In 80% range, %": scores["coverage"]["auto"]}
    return with_mean(pd.DataFrame(rows).T, 2)


def issued_indices(stations: Path) -> pd.DataFrame:
    tables = []
    for name, base in BASES.items():
        for index in ("cat", "hdd", "cdd"):
            progress(f"{name} {index}")
            result = weather.backtest(stations / f"{name}.csv", test="30d", index=index, base=base, unit="C")
            tables.append(result.indices.assign(station=name, index=index))
    return pd.concat(tables)


def earlier_strips(stations: Path) -> pd.DataFrame:
    """Up to 45 years of CAT that end before those of the test."""
    tables = []
    for name in BASES:
        progress(f"{name}, earlier years")
        path = stations / f"{name}.csv"
        last_tested = (read_station(path).times[-1] + pd.Timedelta(days=1)).year - 1
        result = weather.backtest(path, test="30d", until=f"{last_tested - 15}-12-31", years=45, unit="C")
        tables.append(result.indices.query("contract == 'strip'").assign(station=name))
    return pd.concat(tables)


def index_scores(issued: pd.DataFrame) -> pd.DataFrame:
    rows = {}
    for name, own in issued.groupby("station"):
        sums = own.groupby("model")[["crps", "put_crps"]].sum()
        skill = 100 * (1 - sums / sums.loc["burn"])
        inside = 100 * own["actual"].between(own["q10"], own["q90"]).groupby(own["model"]).mean()
        rows[f"{name} ({(own['model'] == 'burn').sum()})"] = {
            **{model: skill["crps"][model] for model in ("auto", "ou", "detrended burn")},
            "auto, put": skill["put_crps"]["auto"],
            **{f"In range: {model}": inside[model] for model in ("auto", "ou", "burn")},
        }
    return with_mean(pd.DataFrame(rows).T, 1)


def speed(stations: Path) -> pd.DataFrame:
    """From a fitted model to the price of a November to March put, struck at the mean and issued on 31 October."""
    index, period = Index.parse("hdd", "65F"), Period.of_months(2024, 11, 5)
    station = Station(read_station(stations / "chicago_ohare.csv")).for_index(index)[0].until(period.first - 1)
    rows = []
    for name in ("auto", "ou"):
        process = station.fit(process_named(name, "F"), Compute())

        def opened(process=process) -> OpenIndex:
            return OpenIndex(index, process.spell(station.origin, period.first, period.last), 0, True, 0)

        put = Contract.parse("put", opened().mean, 1, None)
        sample = opened().sample_for(put)
        paths = int((put(sample).std() / (PRECISION * sample.std())) ** 2)

        def ours(opened=opened, put=put) -> tuple[int, float, float]:
            payoffs = put(opened().sample_for(put))
            return payoffs.size, payoffs.mean(), standard_error(payoffs)

        def plain(opened=opened, put=put, paths=paths, name=name, process=process) -> tuple[int, float, float]:
            simulate = plain_ou if name == "ou" else plain_copula
            payoffs = put(simulate(opened, process, station, period, paths))
            return paths, payoffs.mean(), payoffs.std() / np.sqrt(paths)

        times = []
        for method, run in {"wattcast": ours, "plain NumPy": plain}.items():
            (count, price, error), seconds = fastest(run)
            times.append(seconds)
            row = (
                name,
                method,
                f"{count:,}",
                f"{price:.1f}",
                f"{100 * error / sample.std():.2f}",
                f"{1e3 * seconds:.0f}",
            )
            rows.append((*row, f"{seconds / times[0]:.1f}"))
    columns = ["Model", "Method", "Paths", "Price, points", "Error, % of deviation", "Time, ms", "Times wattcast's"]
    return pd.DataFrame(rows, columns=columns)


def plain_copula(opened, process, station, period, paths) -> np.ndarray:
    """Independent draws of the same law, in batches that fit the cache."""
    unsettled, random = opened(), np.random.default_rng(0)
    spell, sizes = unsettled.spell, np.diff(np.r_[0:paths:1000, paths])
    batches = (spell.temperatures(random.standard_normal((size, len(period))) @ spell.root) for size in sizes)
    return np.concatenate([unsettled.daily(batch).sum(axis=1) for batch in batches])


def plain_ou(opened, process, station, period, paths) -> np.ndarray:
    """The textbook's loop over days, vectorised over paths."""
    random, total = np.random.default_rng(0), np.zeros(paths)
    slope, intercept, shock = *process.memory.weights[0, [0, -1]], process.memory.shocks[0]
    eve, *normals = process.normal.at(np.arange(period.first - 1, period.last + 1))
    anomaly = station.history.readings[-1] - eve
    for normal in normals:
        anomaly = intercept + slope * anomaly + shock * random.standard_normal(paths)
        total += np.maximum(65 - normal - anomaly, 0)
    return total


def fastest(run: Callable[[], tuple[int, float, float]]) -> tuple[tuple[int, float, float], float]:
    times = []
    with one_blas_thread():
        for _ in range(7):
            started = time.process_time()
            result = run()
            times.append(time.process_time() - started)
    return result, min(times)


def with_mean(table: pd.DataFrame, places: int) -> pd.DataFrame:
    table.loc["Mean"] = table.mean()
    return table.map(lambda value: f"{value:.{places}f}").rename_axis("Station").reset_index()


if __name__ == "__main__":
    folder = Path(sys.argv[1]) / "stations"
    print(f"One day ahead, last five years: RMSE in °C\n\n{markdown(one_day_ahead(folder))}\n")
    issued = issued_indices(folder)
    months, degree_days = issued["contract"] == "month", issued["index"] != "cat"
    strips, earlier = issued[~months & degree_days], earlier_strips(folder)
    for title, chosen in {
        "Monthly CAT": issued[months & ~degree_days],
        "Monthly HDD and CDD": issued[months & degree_days],
        "November to March strips": strips[strips["start"].str.endswith("11-01")],
        "May to September strips": strips[strips["start"].str.endswith("05-01")],
        "November to March CAT, earlier years": earlier[earlier["start"].str.endswith("11-01")],
        "May to September CAT, earlier years": earlier[earlier["start"].str.endswith("05-01")],
    }.items():
        print(f"{title}: % under the CRPS of burn analysis, and % in the 80% range\n")
        print(f"{markdown(index_scores(chosen))}\n")
    print(f"A five-month put, on one core of {machine()}\n\n{markdown(speed(folder))}")
