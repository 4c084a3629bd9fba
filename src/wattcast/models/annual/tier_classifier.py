"""A support-vector machine and a random forest that tell the tier of a year's emissions from its fuels' growth.

Tiers are ordered, so each answers two questions: above low? above medium? Both are held to the physics: more fossil
fuel or electricity never lowers the answer, and more biofuel never raises it. Their log-odds are averaged, so beyond
the history, where a forest stands still, the machine's margin carries the answer on.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wattcast.data.history import Bools, Floats, Ints

# The features: growth of the fossil fuels weighted by their emissions, of electricity, and of biofuels.
_DIRECTIONS = np.array([1, 1, -1])
_WORTH_OF_A_HINT, _FEWEST_VALUES = 0.1, 10
_TREES = 24
_COST = 10
_ODDS_AT_MARGIN = 3
_SUREST_FOREST = 0.02


@dataclass(frozen=True)
class _Question:
    weights: Floats
    intercept: float
    forest: Any

    @classmethod
    def fit(cls, features: Floats, answers: Bools, seed: int) -> "_Question":
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(
            _TREES, max_features=None, monotonic_cst=[1] * features.shape[1], random_state=seed
        )
        return cls(*_rising_margin(features, answers), forest.fit(features, answers))

    def chance(self, features: Floats) -> Floats:
        voted = self.forest.predict_proba(features)[:, 1].clip(_SUREST_FOREST, 1 - _SUREST_FOREST)
        odds = (_ODDS_AT_MARGIN * (features @ self.weights + self.intercept) + np.log(voted / (1 - voted))) / 2
        return (1 + np.tanh(odds / 2)) / 2


@dataclass(frozen=True)
class TierClassifier:
    scaling: "_Scaling"
    questions: tuple[_Question, ...]

    @classmethod
    def fit(cls, features: Floats, tiers: Ints, seed: int) -> "TierClassifier":
        scaling = _Scaling.fit(features)
        return cls(scaling, tuple(_Question.fit(scaling(features), tiers > tier, seed) for tier in (0, 1)))

    def probabilities(self, features: Floats) -> Floats:
        """`[..., feature]` to `[..., tier]`."""
        flat = self.scaling(features.reshape(-1, features.shape[-1]))
        above_medium, above_low = np.sort([question.chance(flat) for question in self.questions], axis=0)
        chances = np.column_stack([1 - above_low, above_low - above_medium, above_medium])
        return chances.reshape(*features.shape[:-1], -1)


@dataclass(frozen=True)
class _Scaling:
    """Turns features so that all raise the tier. Electricity and biofuels emit nothing themselves: they only hint, so
    they count less, to two deviations at most, and not at all where they are missing."""

    centre: Floats
    factor: Floats

    @classmethod
    def fit(cls, features: Floats) -> "_Scaling":
        columns = [column[np.isfinite(column)] for column in features.T]
        centre, deviation = np.transpose(
            [(np.median(each), each.std()) if len(each) >= _FEWEST_VALUES else (0, 0) for each in columns]
        )
        return cls(centre, _DIRECTIONS / np.where(deviation > 0, deviation, np.inf))

    def __call__(self, features: Floats) -> Floats:
        scaled = np.nan_to_num((features - self.centre) * self.factor)
        scaled[:, 1:] = _WORTH_OF_A_HINT * scaled[:, 1:].clip(-2, 2)
        return scaled


def _rising_margin(features: Floats, answers: Bools) -> tuple[Floats, float]:
    """A linear machine's weights and intercept, fitted again without any feature that points the wrong way."""
    from sklearn.svm import SVC

    weights, kept = np.zeros(features.shape[1]), np.ones(features.shape[1], bool)
    while kept.any():
        machine = SVC(C=_COST, kernel="linear").fit(features[:, kept], answers)
        if machine.coef_.min() >= 0:
            weights[kept] = machine.coef_[0]
            return weights, float(machine.intercept_[0])
        kept[kept] = machine.coef_[0] >= 0
    return weights, 0
