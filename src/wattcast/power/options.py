"""The keyword options that jobs share: those for reading, and those for networks."""

from collections.abc import Mapping
from typing import cast

from wattcast.data.reading import ReadOptions
from wattcast.models.calibrated import Calibrated
from wattcast.models.networks.tuning import NetworkOptions, SizedNetworkOptions, Tuning
from wattcast.models.registry import RECURRENT, model_named
from wattcast.power import notes


class ModelOptions(ReadOptions, SizedNetworkOptions, total=False):
    pass


class StudyOptions(ReadOptions, NetworkOptions, total=False):
    pass


def network_and_reading(options: Mapping[str, object]) -> tuple[SizedNetworkOptions, ReadOptions]:
    network = {name: value for name, value in options.items() if name in SizedNetworkOptions.__annotations__}
    reading = {name: value for name, value in options.items() if name not in network}
    return cast(SizedNetworkOptions, network), cast(ReadOptions, reading)


def chosen_model(model: str, weather_error: str | None, network: SizedNetworkOptions) -> tuple[str, Calibrated]:
    """The one model of a live forecast, and its name."""
    name, tuning = model.strip().lower(), Tuning.of(network)
    chosen = model_named(name, notes.weather_errors(weather_error, "all"), tuning)
    tuning.check([name], RECURRENT)
    return name, chosen
