"""A trained network as plain arrays. PyTorch is imported when it first predicts."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from wattcast.data.history import Floats
from wattcast.models.networks.windows import Windows

if TYPE_CHECKING:
    from wattcast.models.networks.settings import Network
    from wattcast.models.networks.stack import Stack


@dataclass(frozen=True)
class Curves:
    """The mean loss in each epoch. The last two are empty where no samples were held out, or watched."""

    training: list[float]
    validation: list[float]
    watched: list[float]


@dataclass(frozen=True)
class TrainedNetwork:
    network: "Network"
    features: int
    outputs: int
    weights: dict[str, Floats]
    curves: Curves

    @cached_property
    def stack(self) -> "Stack":
        from wattcast.models.networks.fitting import restored

        return restored(self)

    def predict(self, windows: Windows) -> Floats:
        """`[sample, step]`; log-odds, after the logistic loss."""
        from wattcast.models.networks.fitting import run

        return run(self.stack, windows)
