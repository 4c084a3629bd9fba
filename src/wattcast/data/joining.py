"""A saved history and a newer download of it, as one. Where both have a value, the newer wins."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from wattcast.data.history import Bools, Floats, History, Input, Ints, Repair, Runs, SeriesKind
from wattcast.data.kinds import NOTE_OPENING, Verdict
from wattcast.data.origins import FEWEST_DAYS
from wattcast.data.reading.clock import zone_with
from wattcast.data.reading.periods import Period, within
from wattcast.data.reading.table import key, quoted
from wattcast.data.repairs import gaps, in_order, screen_target
from wattcast.data.runs import instants
from wattcast.data.step import DAY, YEAR
from wattcast.errors import InputError

_LARGEST_USUAL_REVISION = 0.25
_LARGEST_GROWTH = 10
_LARGEST_REVISION_IN_DEGREES = 15
_DAYLIGHT_SAVING = 3600
_LONGEST_BREAK_YEARS = 10


def joined(saved: History, newer: History, excluded: Sequence[Period] = ()) -> tuple[History, pd.Timestamp | None]:
    """The history with the saved one's inputs, and the first time at which it differs from what a model has seen."""
    times = _times(saved, newer)
    old_rows, new_rows = (_rows(each, times, newer) for each in (saved, newer))
    end = int(old_rows[np.isfinite(saved.actual)][-1]) + 1
    seen = np.arange(len(times)) < end

    def both(old: Floats, new: Floats | None) -> Floats:
        pair = np.full((2, len(times) + 1), np.nan)
        pair[0, old_rows], pair[1, new_rows] = old, np.nan if new is None else new
        return pair[:, :-1]

    old, new = both(saved.actual, newer.actual)
    _check_same_series(old, new, newer, saved.kind)
    _check_reaches_back(new, end, times, newer)
    fresh = _differs(old, new)
    actual, (old_readings, new_readings) = np.where(fresh, new, old), both(saved.readings, newer.readings)
    starts = instants(times)
    # A short file has no past of its own to judge a reading by.
    left_out = within(excluded, starts, np.append(starts[1:], starts[-1] + saved.step.mean_seconds))
    screened, found = screen_target(saved.target, times, actual, saved.step, left_out, saved.kind)
    readings = np.where(left_out | (fresh & np.isnan(screened)), np.nan, np.where(fresh, new_readings, old_readings))

    inputs, changed = [], seen & (fresh | (left_out & np.isfinite(old_readings)))
    spelled = {key(column.name): column for column in newer.inputs}
    for column in saved.inputs:
        twin = spelled.get(key(column.name))
        old, new = both(column.values, twin.values if twin else None)
        if column.kind == "temperature":
            _check_same_unit(column.name, old[:end], new[:end], newer)
        changed = changed | (_differs(old, new) & (seen | column.ahead))
        old[end:] = np.nan  # those were forecasts, and are stale
        runs = _runs(column, twin, old_rows, new_rows)
        inputs.append(replace(column, values=np.where(np.isnan(new), old, new), runs=runs))
    history = replace(saved, source=newer.source, times=times, actual=actual, readings=readings, inputs=tuple(inputs))
    repairs = _repairs(history, newer, found, since=min(times[end - 1], newer.times[0]))
    notes = _notes(history, newer, revised=int(fresh[:end].sum()))
    return replace(history, repairs=repairs, notes=notes), times[changed.argmax()] if changed.any() else None


def lacking(saved: History, newer: History) -> list[str]:
    """The saved inputs of which the newer file has no column."""
    present = {key(column.name) for column in newer.inputs}
    return [column.name for column in saved.inputs if key(column.name) not in present]


def _differs(old: Floats, new: Floats) -> Bools:
    differs: Bools = np.isfinite(new) & ~np.isclose(old, new, rtol=1e-9, atol=0)
    return differs


