"""Forecasts for utilities and energy desks, from the files you already have, proven by backtest."""

from importlib import import_module
from typing import TYPE_CHECKING

from wattcast.errors import InputError

if TYPE_CHECKING:
    from wattcast import climate, weather
    from wattcast.markets.direction import direction
    from wattcast.power.backtest import backtest
    from wattcast.power.demo import demo
    from wattcast.power.forecast import forecast
    from wattcast.power.inspect import inspect
    from wattcast.power.monitor import monitor
    from wattcast.power.outlook import outlook
    from wattcast.power.study import study
    from wattcast.power.train import train
    from wattcast.store.model_file import load
    from wattcast.web import serve

    __version__: str

__all__ = [
    "InputError",
    "backtest",
    "climate",
    "demo",
    "direction",
    "forecast",
    "inspect",
    "load",
    "monitor",
    "outlook",
    "serve",
    "study",
    "train",
    "weather",
]

_HOMES = {
    "backtest": "power.backtest",
    "demo": "power.demo",
    "direction": "markets.direction",
    "forecast": "power.forecast",
    "inspect": "power.inspect",
    "load": "store.model_file",
    "monitor": "power.monitor",
    "outlook": "power.outlook",
    "serve": "web",
    "train": "power.train",
    "study": "power.study",
}


def __getattr__(name: str) -> object:
    """Jobs are imported on first use, so that the command line starts without their libraries."""
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name in ("climate", "weather"):
        return import_module(f"wattcast.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'wattcast' has no attribute {name!r}")
    return getattr(import_module(f"wattcast.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
