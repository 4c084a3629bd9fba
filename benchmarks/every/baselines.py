"""The short script that an analyst might write in place of each command: python baselines.py NAME ARGUMENTS

Each imports only its own libraries, since the whole process is timed.
"""

import sys

import numpy as np
import pandas as pd


def read(path: str) -> pd.DataFrame:
    return pd.read_csv(path, index_col=0, parse_dates=True)


def describe(path: str) -> object:
    return read(path).describe()


def score_by_day(path: str, forecasts: str) -> object:
    rows = pd.read_csv(forecasts, parse_dates=["issued", "time"]).join(read(path)["load"], on="time")
    rows = rows.assign(mae=(rows["forecast"] - rows["load"]).abs(), held=rows["load"].between(rows["q10"], rows["q90"]))
    return rows.groupby(rows["time"].dt.normalize())[["mae", "held"]].mean()


def lstm(path: str, step: str, *lookbacks: str) -> object:
    """Networks of the study's width, batch and number of steps, one after another, on every column's past."""
    import torch

    table = read(path).resample(step).mean().dropna()
    values = torch.tensor(((table - table.mean()) / table.std()).to_numpy(), dtype=torch.float32)
    errors = []
    for lookback in map(int, lookbacks):
        windows = values.unfold(0, lookback + 1, 1).mT
        trained = round(0.8 * len(windows))
        cell, head = torch.nn.LSTM(values.shape[1], 32, batch_first=True), torch.nn.Linear(32, 1)
        optimiser = torch.optim.AdamW([*cell.parameters(), *head.parameters()], 0.01)

        def loss(batch: torch.Tensor, cell=cell, head=head) -> torch.Tensor:
            return (head(cell(batch[:, :-1])[0][:, -1])[:, 0] - batch[:, -1, 0]).abs().mean()

        for batch in torch.randint(trained, (min(550 + trained // 8, 1200), 64)):
            optimiser.zero_grad()
            loss(windows[batch]).backward()
            optimiser.step()
        with torch.no_grad():
            errors.append(float(loss(windows[trained:])))
    return errors


def _smoothed(series: "pd.Series[float]", steps: int, **seasons: object) -> object:
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    fitted = ETSModel(series.reset_index(drop=True), trend="add", damped_trend=True, **seasons).fit(disp=False)
    return fitted.get_prediction(len(series), len(series) + steps - 1).summary_frame()


def monthly_ets(path: str, years: str) -> object:
    months = read(path)["load"].resample("MS").agg(["mean", "max"])
    return [_smoothed(months[name], 12 * int(years), seasonal="add", seasonal_periods=12) for name in months]


def yearly_ets(path: str, years: str) -> object:
    return _smoothed(pd.read_csv(path).iloc[:, 1], int(years))


def _station(path: str) -> "pd.Series[float]":
    return read(path).mean(axis=1)


def _seasons(days: pd.DatetimeIndex) -> np.ndarray:
    years = (days - pd.Timestamp("2000")).days.to_numpy() / 365.25
    turns = 2 * np.pi * years[:, None] * [1, 2, 3]
    return np.column_stack([np.ones(len(days)), years, np.sin(turns), np.cos(turns)])


def _ou(degrees: "pd.Series[float]") -> tuple[np.ndarray, float, float]:
    """A trend and three harmonics; then the anomalies' daily persistence and shock."""
    normal = np.linalg.lstsq(terms := _seasons(degrees.index), degrees)[0]
    anomalies = degrees.to_numpy() - terms @ normal
    slope = anomalies[1:] @ anomalies[:-1] / (anomalies[:-1] @ anomalies[:-1])
    return normal, slope, np.std(anomalies[1:] - slope * anomalies[:-1])


def _paths(model: tuple[np.ndarray, float, float], days: pd.DatetimeIndex, count: int):
    (normal, slope, shock), random = model, np.random.default_rng(0)
    anomaly = shock / np.sqrt(1 - slope**2) * random.standard_normal(count)
    for usual in _seasons(days) @ normal:
        anomaly = slope * anomaly + shock * random.standard_normal(count)
        yield usual + anomaly


def ou_fit(path: str) -> object:
    return _ou(_station(path))


def ou_backtest(path: str, years: str) -> object:
    """The error a day ahead, and the ranges of each month's sum as refitted each New Year."""
    degrees, ranges = _station(path), []
    for year in degrees.index.year.unique()[-int(years) :]:
        normal, slope, _ = model = _ou(degrees[: str(year - 1)])
        anomalies = (actual := degrees.loc[str(year)]) - _seasons(actual.index) @ normal
        sums = pd.DataFrame(np.array(list(_paths(model, actual.index, 2000)))).groupby(actual.index.month).sum()
        ranges.append(((anomalies - slope * anomalies.shift()).std(), sums.quantile([0.1, 0.9], axis=1)))
    return ranges[-1]


def hdd(path: str, start: str, end: str) -> object:
    return (18 - _station(path)[start:end]).clip(lower=0).sum()


def ou_price(path: str, start: str, end: str, strike: str) -> object:
    """40,000 paths give a put at the money the standard error that wattcast aims for."""
    index = sum(np.maximum(18 - day, 0) for day in _paths(_ou(_station(path)), pd.date_range(start, end), 40_000))
    return np.maximum(float(strike) - index, 0).mean()


def hedge_ratio(path: str, exposure: str) -> object:
    months = read(exposure).assign(hdd=(18 - _station(path)).clip(lower=0)).resample("MS").sum()
    surprises = months - months.groupby(months.index.month).transform("mean")
    return np.polyfit(surprises["hdd"], surprises["load"], 1)


def tiers(path: str) -> object:
    """Three tiers of growth, and the paper's two classifiers tested forward in time."""
    from sklearn import cluster, ensemble, model_selection, svm

    growth = pd.read_csv(path, index_col="year").pct_change().dropna()
    levels = cluster.KMeans(3, n_init=10, random_state=0).fit_predict(growth[["co2"]])
    fuels, forward = growth.drop(columns="co2"), model_selection.TimeSeriesSplit(5, test_size=len(growth) // 10)
    models = svm.SVC(), ensemble.RandomForestClassifier(random_state=0)
    return [model_selection.cross_val_score(model, fuels, levels, cv=forward).mean() for model in models]


def arima_calls(path: str, test: str) -> object:
    """One of the vote's three members, on its schedule: every 250 closes, on the 2,000 before."""
    from statsmodels.tsa.arima.model import ARIMA

    returns, calls = np.diff(np.log(read(path)["close"].to_numpy())) * 100, []
    for start in range(len(returns) - int(test), len(returns), 250):
        fitted = ARIMA(returns[max(start - 2000, 0) : start], order=(2, 0, 2)).fit()
        calls.extend(fitted.extend(returns[start : start + 250]).fittedvalues)
    return np.mean(np.sign(calls) == np.sign(returns[-int(test) :]))


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
