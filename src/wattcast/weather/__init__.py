"""A station's temperature, and the derivatives written on it."""

from wattcast.weather.backtesting import backtest
from wattcast.weather.fitting import fit
from wattcast.weather.hedging import hedge
from wattcast.weather.pricing import price
from wattcast.weather.settling import index

__all__ = ["backtest", "fit", "hedge", "index", "price"]
