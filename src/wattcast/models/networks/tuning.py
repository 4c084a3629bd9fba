"""What a user can say about a network: a preset, layers, and training settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from wattcast.errors import InputError
from wattcast.models.networks.presets import PRESETS, Preset
from wattcast.models.networks.settings import WIDEST, Layer, Network, layers

LONGEST_LOOKBACK = 5000

_SCHEDULES = ("constant", "triangle", "tenths")
_RANGES: dict[str, tuple[type, float, float]] = {
    "hidden": (int, 1, WIDEST),
    "lookback": (int, 1, LONGEST_LOOKBACK),
    "epochs": (int, 1, 10_000),
    "batch": (int, 1, 4096),
    "patience": (int, 1, 10_000),
    "rate": (float, 1e-7, 1),
    "decay": (float, 0, 10),
    "clip": (float, 1e-6, 1e6),
    "validation": (float, 0, 0.5),
}


class NetworkOptions(TypedDict, total=False):
    """Options of every command that trains a recurrent model by name. None means not given."""

    preset: str | None
    layers: str | None
    epochs: int | None
    batch: int | None
    rate: float | None
    decay: float | None
    schedule: str | None
    clip: float | None
    validation: float | None
    patience: int | None


class SizedNetworkOptions(NetworkOptions, total=False):
    """A study takes several of each of these two."""

    hidden: int | None
    lookback: int | None


@dataclass(frozen=True)
class Tuning:
    """Changes to a model's own network. `given` has the options' names, and `training` their pairs with values."""

    given: tuple[str, ...] = ()
    preset: Preset | None = None
    layers: tuple[Layer, ...] | None = None
    hidden: int | None = None
    lookback: int | None = None
    training: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def of(cls, options: Mapping[str, object]) -> "Tuning":
        found = {name: options.get(name) for name in SizedNetworkOptions.__annotations__}
        given = {name: checked(name, value) for name, value in found.items() if value is not None}
        names = tuple(given)
        if "patience" in given and not given.setdefault("validation", 0.15):
            raise InputError("--patience stops on the loss in the validation share, so --validation cannot be 0.")
        preset, own, hidden, lookback = (given.pop(name, None) for name in ("preset", "layers", "hidden", "lookback"))
        if hidden and own and not Network(own).hidden:
            raise InputError("--hidden cannot apply: --layers has no recurrent layer. Leave one out.")
        return cls(names, preset, own, hidden, lookback, tuple(given.items()))

    def check(self, models: list[str], recurrent: Mapping[str, object]) -> None:
        """Refuse options that would change none of these models, and a preset for another one."""
        tuned = [name for name in models if name in recurrent]
        if self.given and not tuned:
            choices = self.preset.model if self.preset else ", ".join(recurrent)
            raise InputError(f"--{self.given[0]} cannot apply to {', '.join(models)}. Give --model {choices}.")
        if self.preset and tuned != [self.preset.model]:
            raise InputError(f"That --preset is for --model {self.preset.model} alone, not {', '.join(tuned)}.")
        if self.layers and len(tuned) > 1:
            raise InputError(f"--layers would make {' and '.join(tuned)} the same network. Give one of them.")

    def applied(self, own: Network, *, has_inputs: bool) -> Network:
        network = own if self.preset is None else self.preset.multivariate if has_inputs else self.preset.univariate
        training = replace(network.training, **dict(self.training))
        network = replace(network, layers=self.layers or network.layers, training=training)
        return network.with_hidden(self.hidden) if self.hidden else network


def checked(name: str, value: object) -> Any:
    """An option's value in its own type."""
    text = str(value).strip().lower()
    if name == "layers":
        return layers(text)
    if name in ("preset", "schedule"):
        choices: Mapping[str, object] = PRESETS if name == "preset" else {each: each for each in _SCHEDULES}
        if text not in choices:
            raise InputError(f"--{name} {value!r} is not known. Choose from {', '.join(choices)}.")
        return choices[text]
    kind, least, most = _RANGES[name]
    try:
        if least <= kind(text) <= most:
            return kind(text)
    except ValueError:
        pass
    wanted = "a whole number" if kind is int else "a number"
    raise InputError(f"--{name} {value} is out of range. Give {wanted} from {least:g} to {most:g}.")
