"""Yang and Li's recipes: forecast a series' growth rates with a BiLSTM or a seasonal ARIMA, and compound them back."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.models.annual.contract import Projection
from wattcast.models.arima import Arima, Order
from wattcast.models.compute import Compute
from wattcast.models.networks.settings import Network, Training, layers
from wattcast.models.networks.trained import TrainedNetwork
from wattcast.models.networks.windows import Windows

# The paper has three layers. Their sizes, the training and the lookback are ours.
YANG_AND_LI = Network(layers("bilstm 20, bilstm 20, bilstm 20"), Training(steps=150, rate=0.005), glorot=True)
LOOKBACK = 5

_PATHS = 400
_CLEARANCE = 10


@dataclass(frozen=True)
class RateNetwork:
    """A network that gives the next growth rate from the last few, all standardised."""

    trained: TrainedNetwork
    mean: float
    deviation: float
    scaled: Floats

    @classmethod
    def fit(cls, network: Network, rates: Floats, compute: Compute) -> "RateNetwork":
        mean, deviation = float(rates.mean()), float(rates.std())
        scaled = (rates - mean) / (deviation or 1)
        with compute.core():
            trained = network.fit(
                Windows.before(scaled, LOOKBACK), scaled[LOOKBACK:, None], compute.seed, compute.device
            )
        return cls(trained, mean, deviation, scaled)

    def run(self, years: int, drawn: Ints | None = None) -> Floats:
        """`[path, year]`. Each year adds the error that the network made in the past year `drawn`; or none."""
        errors = self.scaled[LOOKBACK:] - self.trained.predict(Windows.before(self.scaled, LOOKBACK))[:, 0]
        shocks = np.zeros((1, years)) if drawn is None else (errors - errors.mean())[drawn]
        paths = np.hstack([np.tile(self.scaled[-LOOKBACK:], (len(shocks), 1)), shocks])
        for year in range(years):
            latest = Windows.whole(paths[:, year : year + LOOKBACK, None])
            paths[:, LOOKBACK + year] += self.trained.predict(latest)[:, 0]
        return self.mean + self.deviation * paths[:, LOOKBACK:]


@dataclass(frozen=True)
class GrowthBiLstm:
    """The paper gives no interval: this one is the spread of paths that add the network's past errors."""

    network: Network = YANG_AND_LI

    def project(self, series: Floats, years: int, compute: Compute) -> Projection:
        levels, lift = positive_levels(series)
        fitted = RateNetwork.fit(self.network, growth_of(levels), compute)
        drawn = np.random.default_rng(compute.seed).integers(len(levels) - 1 - LOOKBACK, size=(_PATHS, years))
        (forecast,), paths = (levels[-1] * np.cumprod(1 + fitted.run(years, each), axis=1) for each in (None, drawn))
        low, high = np.quantile(paths - np.median(paths, axis=0), [0.05, 0.95], axis=0)
        about = f"has layers of {', '.join(map(str, self.network.hidden))} units, and reads {LOOKBACK} growth rates"
        return Projection(forecast - lift, forecast + low - lift, forecast + high - lift, about)


@dataclass(frozen=True)
class GrowthSarima:
    """On logarithms, whose differences are the growth rates. So the paper's (4,0,4) reads (4,1,4) here."""

    def project(self, series: Floats, years: int, compute: Compute) -> Projection:
        levels, lift = positive_levels(series)
        logs, season = np.log(levels), strongest_period(growth_of(levels))
        fitted = Arima.chosen(logs, Order(4, 1, 4, 4, 0, 4, season), drift=True)
        found = Projection.normal(fitted.forecast(logs, years)[0], fitted.deviations(years))
        forecast, low, high = np.exp([found.forecast, found.q05, found.q95]) - lift
        about = f"is {fitted.order} on logarithms: the orders by AIC, the season from the rates' Fourier spectrum"
        return Projection(forecast, low, high, about)


def positive_levels(series: Floats) -> tuple[Floats, float]:
    """The series with its gaps interpolated, and what was added to it so that its growth rates mean something.

    A rate explodes near zero and flips its sign below. So such a series is lifted until it stands, as temperatures in
    °C do, well clear of zero.
    """
    known = np.flatnonzero(np.isfinite(series))
    levels = np.interp(np.arange(len(series)), known, series[known])
    span = float(np.ptp(levels)) or 1
    lift = 0 if levels.min() > span else _CLEARANCE * span - levels.min()
    return levels + lift, lift


def growth_of(levels: Floats) -> Floats:
    """Along the first axis; NaN where there was nothing the year before."""
    return levels[1:] / np.where(levels[:-1] > 0, levels[:-1], np.nan) - 1


def strongest_period(values: Floats) -> int:
    """In whole years, among those that repeat at least five times.

    >>> strongest_period(np.sin(np.arange(100) * 2 * np.pi / 7))
    7
    """
    power = np.abs(np.fft.rfft(values - values.mean()))
    return round(len(values) / (5 + int(power[5:].argmax())))
