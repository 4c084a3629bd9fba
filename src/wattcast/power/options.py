"""The keyword options that jobs share: those for reading, and those for networks."""

from collections.abc import Mapping, Sequence
from typing import cast

from wattcast.data.reading import ReadOptions
from wattcast.errors import InputError
from wattcast.models.calibrated import Calibrated
from wattcast.models.networks.tuning import NetworkOptions, SizedNetworkOptions, Tuning
from wattcast.models.registry import PRETRAINED, RECURRENT, model_named
from wattcast.power import notes


class AnyNetworkOptions(SizedNetworkOptions, total=False):
    chronos: str | None


class ModelOptions(ReadOptions, AnyNetworkOptions, total=False):
    pass


class StudyOptions(ReadOptions, NetworkOptions, total=False):
    pass


def network_and_reading(options: Mapping[str, object]) -> tuple[AnyNetworkOptions, ReadOptions]:
    network = {name: value for name, value in options.items() if name in AnyNetworkOptions.__annotations__}
    reading = {name: value for name, value in options.items() if name not in network}
    return cast(AnyNetworkOptions, network), cast(ReadOptions, reading)


def chronos_for(models: Sequence[str], network: AnyNetworkOptions) -> str | None:
    if (source := network.get("chronos")) is not None and not set(models) & set(PRETRAINED):
        raise InputError(f"--chronos cannot apply to {', '.join(models)}. Give --model {' or '.join(PRETRAINED)}.")
    return source


def chosen_model(model: str, weather_error: str | None, network: AnyNetworkOptions) -> tuple[str, Calibrated]:
    """The one model of a live forecast, and its name."""
    name, tuning = model.strip().lower(), Tuning.of(network)
    chosen = model_named(name, notes.weather_errors(weather_error, "all"), tuning, chronos_for([name], network))
    tuning.check([name], RECURRENT)
    return name, chosen
