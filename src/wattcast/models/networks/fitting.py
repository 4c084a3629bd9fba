"""From a network's settings and samples to a trained network, and from that to its outputs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from wattcast.data.history import Floats, Ints
from wattcast.models.networks.devices import build, choose_device, one_thread
from wattcast.models.networks.settings import Network
from wattcast.models.networks.stack import Stack
from wattcast.models.networks.trained import TrainedNetwork
from wattcast.models.networks.training import train
from wattcast.models.networks.windows import Windows

_STEPS_AT_ONCE = 6144


def fit_network(
    network: Network,
    windows: Windows,
    targets: Floats,
    seed: int,
    device_name: str,
    watched: tuple[Windows, Floats] | None,
) -> TrainedNetwork:
    device, samples = choose_device(device_name), _known(targets)
    learned, held_out = np.split(samples, [len(samples) - int(network.training.validation * len(samples))])
    with one_thread():
        stack = build(lambda: Stack(network, windows.features, targets.shape[1]), seed).to(device)

        def loss(source: Windows, outcomes: Floats, batch: Ints) -> Tensor:
            wanted = outcomes[batch].astype(np.float32)
            known = np.isfinite(wanted)
            arrays = source.cut(batch), np.where(known, wanted, 0), known.astype(np.float32)
            inputs, *rest = (torch.from_numpy(array).to(device) for array in arrays)
            return _LOSSES[network.training.loss](stack(inputs), *rest)

        def mean_loss(source: Windows, outcomes: Floats, rows: Ints) -> float:
            return sum(float(loss(source, outcomes, part)) * len(part) for part in _in_parts(rows, source)) / len(rows)

        validate = partial(mean_loss, windows, targets, held_out) if len(held_out) else None
        watch = partial(mean_loss, *watched, _known(watched[1])) if watched else None
        curves = train(stack, partial(loss, windows, targets), learned, network.training, seed, validate, watch)
    weights = {name: values.cpu().numpy() for name, values in stack.state_dict().items()}
    return TrainedNetwork(network, windows.features, targets.shape[1], weights, curves)


def restored(trained: TrainedNetwork) -> Stack:
    """On the CPU, wherever it was trained."""
    stack = build(lambda: Stack(replace(trained.network, glorot=False), trained.features, trained.outputs), 0)
    stack.load_state_dict({name: torch.from_numpy(values) for name, values in trained.weights.items()})
    return stack.eval()


def run(stack: Stack, windows: Windows) -> Floats:
    with one_thread(), torch.inference_mode():
        outputs = [stack(torch.from_numpy(windows.cut(part))) for part in _in_parts(np.arange(len(windows)), windows)]
    return torch.cat(outputs).numpy().astype(float)


def _known(targets: Floats) -> Ints:
    return np.flatnonzero(np.isfinite(targets).any(axis=1))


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
