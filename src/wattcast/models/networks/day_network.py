"""A BiLSTM that runs across the slots of the day being forecast."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from wattcast.data.history import Bools, Floats
from wattcast.models.networks.training import Training, build, choose_device, one_thread, train


class DayNetwork(nn.Module):
    """Maps `[slot, day, feature]` to `[slot, day]`. The linear skip path carries on beyond the range trained on."""

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.embed = nn.Linear(features, 48)
        self.across = nn.LSTM(48, width, bidirectional=True)
        self.head = nn.Sequential(nn.Linear(2 * width, 48), nn.SiLU(), last := nn.Linear(48, 1))
        self.skip = nn.Linear(features, 1, bias=False)
        nn.init.zeros_(self.skip.weight)
        nn.init.normal_(last.weight, std=0.01)

    def forward(self, inputs: Tensor) -> Tensor:
        states, _ = self.across(functional.silu(self.embed(inputs)))
        outputs: Tensor = self.head(states) + self.skip(inputs)
        return outputs.squeeze(-1)


def fit_network(
    inputs: Floats, targets: Floats, cells: Bools, width: int, settings: Training, seed: int, device_name: str
) -> nn.Module:
    """Arrays are `[day, slot, ...]`; only `cells` are learned."""
    device = choose_device(device_name)
    days = torch.as_tensor(np.flatnonzero(cells.any(axis=1)), device=device)
    x, y, mask = (
        torch.as_tensor(array, dtype=torch.float32, device=device)
        for array in (inputs, np.where(cells, targets, 0), cells)
    )
    with one_thread():
        network = build(lambda: DayNetwork(inputs.shape[-1], width), seed).to(device)

        def loss(batch: Tensor) -> Tensor:
            chosen = days[batch]
            errors = (network(x[chosen].transpose(0, 1).contiguous()) - y[chosen].T) * mask[chosen].T
            # A day's errors move together, so their shared part holds less evidence than their number suggests.
            return functional.smooth_l1_loss(errors, 0.35 * errors.mean(dim=0).expand_as(errors), beta=0.05)

        train(network, loss, len(days), settings, seed)
    return network.cpu().eval()


def run_network(network: nn.Module, inputs: Floats) -> Floats:
    with one_thread(), torch.inference_mode():
        outputs = [network(part.transpose(0, 1)).T for part in torch.split(torch.from_numpy(inputs), 256)]
    return torch.cat(outputs).numpy().astype(float)