def _repairs(whole: History, newer: History, found: list[Repair], since: pd.Timestamp) -> tuple[Repair, ...]:
    """Gaps are those of both together: one may fill the other's, and there may be one between them."""
    last = int(np.flatnonzero(np.isfinite(whole.actual))[-1])
    columns = {whole.target: whole.actual} | {
        each.name: each.values for each in whole.inputs if each.runs is None and each.kind != "holiday"
    }
    holes = [gap for name, values in columns.items() for gap in gaps(name, whole.times, values, last)]
    own = [repair for repair in newer.repairs if repair.kind != "gap"]
    repairs = {(each.column, each.start): each for each in (*holes, *found, *own) if each.end >= since}
    return in_order(repairs.values())


def _notes(whole: History, newer: History, revised: int) -> tuple[str, ...]:
    known = {key(column.name) for column in whole.inputs}
    notes = [note for note in newer.notes if not note.startswith(("Known ", NOTE_OPENING))]
    notes.append(Verdict(whole.kind, "as it was in training").note)
    if unused := [column.name for column in newer.inputs if key(column.name) not in known]:
        notes.append(f"Not used, since the model was trained without them: {quoted(unused)}.")
    if revised:
        notes.append(f"{revised:,} of the readings that the model was trained on are revised; the newer count.")
    if not _keeps(newer, whole.times.tz):
        notes.append(f"Times are given in the model's clock, {whole.times.tz}.")
    return tuple(notes)


def _times(saved: History, newer: History) -> pd.DatetimeIndex:
    if key(saved.target) != key(newer.target):
        raise InputError(
            f"{newer.source} has the target {newer.target!r}, and the model is of {saved.target!r}. "
            "Give its own series, or train a model for this one."
        )
    if saved.step != newer.step:
        raise InputError(
            f"{newer.source} has rows {newer.step} apart, and the model's are {saved.step} apart. "
            f"Give --step {saved.step}, or train a model for these."
        )
    if newer.times.tz is None and saved.times.tz is not None:
        raise InputError(
            f"The times in {newer.source} have no offsets, and the model keeps the clock {saved.times.tz}. "
            "Give the file's clock with --file-tz."
        )
    if saved.times.tz is None and newer.times.tz is not None:
        raise InputError(
            f"{newer.source} keeps the clock {newer.times.tz}, and the model was trained with no time zone. "
            "Give times without one, or train again with --tz."
        )
    if instants(newer.times[:1])[0] - instants(saved.times[-1:])[0] > _LONGEST_BREAK_YEARS * YEAR:
        raise InputError(
            f"{newer.source} begins on {newer.times[0]:%Y-%m-%d}, over {_LONGEST_BREAK_YEARS} years after the model's "
            "readings end. Check its dates, or train again."
        )
    first, *ends = saved.times[0], saved.times[-1], newer.times[-1]
    zone = _zone(saved, newer)
    first, last = (time.tz_convert(zone) if zone else time for time in (first, max(ends)))
    return saved.step.range(first, last).as_unit(saved.times.unit)


def _zone(saved: History, newer: History) -> tzinfo | None:
    """Offsets alone show only part of a zone: a winter's file and a summer's may be of the same one."""
    if saved.zone or _keeps(newer, saved.times.tz):
        return saved.times.tz
    if _keeps(saved, newer.times.tz):
        return newer.times.tz
    true = np.concatenate([instants(each.times) for each in (saved, newer)])
    wall = np.concatenate([instants(each.times.tz_localize(None)) for each in (saved, newer)])
    if np.ptp(wall - true) <= _DAYLIGHT_SAVING and (zone := zone_with(wall, wall - true)):
        return zone
    if isinstance(saved.times.tz, ZoneInfo):
        return saved.times.tz
    raise InputError(
        f"{newer.source} keeps the clock {newer.times.tz}, and the model that of {saved.times.tz}. "
        "Give times with the model's offsets, or train again with --tz."
    )


