"""A network as settings: its layers, and how it is trained. Nothing here needs PyTorch."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from wattcast.data.history import Floats
from wattcast.errors import InputError
from wattcast.models.networks.trained import TrainedNetwork
from wattcast.models.networks.windows import Windows

RECURRENT = ("lstm", "bilstm", "gru", "elman", "linear-elman")
CONVOLUTIONS = ("conv", "normconv")
WIDEST = 1024

_MOST_LAYERS, _LONGEST_KERNEL = 32, 128
_LAYER = re.compile(
    rf"(?P<kind>{'|'.join((*RECURRENT, 'dense'))})[ :]*(?P<size>\d+)"
    rf"|(?P<convolution>{'|'.join(CONVOLUTIONS)})[ :]*(?P<filters>\d+) *[x×] *(?P<kernel>\d+)"
    r"|dropout[ :]*(?P<share>0|0?\.\d+)"
)


@dataclass(frozen=True)
class Layer:
    """`size` is units or filters. `normconv` has batch normalisation before its activation."""

    kind: str
    size: int = 0
    kernel: int = 0
    share: float = 0

    def __str__(self) -> str:
        return f"{self.kind} {self.size or self.share}" + (f"x{self.kernel}" if self.kernel else "")


def layers(text: str) -> tuple[Layer, ...]:
    """
    >>> [str(layer) for layer in layers("conv 96x11, dropout .2, BiLSTM 100")]
    ['conv 96x11', 'dropout 0.2', 'bilstm 100']
    """
    found = tuple(map(_layer, text.lower().split(",")))
    if len(found) > _MOST_LAYERS:
        raise InputError(f"--layers has {len(found)} layers. Give at most {_MOST_LAYERS}.")
    return found


def _layer(text: str) -> Layer:
    if not (match := _LAYER.fullmatch(text.strip())):
        raise InputError(
            f"--layers: {text.strip()!r} is not a layer. Give a kind and a size, with commas between layers: "
            f"{', '.join(f'{kind} N' for kind in (*RECURRENT, 'dense'))}, conv FILTERSxKERNEL, "
            "normconv FILTERSxKERNEL or dropout SHARE."
        )
    if match["share"]:
        return Layer("dropout", share=float(match["share"]))
    size, kernel = float(match["size"] or match["filters"]), float(match["kernel"] or 1)
    if not (1 <= size <= WIDEST and 1 <= kernel <= _LONGEST_KERNEL):
        raise InputError(
            f"--layers: {text.strip()!r} is out of range. Sizes go from 1 to {WIDEST:,}, kernels to {_LONGEST_KERNEL}."
        )
    return Layer(match["kind"] or match["convolution"], int(size), int(match["kernel"] or 0))


@dataclass(frozen=True)
class Training:
    """Settings of Adam. It runs for `epochs`, or without those for `steps` batches.

    The `triangle` schedule climbs to the rate in a tenth of the time, then falls to 0; `tenths` divides the rate by
    10 every 10 epochs. `decay` is decoupled, as in AdamW, unless `l2` puts it in the gradient.
    The last `validation` share of the samples is held out. With `patience`, training ends after so many epochs without
    a better loss there, and the best weights are kept.
    """

    epochs: int | None = None
    steps: int = 1000
    batch: int = 32
    rate: float = 1e-3
    schedule: Literal["constant", "triangle", "tenths"] = "constant"
    loss: Literal["squared", "absolute", "logistic"] = "squared"
    decay: float = 0
    l2: bool = False
    beta2: float = 0.999
    epsilon: float = 1e-8
    clip: float | None = None
    validation: float = 0
    patience: int | None = None


@dataclass(frozen=True)
class Network:
    """One dense output follows the layers, unless the last is a recurrent layer of one unit.

    `skip` adds a linear path from each step's inputs to its output, which carries on beyond the range trained on.
    `glorot` starts the weights as Keras and MATLAB do.
    """

    layers: tuple[Layer, ...]
    training: Training = Training()
    activation: Literal["relu", "silu"] = "relu"
    skip: bool = False
    glorot: bool = False

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(layer.size for layer in self.layers if layer.kind in RECURRENT)

    def with_hidden(self, *sizes: int) -> "Network":
        """The recurrent layers resized: one size for each, or one for all."""
        each = iter(sizes * len(self.hidden) if len(sizes) == 1 else sizes)
        resized = (replace(layer, size=next(each)) if layer.kind in RECURRENT else layer for layer in self.layers)
        return replace(self, layers=tuple(resized))

    def fit(
        self,
        windows: Windows,
        targets: Floats,
        seed: int = 0,
        device: str = "cpu",
        watched: tuple[Windows, Floats] | None = None,
    ) -> TrainedNetwork:
        """Learn `[sample, step]` targets for each window's last steps; NaN is not learned. Samples are in time order.

        The loss on `watched` windows and targets goes into the learning curves, and changes nothing.

        >>> import numpy as np
        >>> wave = np.sin(np.arange(200) / 2)
        >>> network = Network(layers("gru 8"), Training(steps=200, rate=0.02))
        >>> trained = network.fit(Windows.before(wave, 6), wave[6:, None])
        >>> bool(np.abs(trained.predict(Windows.before(wave, 6))[:, 0] - wave[6:]).max() < 0.1)
        True
        """
        from wattcast.models.networks.fitting import fit_network

        return fit_network(self, windows, targets, seed, device, watched)
