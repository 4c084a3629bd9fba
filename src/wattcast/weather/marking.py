"""A contract's period on a given day: the days that are settled, and those still open."""

from dataclasses import dataclass

from wattcast.data.history import Floats
from wattcast.errors import InputError
from wattcast.models.temperature.normals import FURTHEST_YEARS
from wattcast.report.wording import counted
from wattcast.weather.indices import Index
from wattcast.weather.periods import Day, Period, day_of, iso
from wattcast.weather.station import LONGEST_GAP, Station

_FEW_YEARS = 10


@dataclass(frozen=True)
class Mark:
    """`station` is cut at `today`. `temperatures` are those of the days that are `over`."""

    station: Station
    index: Index
    period: Period
    today: int
    over: Period
    left: Period
    temperatures: Floats

    @classmethod
    def of(cls, station: Station, index: Index, period: Period, as_of: Day | None) -> "Mark":
        """The last few days before `as_of` may still lack their readings, and then stay open."""
        today = station.span.last if as_of is None else day_of(as_of, "--as-of")
        station = station.until(today)
        last = station.span.last
        over, left = Period(period.first, min(period.last, last)), Period(max(period.first, last + 1), period.last)
        if len(late := Period(left.first, min(left.last, today))) > LONGEST_GAP:
            raise InputError(
                f"{station.history.source} has no readings from {late}, which --as-of {iso(today)} takes as settled. "
                f"Give a file that has them, or --as-of {iso(last)}."
            )
        if period.last - last > 365 * FURTHEST_YEARS:
            raise InputError(f"{period} ends over {FURTHEST_YEARS} years after the last reading. Check the dates.")
        return cls(station, index, period, today, over, left, station.settle(over, len(period)))

    @property
    def settled(self) -> float:
        """The index so far."""
        return round(float(self.index.daily(self.temperatures).sum()), 9)

    @property
    def notes(self) -> list[str]:
        notes, span, today = self.station.notes_on_filling(self.over), self.station.span, iso(self.today)
        if not self.left:
            return [*notes, f"The period was over by {today}. An --as-of before its end gives the price at that time."]
        notes.append(f"Priced as of {today}, with {counted(len(self.over), 'day')} settled and {len(self.left)} open.")
        if span.last < self.today:
            notes.append(f"The last reading is for {iso(span.last)}, so the simulation starts from there.")
        if (years := len(span) // 365) < _FEW_YEARS:
            notes.append(f"With only {counted(years, 'year')} of history, the normal and its trend are uncertain.")
        return notes
