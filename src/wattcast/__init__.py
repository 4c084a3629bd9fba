"""Electricity load forecasts from the files you already have, proven by backtest."""

from importlib import import_module
from typing import TYPE_CHECKING

from wattcast.errors import InputError

if TYPE_CHECKING:
    from wattcast.power.backtest import backtest
    from wattcast.power.forecast import forecast

__all__ = ["InputError", "backtest", "forecast"]


def __getattr__(name: str) -> object:
    """Jobs are imported on first use, so that the command line starts without their libraries."""
    if name not in __all__:
        raise AttributeError(f"module 'wattcast' has no attribute {name!r}")
    return getattr(import_module(f"wattcast.power.{name}"), name)
