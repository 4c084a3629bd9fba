"""The long-term outlook: monthly mean, energy and peak, one to ten years ahead."""

from wattcast.power.outlook.job import outlook

__all__ = ["outlook"]
