"""Thitiwatthanakan et al. 2025: a Fourier series, plus an Ornstein-Uhlenbeck process or an Elman network."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast
from wattcast.models.networks.settings import Network, Training, layers
from wattcast.models.networks.windows import Windows
from wattcast.models.temperature.memory import Memory
from wattcast.models.temperature.normals import Estimate, Fourier, is_leap_day
from wattcast.models.temperature.process import Process
from wattcast.models.temperature.seasons import known

# The paper does not say how its network was trained.
_ELMAN = Network(layers("linear-elman 73"), Training(steps=150, batch=2048, schedule="triangle"))
_SLOPES = (1e-6, 0.999)


@dataclass(frozen=True)
class OrnsteinUhlenbeck:
    name = "ou"
    needs = 365

    def fit(self, origins: Origins, compute: Compute) -> Process:
        normal, before, after = _pairs(origins)
        slope = float(np.clip(np.cov(before, after)[0, 1] / (before.var(ddof=1) + 1e-12), *_SLOPES))
        intercept = float(np.mean(after - slope * before))
        shock, slope_error, intercept_error = _errors(before, after, slope, intercept)
        alpha = -np.log(slope)
        sigma = shock * np.sqrt(2 * alpha / (1 - slope**2))
        # By the delta method; the slope and the residual variance are independent.
        through_slope = (slope / (1 - slope**2) - 1 / (2 * alpha * slope)) * slope_error
        estimates = (
            normal.level,
            Estimate("alpha", "Speed of reversion, a day", alpha, slope_error / slope),
            Estimate("beta", "Level reverted to", intercept / (1 - slope), intercept_error / (1 - slope)),
            Estimate("sigma", "Volatility", sigma, sigma * np.sqrt(through_slope**2 + 0.5 / len(before))),
        )
        return Process(Forecast.blank(origins), normal, Memory.of_one_day(slope, intercept, shock), estimates)


@dataclass(frozen=True)
class Elman:
    """With one lag and linear activations the network is a straight line, which two of its answers give."""

    name = "elman"
    needs = 365

    def fit(self, origins: Origins, compute: Compute) -> Process:
        normal, before, after = _pairs(origins)
        scale = before.std() + 1e-9
        windows, targets = Windows.whole(before[:, None, None] / scale), after[:, None] / scale
        network = _ELMAN.fit(windows, targets, compute.seed, compute.device)
        at_zero, at_one = network.predict(Windows.whole(np.arange(2.0)[:, None, None]))[:, 0]
        slope, intercept = float(np.clip(at_one - at_zero, *_SLOPES)), float(at_zero * scale)
        shock, slope_error, intercept_error = _errors(before, after, slope, intercept)
        estimates = (
            normal.level,
            Estimate("slope", "The network's weight on yesterday's anomaly", slope, slope_error),
            Estimate("intercept", "Its answer to no anomaly", intercept, intercept_error),
        )
        return Process(Forecast.blank(origins), normal, Memory.of_one_day(slope, intercept, shock), estimates)


def _pairs(origins: Origins) -> tuple[Fourier, Floats, Floats]:
    """The series, and the anomalies of consecutive days. The paper interpolates gaps, which inflates memory."""
    days, readings = known(origins)
    kept = ~is_leap_day(days)
    normal = Fourier.fit(days[kept], readings[kept])
    anomalies = readings[kept] - normal.at(days[kept])
    both = np.isfinite(anomalies[:-1] + anomalies[1:])
    return normal, anomalies[:-1][both], anomalies[1:][both]


def _errors(before: Floats, after: Floats, slope: float, intercept: float) -> tuple[float, float, float]:
    """The root mean squared residual of a line, and the standard errors of its slope and intercept."""
    shock = float(np.sqrt(np.mean((after - intercept - slope * before) ** 2) + 1e-18))
    return shock, shock / np.sqrt(len(before) * before.var() + 1e-12), shock / np.sqrt(len(before))
