"""The study: does weather help, which inputs, and how much history?"""

from wattcast.power.study.job import study

__all__ = ["study"]
