"""Whether the newest days of a forecast's record are worse than luck explains.

A day is one observation, however many values it has, and each test allows for one day resembling the next.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtr

from wattcast.data.history import Floats

RECENT, EARLIER = 7, 84
# The chance below which a stretch of so many days is not put down to luck. The longer ones catch slow changes.
LEVELS = {RECENT: 0.004, 14: 0.001, 28: 0.0005}
DAYS_USED = max(LEVELS) + EARLIER
NOMINAL_COVERAGE = 80

_LEAST_RISE = 1.4
_LEAST_VARIATION = 0.15  # of the error's root: a few calm weeks do not show how much days can differ
_LEAST_BIAS = 0.5
_WORSE_DAYS, _ONE_SIDED_DAYS = 0.7, 0.75
_MOST_COVERAGE = 60
# Hard seasons raise the error and the interval alike, so a rise that the interval foresaw needs far more proof.
_FORESEEN = 0.002
_PERSISTENCE = (0.3, 0.8)

Kind = Literal["error", "bias", "coverage"]


@dataclass(frozen=True)
class Days:
    """Each day's mean absolute error, mean error, percentage inside q10 to q90, mean width of that, and count."""

    mae: Floats
    bias: Floats
    coverage: Floats
    width: Floats
    count: Floats


@dataclass(frozen=True)
class Finding:
    """`value` is the mean over the last `days`, and `usual` what it is held against."""

    kind: Kind
    days: int
    value: float
    usual: float


def findings(days: Days, negligible: float = 0, series: int = 1) -> list[Finding]:
    """For each kind of fault, the shortest stretch that shows it. `series` share the chance of a false alarm."""
    found: dict[Kind, Finding] = {}
    for length, level in LEVELS.items():
        if length > len(days.mae) or days.mae[-length:].mean() <= negligible:
            continue
        recent, earlier = slice(-length, None), slice(-length - EARLIER, -length)
        for test in (_error, _bias, _coverage):
            chance, finding = test(days, recent, earlier)
            if chance < level / series:
                found.setdefault(finding.kind, finding)
    return list(found.values())


def _error(days: Days, recent: slice, earlier: slice) -> tuple[float, Finding]:
    now, before = days.mae[recent], days.mae[earlier]
    finding = Finding("error", len(now), now.mean(), before.mean() if len(before) else math.nan)
    if len(before) < RECENT or min(finding.value, now[-RECENT:].mean()) < _LEAST_RISE * finding.usual:
        return 1, finding
    if np.mean(now > np.median(before)) < _WORSE_DAYS:  # a storm or a holiday is no drift
        return 1, finding

    def chance(errors: Floats) -> float:
        roots = np.sqrt(errors)  # which tames the odd very bad day
        usual = roots[earlier]
        spread = max(usual.std(ddof=1), _LEAST_VARIATION * usual.mean())
        return _chance(roots[recent].mean() - usual.mean(), spread, usual, len(now), len(usual))

    unforeseen = chance(days.mae / days.width) if (days.width > 0).all() else 1
    return min(unforeseen, chance(days.mae) / _FORESEEN), finding


def _bias(days: Days, recent: slice, earlier: slice) -> tuple[float, Finding]:
    now = days.bias[recent]
    finding = Finding("bias", len(now), now.mean(), 0)
    one_sided = np.mean(np.sign(now) == np.sign(finding.value))
    size = min(abs(finding.value), np.sign(finding.value) * now[-RECENT:].mean())
    if one_sided < _ONE_SIDED_DAYS or size < _LEAST_BIAS * days.mae[recent].mean():
        return 1, finding
    usual = _usual(days.bias, recent, earlier)
    return 2 * _chance(abs(finding.value), usual.std(ddof=1), usual, len(now)), finding


def _coverage(days: Days, recent: slice, earlier: slice) -> tuple[float, Finding]:
    now = days.coverage[recent]
    finding = Finding("coverage", len(now), now.mean(), NOMINAL_COVERAGE)
    if not max(finding.value, now[-RECENT:].mean()) < _MOST_COVERAGE:
        return 1, finding
    usual = _usual(days.coverage, recent, earlier)
    # A day varies at least as seven independent values would, however steady the earlier days happened to be.
    least = math.sqrt(NOMINAL_COVERAGE * (100 - NOMINAL_COVERAGE) / min(days.count[recent].mean(), 7))
    return _chance(NOMINAL_COVERAGE - finding.value, max(usual.std(ddof=1), least), usual, len(now)), finding


def _usual(values: Floats, recent: slice, earlier: slice) -> Floats:
    """The days that show how much days vary: the earlier ones, or in a young record the recent ones."""
    return values[earlier] if len(values[earlier]) >= RECENT else values[recent]


def _chance(excess: float, spread: float, usual: Floats, *lengths: int) -> float:
    """Of so large an excess in a mean of so many days, or between two such means, by Student's t."""
    if spread == 0:
        return float(excess <= 0)
    centred = usual - usual.mean()
    persistence = np.clip(centred[1:] @ centred[:-1] / (centred @ centred or 1), *_PERSISTENCE)
    variance = sum(_variance_of_mean(length, persistence) for length in lengths)
    return float(stdtr(len(usual) - 1, -excess / (spread * math.sqrt(variance))))


def _variance_of_mean(length: int, persistence: float) -> float:
    """Of a first-order autoregression with unit variance.

    >>> _variance_of_mean(4, 0.0), _variance_of_mean(4, 1.0)
    (0.25, 1.0)
    """
    lags = np.arange(1, length)
    return float(1 + 2 * np.sum((1 - lags / length) * persistence**lags)) / length
