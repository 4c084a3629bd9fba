"""From a network's settings and samples to a trained network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from wattcast.data.history import Floats, Ints
from wattcast.models.networks.devices import build, choose_device, one_thread
from wattcast.models.networks.settings import Network
from wattcast.models.networks.stack import Stack
from wattcast.models.networks.training import Curves, train
from wattcast.models.networks.windows import Windows

_STEPS_AT_ONCE = 6144


@dataclass(frozen=True)
class TrainedNetwork:
    stack: Stack
    curves: Curves

    def predict(self, windows: Windows) -> Floats:
        """`[sample, step]`; log-odds, after the logistic loss."""
        with one_thread(), torch.inference_mode():
            parts = _in_parts(np.arange(len(windows)), windows)
            outputs = [self.stack(torch.from_numpy(windows.cut(samples))) for samples in parts]
        return torch.cat(outputs).numpy().astype(float)


def fit_network(network: Network, windows: Windows, targets: Floats, seed: int, device_name: str) -> TrainedNetwork:
    device, known = choose_device(device_name), np.isfinite(targets)
    wanted, mask = (torch.as_tensor(each, dtype=torch.float32).to(device) for each in (np.nan_to_num(targets), known))
    samples = np.flatnonzero(known.any(axis=1))
    learned, held_out = np.split(samples, [len(samples) - int(network.training.validation * len(samples))])
    with one_thread():
        stack = build(lambda: Stack(network, windows.features, targets.shape[1]), seed).to(device)

        def loss(batch: Ints) -> Tensor:
            outputs, rows = stack(torch.from_numpy(windows.cut(batch)).to(device)), torch.from_numpy(batch)
            return _LOSSES[network.training.loss](outputs, wanted[rows], mask[rows])

        def validate() -> float:
            return sum(float(loss(part)) * len(part) for part in _in_parts(held_out, windows)) / len(held_out)

        curves = train(stack, loss, learned, validate if len(held_out) else None, network.training, seed)
    return TrainedNetwork(stack.cpu().eval(), curves)


def _in_parts(samples: Ints, windows: Windows) -> list[Ints]:
    return np.array_split(samples, min(len(samples), 1 + len(samples) * windows.steps // _STEPS_AT_ONCE))


def _squared(outputs: Tensor, wanted: Tensor, mask: Tensor) -> Tensor:
    return functional.mse_loss(outputs * mask, wanted)


def _absolute(outputs: Tensor, wanted: Tensor, mask: Tensor) -> Tensor:
    """A sample's errors move together, so their shared part holds less evidence than their number suggests."""
    errors = (outputs - wanted) * mask
    return functional.smooth_l1_loss(errors, 0.35 * errors.mean(dim=1, keepdim=True).expand_as(errors), beta=0.05)


def _logistic(outputs: Tensor, wanted: Tensor, mask: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(outputs, wanted, mask)


_LOSSES: dict[str, Callable[[Tensor, Tensor, Tensor], Tensor]] = {
    "squared": _squared,
    "absolute": _absolute,
    "logistic": _logistic,
}
