"""The keyword options that jobs share: those for reading, and those for networks."""

from collections.abc import Mapping
from typing import cast

from wattcast.data.reading import ReadOptions
from wattcast.models.networks.tuning import NetworkOptions, SizedNetworkOptions


class ModelOptions(ReadOptions, SizedNetworkOptions, total=False):
    pass


class StudyOptions(ReadOptions, NetworkOptions, total=False):
    pass


def network_and_reading(options: Mapping[str, object]) -> tuple[SizedNetworkOptions, ReadOptions]:
    network = {name: value for name, value in options.items() if name in SizedNetworkOptions.__annotations__}
    reading = {name: value for name, value in options.items() if name not in network}
    return cast(SizedNetworkOptions, network), cast(ReadOptions, reading)
