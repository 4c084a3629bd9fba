"""A strike that is far from anything its index has done is a mistake, and most often one of units."""

import numpy as np

from wattcast.data.history import Floats
from wattcast.errors import InputError
from wattcast.weather.contracts import Contract
from wattcast.weather.indices import Index

_FEWEST_VALUES = 5


def check_strikes(contract: Contract, index: Index, values: Floats, days: int) -> None:
    """`values` are what the index was in past years, and what it may be in this one."""
    if len(values) < _FEWEST_VALUES:
        return
    low, high, spread = values.min(), values.max(), values.std()
    margin = max(2 * spread, days * (3 if index.unit == "F" else 3 / 1.8))
    offset = 32 * days * (index.kind == "cat")
    # Degree days at 65 °F are about 1.8 times those at 18 °C.
    other = (values - offset) / 1.8 if index.unit == "F" else values * 1.8 + offset
    for strike in contract.strikes:
        beyond = max(low - strike, strike - high)
        if beyond > margin or (beyond > 0 and abs(strike - np.median(other)) < other.std()):
            unit, base = ("C", "18C") if index.unit == "F" else ("F", "65F")
            raise InputError(
                f"--strike {strike:g} is far outside {low:,.0f} to {high:,.0f}, the past and likely values of {index} "
                f"on these dates. The usual cause is a strike in °{unit}: the unit of --base is the index's. "
                f"Give --base {base}, or a strike in index points of °{index.unit}."
            )
