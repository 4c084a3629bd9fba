"""Temperature over a century, and an early warning of emissions growth."""

from wattcast.climate.projection import project
from wattcast.climate.warning import warn

__all__ = ["project", "warn"]
