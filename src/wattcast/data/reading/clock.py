"""From wall-clock stamps to the instants at which intervals start."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import numpy as np
import pandas as pd

from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.reading import names
from wattcast.data.reading.stamps import Stamps
from wattcast.data.reading.table import quoted
from wattcast.data.runs import instants
from wattcast.data.step import DAY, Step, localize
from wattcast.errors import InputError

# Tried before the rest, so that a file is told by the best known of the zones that fit it.
_USUAL_ZONES = (
    "Europe/Berlin Europe/London Europe/Athens America/New_York America/Chicago America/Denver "
    "America/Los_Angeles America/Halifax Australia/Sydney Australia/Adelaide Pacific/Auckland"
)


@dataclass(frozen=True)
class Clocks:
    """The clock that customers live by, and the one in which times without an offset are written."""

    customers: tzinfo | None
    file: tzinfo | None = None


@dataclass(frozen=True)
class Placed:
    """Seconds from 1970 (UTC, if a zone is known) for each row asked about, and whether it is `kept`."""

    times: Ints
    kept: Bools
    notes: tuple[str, ...] = ()


def parse_zone(text: str | None, option: str) -> tzinfo | None:
    if text is None:
        return None
    text = str(text).strip()
    if match := re.fullmatch(r"(?i)(?:UTC|GMT)?([-+])(1[0-4]|0?\d)(?::?([0-5]\d))?", text):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(offset if match[1] == "+" else -offset)
    try:
        return ZoneInfo(text)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        from difflib import get_close_matches

        zones = sorted(available_timezones())
        city = text.casefold().replace(" ", "_").rpartition("/")[2]
        near = [zone for zone in zones if zone.casefold().endswith(f"/{city}")] or get_close_matches(text, zones)
        raise InputError(
            f"{option} {text!r} is not a time zone. Give a name such as {[*near, 'Europe/Berlin'][0]}, "
            "or an offset such as +10:00."
        ) from None


def as_index(seconds: Ints, zone: tzinfo | None) -> pd.DatetimeIndex:
    index = pd.DatetimeIndex((seconds * 10**6).astype("datetime64[us]"))
    return index if zone is None else index.tz_localize(UTC).tz_convert(zone)


def wall_of(times: Ints, zone: tzinfo | None) -> Ints:
    return times if zone is None else instants(as_index(times, zone).tz_localize(None))


def first_instants(wall: Ints, zone: tzinfo | None) -> Ints:
    return wall if zone is None else instants(localize(as_index(wall, None), zone))


def shown(time: int, zone: tzinfo | None) -> str:
    return as_index(np.array([time]), zone)[0].isoformat(" ", "minutes")


def usual_step(times: Ints) -> Step | None:
    """The commonest distance between distinct times."""
    gaps = np.diff(times)
    if (gaps < 0).any():
        gaps = np.diff(np.sort(times))
    gaps = gaps[gaps > 0]
    if not len(gaps):
        return None
    usual = int(gaps.min())
    if 2 * np.count_nonzero(gaps == usual) <= len(gaps):
        distinct, counts = np.unique(gaps, return_counts=True)
        usual = int(distinct[counts.argmax()])
    if usual >= 28 * DAY - 3600:
        return Step(months=round(usual / Step(months=1).mean_seconds))
    return Step(round(usual / DAY) * DAY if usual >= DAY - 3600 else usual)


def clock_shown_by(stamped: list[Stamps]) -> tzinfo | None:
    """The zone that the files name, or one that has every offset that they hold."""
    if named := next((stamps.clock for stamps in stamped if stamps.clock), None):
        return named
    with_offsets = [(stamps.wall, stamps.offsets) for stamps in stamped if stamps.offsets is not None]
    if not with_offsets:
        return None
    wall, offsets = (np.concatenate(parts) for parts in zip(*with_offsets, strict=True))
    if len(with_offsets) < len(stamped) or np.isnan(offsets).any():
        raise InputError(
            f"{stamped[0].table.name}: some times have an offset from UTC and others have none. "
            "Give the zone of those others with --tz or --file-tz."
        )
    if zone := zone_with(wall, offsets.astype(np.int64)):
        return zone
    raise InputError(
        f"{stamped[0].table.name}: the offsets from UTC change, and no time zone has them all. "
        "Give the customers' clock with --tz."
    )


def zone_with(wall: Ints, offsets: Ints) -> tzinfo | None:
    """One whose clock is so many seconds ahead of UTC when it shows these times."""
    if not np.ptp(offsets):
        return timezone(timedelta(seconds=int(offsets[0])))
    times, few = wall - offsets, slice(None, None, len(wall) // 200 + 1)

    def fits(zone: tzinfo) -> bool:
        return all((wall_of(times[rows], zone) == wall[rows]).all() for rows in (few, slice(None)))

    usual = next(filter(fits, map(ZoneInfo, _USUAL_ZONES.split())), None)
    return usual or next(filter(fits, map(ZoneInfo, sorted(available_timezones()))), None)


def check_starts(stamps: Stamps) -> None:
    """Times that run from just after midnight to midnight very likely mark ends, though nothing says so."""
    first, last = int(stamps.wall.min()), int(stamps.wall.max())
    titled = names.says(" ".join(stamps.columns), names.START)
    if stamps.ends or titled or last % DAY or last - first < 2 * DAY:
        return
    if (step := usual_step(stamps.wall)) and step.sub_daily and first % DAY == step.seconds:
        raise InputError(
            f"{stamps.table.name}, {quoted(stamps.columns)}: the times run from {step} past midnight to "
            "midnight, as they do when each marks the end of its interval. "
            "Say which with --stamps end or --stamps start."
        )


def place(stamps: Stamps, rows: Ints | slice, values: Floats, clocks: Clocks, groups: Ints) -> Placed:
    """When each of `rows`, one series with these `values`, starts. A time may recur in different `groups`."""
    wall = stamps.wall[rows]
    offsets = None if stamps.offsets is None else stamps.offsets[rows]
    step = usual_step(wall)
    everything = np.ones(len(wall), bool)
    if step is None and stamps.ends:
        raise InputError(f"{stamps.table.name} has one time, so its interval has no known start. Give more rows.")
    length = _lengths(wall, step) if step and stamps.ends else 0
    if step and not step.sub_daily and not (wall % DAY).any():  # dates, which no zone moves
        return Placed(first_instants(wall - length, clocks.customers), everything)
    if offsets is not None and not np.isnan(offsets).any():
        return Placed(wall - offsets.astype(np.int64) - length, everything)
    zone = clocks.file or stamps.clock or clocks.customers
    if zone is None:
        return Placed(wall - length, everything)

    midnights = None if stamps.midnights is None else stamps.midnights[rows]
    best = _fitting_reading(wall, length, midnights, values, zone, groups)
    times = best.times if offsets is None else np.where(np.isnan(offsets), best.times, wall - offsets - length)
    notes = _clock_change_notes(stamps, rows, values, best, zone, trusted=clocks.file is not None)
    return Placed(times.astype(np.int64), ~best.skipped, notes)


def _fitting_reading(
    wall: Ints, length: Ints | int, midnights: Ints | None, values: Floats, zone: tzinfo, groups: Ints
) -> "_Reading":
    """Files differ where the clock changes. An end may be the start's label plus a step, or a true instant,
    and numbered hours or periods may count the time elapsed since midnight."""
    readings = [_Reading.of(wall - length, 0, zone, groups)]
    if np.any(length):
        readings.append(_Reading.of(wall, length, zone, groups))
    if midnights is not None:
        into_day, none = wall - length - midnights, np.zeros(len(wall), bool)
        elapsed = _Reading(first_instants(midnights, zone) + into_day, none, none, groups)
        has_25th_hour = (into_day[~np.isnan(values)] >= DAY).any()
        readings = [elapsed, *readings] if has_25th_hour else [*readings, elapsed]
    return readings[0] if len(readings) == 1 else min(readings, key=lambda reading: reading.faults(values))


def _clock_change_notes(
    stamps: Stamps, rows: Ints | slice, values: Floats, reading: "_Reading", zone: tzinfo, trusted: bool
) -> tuple[str, ...]:
    table, notes = stamps.table, []
    all_year = f"If the file keeps one offset all year, give it, as in --file-tz={_standard_offset(zone)}."
    if reading.skipped.any():
        first = int(np.arange(len(table.rows))[rows][reading.skipped.argmax()])
        if not trusted and not reading.is_padded(values):
            raise table.fault(
                first,
                stamps.columns[0],
                f"has a reading in the hour that the clock of {zone} skipped that day. {all_year} "
                f"If it does follow that clock, give --file-tz {zone} to drop such rows.",
            )
        notes.append(
            f"{table.name}: dropped {reading.skipped.sum()} row(s), from row {table.rows[first]}, "
            "that only fill an hour which the clock skipped."
        )
    twofold = stamps.wall[rows][reading.twofold]
    if len(np.unique(twofold)) < len(twofold):
        notes.append("Times that the clock showed twice were told apart by row order: summer time first.")
    elif len(twofold) and not trusted:
        notes.append(f"{table.name} has only once the hour that the clock of {zone} repeated. {all_year}")
    return tuple(notes)


def _standard_offset(zone: tzinfo) -> str:
    seasons = [datetime(2024, month, 15, tzinfo=zone) for month in (1, 7)]
    return min(seasons, key=lambda season: season.utcoffset() or timedelta()).isoformat()[-6:]


def _lengths(ends: Ints, step: Step) -> Ints | int:
    """How far before each end its interval starts. Rows that lie closer than usual are that much shorter."""
    if step.months:
        return DAY  # anywhere in the month will do
    distinct, which = np.unique(ends, return_inverse=True)
    return np.minimum(np.diff(distinct, prepend=distinct[0] - step.seconds), step.seconds)[which]


@dataclass(frozen=True)
class _Reading:
    """One way to take local times: which rows then fall in a skipped hour, and which in a repeated one."""

    times: Ints
    skipped: Bools
    twofold: Bools
    groups: Ints

    @classmethod
    def of(cls, wall: Ints, length: Ints | int, zone: tzinfo, groups: Ints) -> "_Reading":
        index = as_index(wall, None)
        local = index.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
        times, odd = instants(local), np.flatnonzero(local.isna())
        skipped = np.zeros(len(wall), bool)
        if len(odd):
            if np.count_nonzero(np.diff(wall) < 0) > len(wall) / 2:  # newest first
                odd = odd[::-1]
            keys = pd.DataFrame({"wall": wall[odd], "group": groups[odd]})
            first = keys.groupby(["wall", "group"]).cumcount().to_numpy() % 2 == 0
            skipped[odd] = index[odd].tz_localize(zone, ambiguous=first, nonexistent="NaT").isna()
            times[odd] = instants(index[odd].tz_localize(zone, ambiguous=first, nonexistent="shift_forward"))
        return cls(times - length, skipped, local.isna() & ~skipped, groups)

    def _clashes(self, among: Bools) -> int:
        rows = among & ~self.skipped
        keys = pd.DataFrame({"time": self.times[rows], "group": self.groups[rows]})
        return int(keys.duplicated().sum())

    def is_padded(self, values: Floats) -> bool:
        """Whether the rows in skipped hours are mere filler: empty, zero, or made from their neighbours."""
        return self._unlike_filler(values) <= 1e-4

    def _unlike_filler(self, values: Floats) -> float:
        fake, real = np.flatnonzero(self.skipped), np.flatnonzero(~self.skipped & ~np.isnan(values))
        if not len(fake) or not len(real):
            return 0
        after = np.searchsorted(real, fake).clip(1, len(real) - 1)
        made = [0 * fake, np.interp(fake, real, values[real]), values[real[after - 1]], values[real[after]]]
        off = np.abs(values[fake] - made).min(axis=0) / np.maximum(np.abs(values[fake]), 1e-300)
        return float(np.quantile(np.nan_to_num(off), 0.5, method="lower"))

    def faults(self, values: Floats) -> tuple[int, bool, int, float]:
        """What speaks against this reading, gravest first. Beside filler, a real reading can look like filler too."""
        clashes = self._clashes(~np.isnan(values))
        return clashes, not self.is_padded(values), int(self.skipped.sum()), self._unlike_filler(values)
