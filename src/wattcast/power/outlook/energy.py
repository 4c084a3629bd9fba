"""Whether the target is power or energy, and so what a month's energy is."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, History
from wattcast.data.reading import names
from wattcast.data.step import DAY, localize
from wattcast.errors import InputError
from wattcast.report.wording import length

_ENERGY = re.compile(r"(?i)([kMGT]?Wh|MU)(?: ?/ ?(h|d|mo)\w*)?")
_SAYS_ENERGY = r"energy|sales|\w*consumption|usage|\w*verbrauch"
_SAYS_PEAK = r"peak|max|maximum"
_SECONDS = {"h": 3600, "d": DAY}
_FEWEST_MONTHS = 12


@dataclass(frozen=True)
class Energy:
    """One value of the target is the energy of so many `seconds`; None stands for its own month."""

    seconds: int | None
    unit: str | None
    note: str

    @classmethod
    def of(cls, history: History, resampled: bool) -> "Energy":
        """`resampled` rows are means, unless the column's name has a unit of energy."""
        unit, step, rows = history.unit, history.step, f"each {length(history.step)}"
        summed = f"the energy of {rows}, so a month's energy is " + ("the same" if step.months else "their sum")
        if match := _ENERGY.fullmatch(unit or ""):
            if match[2] is not None and match[2].lower() in _SECONDS:
                return cls(_SECONDS[match[2].lower()], match[1], f"Values are a rate of energy, in {unit}.")
            return cls(step.seconds or None, match[1], f"Values, in {unit}, are {summed}.")
        if (
            not unit
            and not resampled
            and (names.says(history.target, _SAYS_ENERGY) or _longer_months_hold_more(history))
        ):
            return cls(step.seconds or None, None, f"Values are taken to be {summed}. For power, give --unit MW.")
        hours = "so energy is the mean times the month's hours"
        if not step.sub_daily and names.says(history.target, _SAYS_PEAK):
            note = f"Values are taken to be power, {hours}. They are peaks by their name, which makes that too high."
        elif unit:
            note = f"Values are power, in {unit}, {hours}."
        else:
            note = f"Values are taken to be power, {hours}. If they are the energy of {rows}, give --unit, such as MWh."
        return cls(3600, unit and f"{unit}h", note)

    def per_mean(self, months: pd.DatetimeIndex, history: History) -> Floats:
        """What each month's mean is multiplied by. A month in which the clock changes is an hour off."""
        if self.seconds is None:
            return np.ones(len(months))
        zone = history.times.tz if history.step.sub_daily or self.seconds < DAY else None
        lengths = localize(months + pd.offsets.MonthBegin(), zone) - localize(months, zone)
        return lengths.total_seconds().to_numpy() / self.seconds


def in_unit(history: History, unit: str, resampled: bool) -> History:
    """With the unit that --unit names, as it is usually spelled."""
    if not re.fullmatch(rf"(?i){names.UNIT}", unit.strip()):
        raise InputError(f"--unit {unit!r} is not understood. Give kW, MW or GW for power; kWh, MWh or GWh for energy.")
    spelled = str(names.unit_of(unit))
    if history.unit not in (None, spelled):
        raise InputError(f"{history.source}: {history.target!r} is in {history.unit} by its name. Leave out --unit.")
    if resampled and history.unit is None and _ENERGY.fullmatch(spelled):
        raise InputError(
            f"--step averages {history.target!r}, and energy must be added up. Leave out --step, or put {spelled} in "
            "the column's name."
        )
    return replace(history, unit=spelled)


def _longer_months_hold_more(history: History) -> bool:
    """Monthly totals dip each February by the tenth that it lacks; means do not."""
    if not history.step.months or not np.nanmin(history.readings) > 0:
        return False
    bends, expected = (np.diff(np.log(each), 4) for each in (history.readings, history.times.days_in_month))
    known = np.isfinite(bends)
    return bool(
        known.sum() >= _FEWEST_MONTHS - 4 and bends[known] @ expected[known] > 0.5 * expected[known] @ expected[known]
    )