def _keeps(history: History, zone: tzinfo | None) -> bool:
    times = history.times
    return zone is None or times.tz_convert(zone).tz_localize(None).equals(times.tz_localize(None))


def _rows(history: History, times: pd.DatetimeIndex, newer: History) -> Ints:
    """-1 for rows from before the saved history."""
    seconds, own = instants(times), instants(history.times)
    rows = np.searchsorted(seconds, own).clip(max=len(seconds) - 1)
    if own[-1] < seconds[0] or ((seconds[rows] != own) & (own >= seconds[0])).any():
        raise InputError(f"{newer.source} has no row that lines up with the model's. Check its dates and --stamps.")
    return np.where(own < seconds[0], -1, rows)


def _check_same_series(old: Floats, new: Floats, newer: History, kind: SeriesKind) -> None:
    shared, sizes = np.isfinite(old) & np.isfinite(new), np.abs(old[np.isfinite(old)])
    if shared.any() and np.median(np.abs(old - new)[shared]) > _LARGEST_USUAL_REVISION * sizes.mean():
        doubt = "that the model also has differ widely from them"
    elif kind != "price" and pd.Series(newer.actual).abs().dropna().median() > _LARGEST_GROWTH * sizes.max() > 0:
        doubt = f"are over {_LARGEST_GROWTH} times the highest that the model has"
    else:
        return
    raise InputError(
        f"{newer.source}: most of the readings {doubt}, as another meter's or unit's would. "
        "Give the model's own series, or train it again."
    )


def _check_same_unit(name: str, old: Floats, new: Floats, newer: History) -> None:
    """°C and °F are further apart than any revision, in all but the hardest frost."""
    apart = np.abs(old - new)[np.isfinite(old + new)]
    if len(apart) and np.median(apart) > _LARGEST_REVISION_IN_DEGREES:
        raise InputError(
            f"{newer.source}: {name!r} is about {np.median(apart):.0f} degrees from what the model has for the same "
            "times, as another unit's would be. Give it in the model's unit, or train again."
        )


def _check_reaches_back(new: Floats, end: int, times: pd.DatetimeIndex, newer: History) -> None:
    """After a gap, the lags that a forecast starts from would be made up."""
    read, day = np.flatnonzero(np.isfinite(new)), max(DAY // newer.step.mean_seconds, 1)
    if np.isnan(newer.actual).all():
        first, last = times.searchsorted(newer.times[[0, -1]])
        if last < end or first - end > day:
            raise InputError(
                f"{newer.source} has no reading, and its rows do not follow on from the model's, which end on "
                f"{times[end - 1]:%Y-%m-%d}. Add the readings since then."
            )
    if len(read) and read[0] - end > day and len(read) < FEWEST_DAYS * day:
        unit = "days" if newer.step.mean_seconds <= DAY else "rows"
        raise InputError(
            f"{newer.source} begins on {times[read[0]]:%Y-%m-%d}, and the model's readings end on "
            f"{times[end - 1]:%Y-%m-%d}. Give the readings in between too, or at least the last {FEWEST_DAYS} {unit}."
        )


def _runs(saved: Input, newer: Input | None, old_rows: Ints, new_rows: Ints) -> Runs | None:
    pairs = [(saved.runs, old_rows), (newer.runs if newer else None, new_rows)]
    found = [
        replace(runs, rows=rows[runs.rows]).where(rows[runs.rows] >= 0) for runs, rows in pairs if runs is not None
    ]
    if len(found) < 2 or (found[0].issued is None) != (found[1].issued is None):
        return found[-1] if found else None
    old, new = found
    stamps = None
    if old.issued is not None and new.issued is not None:
        stamps = pd.DatetimeIndex(
            old.issued.append(new.issued.tz_convert(old.issued.tz) if old.issued.tz else new.issued)
        )
    return Runs(np.append(old.rows, new.rows), np.append(old.values, new.values), stamps)
