"""A network's layers as PyTorch modules. Sequences are `[step, sample, feature]`."""

import torch
from torch import Tensor, nn

from wattcast.models.networks.settings import CONVOLUTIONS, RECURRENT, Layer, Network

_ACTIVATIONS = {"relu": nn.ReLU, "silu": nn.SiLU}
_CELLS = {"lstm": nn.LSTM, "gru": nn.GRU, "elman": nn.RNN}


class Stack(nn.Module):
    """Gives `[sample, step]` for the last `outputs` steps. Layers after the last that mixes steps see only those."""

    def __init__(self, network: Network, features: int, outputs: int) -> None:
        super().__init__()
        modules, width = [], features
        for layer in network.layers:
            modules.append(_module(layer, width, _ACTIVATIONS[network.activation]()))
            width = (layer.size or width) * (2 if layer.kind == "bilstm" else 1)
        mixing = [place for place, layer in enumerate(network.layers) if layer.kind in (*RECURRENT, *CONVOLUTIONS)]
        split = max(mixing, default=-1) + 1
        self.outputs = outputs
        self.sums_up_both_ways = outputs == 1 and network.layers[split - 1].kind == "bilstm"
        self.across, self.head = nn.Sequential(*modules[:split]), nn.Sequential(*modules[split:])
        self.last = nn.Identity() if width == 1 and network.layers[-1].kind in RECURRENT else nn.Linear(width, 1)
        self.skip = nn.Linear(features, 1, bias=False) if network.skip else None
        if network.glorot:
            self.apply(_start_as_keras)
        if self.skip is not None:
            nn.init.zeros_(self.skip.weight)
            if isinstance(self.last, nn.Linear):
                nn.init.normal_(self.last.weight, std=0.01)

    def forward(self, inputs: Tensor) -> Tensor:
        states = self.across(inputs)
        ends = states[-self.outputs :]
        if self.sums_up_both_ways:  # the backward pass has read the whole window only at its first step
            ends = torch.cat([ends.chunk(2, -1)[0], states[:1].chunk(2, -1)[1]], -1)
        outputs: Tensor = self.last(self.head(ends))
        if self.skip is not None:
            outputs = outputs + self.skip(inputs[-self.outputs :])
        return outputs[..., 0].T


def _module(layer: Layer, width: int, activation: nn.Module) -> nn.Module:
    match layer.kind:
        case "dense":
            return nn.Sequential(nn.Linear(width, layer.size), activation)
        case "dropout":
            return _Dropout(layer.share)
        case "conv" | "normconv":
            return nn.Sequential(_Convolution(layer, width), activation)
        case "linear-elman":
            return _LinearElman(width, layer.size)
        case "bilstm":
            return _States(nn.LSTM(width, layer.size, bidirectional=True))
        case cell:
            return _States(_CELLS[cell](width, layer.size))


class _States(nn.Module):
    def __init__(self, cell: nn.Module) -> None:
        super().__init__()
        self.cell = cell

    def forward(self, inputs: Tensor) -> Tensor:
        states: Tensor = self.cell(inputs)[0]
        return states


class _LinearElman(nn.Module):
    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.feed, self.context = nn.Linear(width, size), nn.Linear(size, size, bias=False)

    def forward(self, inputs: Tensor) -> Tensor:
        states = list(self.feed(inputs))
        for step in range(1, len(states)):
            states[step] = states[step] + self.context(states[step - 1])
        return torch.stack(states)


class _Convolution(nn.Module):
    """Centred, and padded with zeros to keep the length."""

    def __init__(self, layer: Layer, width: int) -> None:
        super().__init__()
        self.filters = nn.Conv1d(width, layer.size, layer.kernel, padding=layer.kernel // 2)
        self.normalise = nn.BatchNorm1d(layer.size) if layer.kind == "normconv" else nn.Identity()

    def forward(self, inputs: Tensor) -> Tensor:
        filtered = self.filters(inputs.permute(1, 2, 0))[..., -len(inputs) :]
        normalised: Tensor = self.normalise(filtered)
        return normalised.permute(2, 0, 1).contiguous()


class _Dropout(nn.Module):
    """PyTorch's own draws from the global generator, which networks training side by side would share."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.keep = 1 - share
        self.generator = torch.Generator().manual_seed(int(torch.randint(2**31, ())))

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return inputs
        kept = torch.rand(inputs.shape, generator=self.generator) < self.keep
        return inputs * (kept / self.keep).to(inputs.device)


def _start_as_keras(module: nn.Module) -> None:
    """Glorot's uniform weights, orthogonal recurrent ones, and one bias: 1 for an LSTM's forget gate, else 0."""
    if not isinstance(module, nn.Linear | nn.Conv1d | nn.RNNBase):
        return
    for name, values in module.named_parameters(recurse=False):
        if name.startswith("weight_hh"):
            nn.init.orthogonal_(values)
        elif name.startswith("weight"):
            nn.init.xavier_uniform_(values)
        else:
            nn.init.zeros_(values)
            if isinstance(module, nn.LSTM) and name.startswith("bias_ih"):
                nn.init.ones_(values[module.hidden_size : 2 * module.hidden_size])
            values.requires_grad = isinstance(module, nn.GRU) or not name.startswith("bias_hh")
