"""A saved history and a newer download of it, as one. Where both have a value, the newer wins."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wattcast.data.history import Bools, Floats, History, Input, Ints, Runs
from wattcast.data.origins import FEWEST_DAYS
from wattcast.data.reading import names
from wattcast.data.reading.table import key
from wattcast.data.repairs import screen_target
from wattcast.data.runs import instants
from wattcast.data.step import DAY
from wattcast.errors import InputError

_LARGEST_USUAL_REVISION = 0.25


def joined(saved: History, newer: History) -> tuple[History, pd.Timestamp | None]:
    """The history with the saved one's inputs, and the time of the first saved value that has changed."""
    times = _times(saved, newer)
    old_rows, new_rows = (_rows(each, times, newer) for each in (saved, newer))
    end = int(old_rows[np.isfinite(saved.actual)][-1]) + 1

    def both(old: Floats, new: Floats | None) -> Floats:
        pair = np.full((2, len(times) + 1), np.nan)
        pair[0, old_rows], pair[1, new_rows] = old, np.nan if new is None else new
        return pair[:, :-1]

    old, new = both(saved.actual, newer.actual)
    _check_same_series(old, new, newer)
    _check_reaches_back(new, end, times, newer)
    fresh = np.isfinite(new) & ~_same(old, new)
    actual, (old_readings, new_readings) = np.where(fresh, new, old), both(saved.readings, newer.readings)
    # A short file has no past of its own to judge a reading by.
    is_price = names.says(saved.target, names.PRICE)
    screened, found = screen_target(saved.target, times, actual, saved.step, np.zeros(len(times), bool), is_price)
    readings = np.where(fresh, np.where(np.isnan(screened), np.nan, new_readings), old_readings)
    listed = {(repair.column, repair.start) for repair in newer.repairs}
    found = [each for each in found if each.start >= newer.times[0] and (each.column, each.start) not in listed]

    inputs, changed, spelled = [], fresh, {key(column.name): column for column in newer.inputs}
    for column in saved.inputs:
        twin = spelled.get(key(column.name))
        old, new = both(column.values, twin.values if twin else None)
        changed = changed | (np.isfinite(new) & ~_same(old, new))
        old[end:] = np.nan  # those were forecasts, and are stale
        runs = _runs(column, twin, old_rows, new_rows)
        inputs.append(replace(column, values=np.where(np.isnan(new), old, new), runs=runs))
    known = {key(column.name) for column in saved.inputs}
    unused = ", ".join(repr(column.name) for column in newer.inputs if key(column.name) not in known)
    notes = [note for note in newer.notes if not note.startswith("Known ")]
    notes += [f"Not used, since the model was trained without them: {unused}."] * bool(unused)
    revised = int(fresh[:end].sum())
    notes += [f"{revised:,} of the readings that the model was trained on are revised; the newer count."] * bool(
        revised
    )
    history = replace(
        saved,
        source=newer.source,
        times=times,
        actual=actual,
        readings=readings,
        inputs=tuple(inputs),
        repairs=(*newer.repairs, *found),
        notes=tuple(notes),
    )
    return history, times[changed.argmax()] if changed.any() else None


def lacking(saved: History, newer: History) -> list[str]:
    """The saved inputs of which the newer file has no column."""
    present = {key(column.name) for column in newer.inputs}
    return [column.name for column in saved.inputs if key(column.name) not in present]


def _same(old: Floats, new: Floats) -> Bools:
    return np.isclose(old, new, rtol=1e-9, atol=0)


def _times(saved: History, newer: History) -> pd.DatetimeIndex:
    """A short file's offsets may show less of its zone than the saved one's, or more."""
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
    if (saved.times.tz is None) == (newer.times.tz is None):
        for zone in (saved.times.tz, newer.times.tz):
            pair = [each.times.tz_convert(zone) if zone else each.times for each in (saved, newer)]
            walls = zip(pair, (saved.times, newer.times), strict=True)
            if all(one.tz_localize(None).equals(own.tz_localize(None)) for one, own in walls):
                return saved.step.range(pair[0][0], max(pair[0][-1], pair[1][-1])).as_unit(saved.times.unit)
    raise InputError(
        f"{newer.source} keeps the clock {newer.times.tz or 'of no zone'}, and the model that of "
        f"{saved.times.tz or 'no zone'}. Give the same --tz to both commands."
    )


def _rows(history: History, times: pd.DatetimeIndex, newer: History) -> Ints:
    """-1 for rows from before the saved history."""
    seconds, own = instants(times), instants(history.times)
    rows = np.searchsorted(seconds, own).clip(max=len(seconds) - 1)
    if own[-1] < seconds[0] or ((seconds[rows] != own) & (own >= seconds[0])).any():
        raise InputError(f"{newer.source} has no row that lines up with the model's. Check its dates and --stamps.")
    return np.where(own < seconds[0], -1, rows)


def _check_same_series(old: Floats, new: Floats, newer: History) -> None:
    shared = np.isfinite(old) & np.isfinite(new)
    if shared.any() and np.median(np.abs(old - new)[shared]) > _LARGEST_USUAL_REVISION * np.nanmean(np.abs(old)):
        raise InputError(
            f"{newer.source}: most of the readings that the model also has differ widely from them, as another meter's "
            "or unit's would. Give the model's own series, or train it again."
        )


def _check_reaches_back(new: Floats, end: int, times: pd.DatetimeIndex, newer: History) -> None:
    """After a gap, the lags that a forecast starts from would be made up."""
    read, day = np.flatnonzero(np.isfinite(new)), max(DAY // newer.step.mean_seconds, 1)
    if len(read) and read[0] - end > day and len(read) < FEWEST_DAYS * day:
        raise InputError(
            f"{newer.source} begins on {times[read[0]]:%Y-%m-%d}, and the model's readings end on "
            f"{times[end - 1]:%Y-%m-%d}. Give the readings in between too, or at least the last {FEWEST_DAYS * day:,}."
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
