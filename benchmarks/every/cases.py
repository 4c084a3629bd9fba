"""Each command's options at each size, and the baseline that it is held against."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from every.doors import DOORS, Options
from every.inputs import HOLIDAYS, SIZES, Inputs
from harness import HERE, watched
from peers.environments import interpreter


@dataclass(frozen=True)
class Case:
    """`name` begins with the command. One that is `slow` takes only the CLI at ten times."""

    name: str
    input: str
    options: Callable[[Inputs], Options]
    baseline: str
    script: Callable[[Inputs], list[object]]
    slow: bool = False
    doors: tuple[str, ...] = DOORS
    sizes: tuple[str, ...] = SIZES

    @property
    def command(self) -> str:
        return self.name.partition(" --")[0]


def _plain(*arguments: object) -> list[object]:
    return [sys.executable, HERE / "every" / "baselines.py", *arguments]


def _mlforecast(step: str, given: Inputs, *arguments: object) -> list[object]:
    return [interpreter("torch"), HERE / "peers" / "run_mlforecast_daily.py", step, given.load, *arguments]


def _peer_model(given: Inputs, *, trained: bool) -> Path:
    (folder := given.folder / "mlforecast").mkdir(exist_ok=True)
    if trained and not any(folder.iterdir()):
        watched(_mlforecast("train", given, folder))
    return folder


def _load(given: Inputs, **options: object) -> Options:
    return {"source": given.load, "country": HOLIDAYS, **options}


def _hdd(given: Inputs, **options: object) -> Options:
    return {"source": given.station, "index": "hdd", "base": "18C", **options}


_LOAD = "New York, hourly: 13 weeks / 2 years / 20, tiled"
_STATION = "Simulated, daily: 8 / 22 / 220 years"
_PAST, _COMING = {"start": "2023-11-01", "end": "2024-03-31"}, {"start": "2025-11-01", "end": "2026-03-31"}
_STRIKE = 2300
_UNSERVED = ("Python", "CLI")

CASES = (
    Case("inspect", _LOAD, _load, "pandas: read_csv, describe", lambda given: _plain("describe", given.load)),
    Case("forecast", _LOAD, _load, "mlforecast", lambda given: _mlforecast("forecast", given), slow=True),
    Case(
        "forecast --model fast",
        _LOAD,
        lambda given: _load(given, model="fast"),
        "mlforecast",
        lambda given: _mlforecast("forecast", given),
    ),
    Case(
        "train",
        _LOAD,
        lambda given: given.training,
        "mlforecast: fit, save",
        lambda given: _mlforecast("train", given, _peer_model(given, trained=False)),
        slow=True,
        doors=_UNSERVED,
    ),
    Case(
        "forecast --from",
        f"{_LOAD}; the model is a week old",
        lambda given: {"source": given.load, "from_": given.trained},
        "mlforecast: load, predict",
        lambda given: _mlforecast("saved", given, _peer_model(given, trained=True)),
        doors=_UNSERVED,
    ),
    Case(
        "backtest",
        f"{_LOAD}; half is tested",
        lambda given: _load(given, test=f"{given.days // 2}d"),
        "mlforecast",
        lambda given: _mlforecast("backtest", given, given.days // 2),
        slow=True,
    ),
    Case(
        "monitor",
        f"{_LOAD}; half is logged",
        lambda given: _load(given, log=given.log, as_of="2019-12-30"),
        "pandas: read, join, score by day",
        lambda given: _plain("score_by_day", given.load, given.log.with_suffix(".csv")),
        doors=_UNSERVED,
    ),
    Case(
        "study --seeds 1",
        f"{_LOAD}; multivariate, lookback 24",
        lambda given: _load(given, inputs="multivariate", lookbacks="24", seeds=1),
        "PyTorch: one LSTM, without the rivals",
        lambda given: _plain("lstm", given.load, "1h", 24),
        slow=True,
    ),
    Case(
        "study --step 1d",
        "New York, 2 years: the default grid, of 36 pairs",
        lambda given: _load(given, step="1d"),
        "PyTorch: 12 LSTMs, as for one seed",
        lambda given: _plain("lstm", given.load, "1D", *[7, 14, 21, 28] * 3),
        slow=True,
        doors=("CLI",),
        sizes=("usual",),
    ),
    Case(
        "outlook --years 5",
        "England and Wales: 4 years, daily / half-hourly / 40, tiled",
        lambda given: {"source": given.long_load, "country": "GB-ENG", "years": 5},
        "statsmodels: ETS of monthly means and peaks",
        lambda given: _plain("monthly_ets", given.long_load, 5),
    ),
    Case(
        "weather fit",
        _STATION,
        lambda given: {"source": given.station},
        "NumPy: Fourier + OU",
        lambda given: _plain("ou_fit", given.station),
    ),
    Case(
        "weather backtest",
        f"{_STATION}; 2 / 5 / 50 are tested",
        lambda given: {"source": given.station, "test": f"{given.sized(2, 5)}y", "years": given.sized(2, 5)},
        "NumPy: Fourier + OU, 2,000 paths a year",
        lambda given: _plain("ou_backtest", given.station, given.sized(2, 5)),
        slow=True,
    ),
    Case(
        "weather index",
        _STATION,
        lambda given: _hdd(given, **_PAST),
        "pandas: read_csv, sum",
        lambda given: _plain("hdd", given.station, *_PAST.values()),
    ),
    Case(
        "weather price",
        f"{_STATION}; a five-month put",
        lambda given: _hdd(given, **_COMING, payoff="put", strike=_STRIKE),
        "NumPy: Fourier + OU, 40,000 paths",
        lambda given: _plain("ou_price", given.station, *_COMING.values(), _STRIKE),
    ),
    Case(
        "weather hedge",
        f"{_STATION}; 4 / 10 / 100 of sales",
        lambda given: _hdd(given, exposure=given.exposure),
        "pandas: a line through the months",
        lambda given: _plain("hedge_ratio", given.station, given.exposure),
    ),
    Case(
        "climate project",
        "Simulated: 50 / 100 / 1,000 years",
        lambda given: {"source": given.warming},
        "statsmodels: ETS",
        lambda given: _plain("yearly_ets", given.warming, 100),
    ),
    Case(
        "climate warn",
        "Simulated: 30 / 55 / 550 years",
        lambda given: {"source": given.emissions},
        "scikit-learn: k-means, SVM, forest",
        lambda given: _plain("tiers", given.emissions),
    ),
    Case(
        "direction",
        "Simulated: 500 / 5,000 / 50,000 closes; a tenth is tested",
        lambda given: {"source": given.market, "test": given.closes // 10},
        "statsmodels: ARIMA, one member of three",
        lambda given: _plain("arima_calls", given.market, given.closes // 10),
        slow=True,
    ),
    Case(
        "demo",
        "Its own three hourly years",
        lambda given: {"folder": given.folder / "demo"},
        "mlforecast: a year's backtest on New York",
        lambda given: _mlforecast("backtest", given, 364),
        slow=True,
        doors=_UNSERVED,
        sizes=("usual",),
    ),
)
