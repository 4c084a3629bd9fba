"""Scoring the log of issued forecasts as readings arrive, and raising alerts."""

from wattcast.power.monitor.job import monitor

__all__ = ["monitor"]
