"""The one training loop."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from wattcast.errors import InputError

_lock = threading.Lock()
_callers_threads: list[int] = []


@dataclass(frozen=True)
class Training:
    """Settings of AdamW. The rate climbs for a tenth of the steps, then falls to 0."""

    steps: int
    batch: int
    rate: float
    decay: float


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda was asked for, but PyTorch finds no GPU. Use --device cpu or auto.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def build(make: Callable[[], nn.Module], seed: int) -> nn.Module:
    """Initialise a network from a seed, leaving the caller's random numbers as they were."""
    with _lock, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return make()


@contextmanager
def one_thread() -> Iterator[None]:
    """Run this thread's operations on one core; the last to leave restores the caller's setting."""
    with _lock:
        _callers_threads.append(torch.get_num_threads())
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _lock:
            before = _callers_threads.pop()
            if not _callers_threads:
                torch.set_num_threads(before)


def train(network: nn.Module, loss: Callable[[Tensor], Tensor], samples: int, settings: Training, seed: int) -> None:
    """Minimise `loss`, which gets a batch's sample numbers."""
    parameters: list[Tensor] = list(network.parameters())
    means, squares = ([torch.zeros_like(each) for each in parameters] for _ in range(2))
    counts = [torch.zeros((), device=each.device) for each in parameters]
    # The AdamW class would do the same, but it imports PyTorch's compiler, which takes about a second.
    for step, batch in enumerate(_batches(samples, settings, seed).to(parameters[0].device)):
        rate = settings.rate * min((step + 1) / 0.1, (settings.steps - step) / 0.9) / settings.steps
        gradients = torch.autograd.grad(loss(batch), parameters)
        with torch.no_grad():
            adamw(
                parameters,
                list(gradients),
                means,
                squares,
                [],
                counts,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.99,
                lr=rate,
                weight_decay=settings.decay,
                eps=1e-8,
                maximize=False,
            )


def _batches(samples: int, settings: Training, seed: int) -> Tensor:
    generator = torch.Generator().manual_seed(seed)
    drawn = settings.steps * settings.batch
    epochs = [torch.randperm(samples, generator=generator) for _ in range(-(-drawn // samples))]
    return torch.cat(epochs)[:drawn].view(settings.steps, settings.batch)
