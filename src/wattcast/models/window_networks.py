"""Networks on a lookback window. One step ahead, our default is a pair, of which one starts from a ridge's forecast."""

from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import Floats
from wattcast.models.networks.settings import Network, Training, layers
from wattcast.models.networks.trained import TrainedNetwork
from wattcast.models.networks.windows import Windows
from wattcast.models.ridge import Ridge

MOST_STEPS = 1200


def default_network(own_layers: str, dense: int, training: Training, effort: float = 1) -> Network:
    """A model's own layers between two dense ones, beside a linear path."""
    steps = int(effort * min(training.steps, MOST_STEPS))
    training = replace(training, steps=steps, schedule="triangle", loss="absolute", beta2=0.99)
    return Network(layers(f"dense {dense}, {own_layers}, dense {dense}"), training, "silu", skip=True)


def window_network(own_layers: str, samples: int) -> Network:
    return default_network(own_layers, 32, Training(steps=550 + samples // 8, batch=64, rate=0.02, decay=0.5, clip=1))


@dataclass(frozen=True)
class OverRidge:
    """A network that learns a ridge's errors, in units of `size`, from windows taken less that ridge's forecast."""

    ridge: Ridge
    size: float
    network: TrainedNetwork

    @classmethod
    def fit(
        cls, network: Network, windows: Windows, targets: Floats, seed: int, device: str, ridge: Ridge | None
    ) -> "OverRidge":
        ridge = ridge or Ridge.fit(windows, targets[:, 0])
        bases = ridge.predict(windows)
        errors = targets - bases[:, None]
        size = 2 * float(np.nanstd(errors)) or 1
        # What a line leaves is mostly noise, which a longer training would learn.
        brief = replace(network, training=replace(network.training, steps=1 + network.training.steps // 2))
        return cls(ridge, size, brief.fit(replace(windows, bases=bases), errors / size, seed, device))

    def predict(self, windows: Windows) -> Floats:
        bases = self.ridge.predict(windows)
        return bases[:, None] + self.size * self.network.predict(replace(windows, bases=bases))


@dataclass(frozen=True)
class WindowNetworks:
    """A network alone finds what a line cannot, but is less exact than one and lost at a level that it has not seen."""

    plain: TrainedNetwork
    over_ridge: OverRidge | None

    @classmethod
    def fit(
        cls,
        network: Network,
        windows: Windows,
        targets: Floats,
        seed: int,
        device: str,
        watched: tuple[Windows, Floats] | None = None,
        ridge: Ridge | None = None,
    ) -> "WindowNetworks":
        """`ridge` is that of these windows and targets, where the caller has it already."""
        paired = network.skip and windows.length > 0 and targets.shape[1] == 1
        over_ridge = OverRidge.fit(network, windows, targets, seed ^ 0x5EED, device, ridge) if paired else None
        return cls(network.fit(windows, targets, seed, device, watched), over_ridge)

    def predict(self, windows: Windows) -> Floats:
        return np.mean([part.predict(windows) for part in (self.plain, self.over_ridge) if part], axis=0)
