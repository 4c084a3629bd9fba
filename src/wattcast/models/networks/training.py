"""The one training loop."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from wattcast.data.history import Ints
from wattcast.errors import InputError
from wattcast.models.networks.settings import Training
from wattcast.models.networks.trained import Curves

_SECONDS_BETWEEN_REPORTS = 15

_log = logging.getLogger(__name__)


def train(
    network: nn.Module,
    loss: Callable[[Ints], Tensor],
    samples: Ints,
    settings: Training,
    seed: int,
    validate: Callable[[], float] | None,
    watch: Callable[[], float] | None,
) -> Curves:
    """Minimise `loss`, which gets a batch of the samples."""
    per_epoch = math.ceil(len(samples) / settings.batch)
    total = settings.epochs * per_epoch if settings.epochs else settings.steps
    batches, optimiser = _batches(samples, settings.batch, seed), _Adam(network, settings)
    curves, best, reported = Curves([], [], []), None, time.monotonic()
    for epoch, first in enumerate(range(0, total, per_epoch)):
        network.train()
        losses = [
            optimiser.step(loss(batch), settings.rate * _share_of_rate(settings, step, total, epoch))
            for step, batch in enumerate(islice(batches, min(per_epoch, total - first)), first)
        ]
        curves.training.append(float(torch.stack(losses).mean()))
        if not math.isfinite(curves.training[-1]):
            raise InputError(f"The network's training diverged in epoch {epoch + 1}. Give a lower --rate.")
        network.eval()
        with torch.no_grad():
            curves.validation.extend([validate()] if validate else [])
            curves.watched.extend([watch()] if watch else [])
        if validate and settings.patience:
            since_best = epoch - int(np.argmin(curves.validation))
            best = best if since_best else deepcopy(network.state_dict())
            if since_best >= settings.patience:
                break
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            _log.info("Epoch %d of %d, loss %.3g", epoch + 1, math.ceil(total / per_epoch), curves.training[-1])
            reported = time.monotonic()
    if best:
        network.load_state_dict(best)
    return curves


def _share_of_rate(settings: Training, step: int, total: int, epoch: int) -> float:
    if settings.schedule == "triangle":
        return min((step + 1) / 0.1, (total - step) / 0.9) / total
    return 0.1 ** (epoch // 10) if settings.schedule == "tenths" else 1


def _batches(samples: Ints, size: int, seed: int) -> Iterator[Ints]:
    """Shuffled afresh each time they run out. A short last batch is filled from the next shuffle."""
    generator, waiting = torch.Generator().manual_seed(seed), samples[:0]
    while True:
        while len(waiting) < size:
            waiting = np.append(waiting, samples[torch.randperm(len(samples), generator=generator).numpy()])
        yield waiting[:size]
        waiting = waiting[size:]


class _Adam:
    """PyTorch's class would do the same, but it imports the compiler, which takes about a second."""

    def __init__(self, network: nn.Module, settings: Training) -> None:
        self.settings = settings
        self.parameters: list[Tensor] = [each for each in network.parameters() if each.requires_grad]
        self.means, self.squares = ([torch.zeros_like(each) for each in self.parameters] for _ in range(2))
        self.counts = [torch.zeros((), device=each.device) for each in self.parameters]

    def step(self, loss: Tensor, rate: float) -> Tensor:
        settings = self.settings
        gradients = list(torch.autograd.grad(loss, self.parameters, materialize_grads=True))
        with torch.no_grad():
            if settings.clip:
                scale = (settings.clip / nn.utils.get_total_norm(gradients)).clamp(max=1)
                gradients = [gradient * scale for gradient in gradients]
            adam(
                self.parameters,
                gradients,
                self.means,
                self.squares,
                [],
                self.counts,
                fused=True,
                decoupled_weight_decay=not settings.l2,
                amsgrad=False,
                beta1=0.9,
                beta2=settings.beta2,
                lr=rate,
                weight_decay=settings.decay,
                eps=settings.epsilon,
                maximize=False,
            )
        return loss.detach()
