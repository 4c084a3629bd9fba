"""From one series' rows to its history."""

from dataclasses import dataclass, field, replace
from datetime import tzinfo

import numpy as np

from wattcast.data import kinds
from wattcast.data.history import Floats, History, Ints, Repair, SeriesKind
from wattcast.data.reading import names
from wattcast.data.reading.clock import as_index, shown, usual_step
from wattcast.data.reading.inputs import build_inputs
from wattcast.data.reading.limits import Allowance
from wattcast.data.reading.periods import Period, within
from wattcast.data.reading.rows import Rows
from wattcast.data.reading.spacing import (
    Grid,
    averaged,
    check_span,
    check_step,
    irregularity,
    on_whole_periods,
    period_starts,
)
from wattcast.data.reading.table import quoted
from wattcast.data.reading.weather import Weather
from wattcast.data.repairs import gaps, in_order, screen_input, screen_target
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError

WEATHER_REACH = 16 * DAY


@dataclass(frozen=True)
class Request:
    """What the user asked for, the same for every series."""

    source: str
    zone: tzinfo | None
    step: Step | None
    excluded: list[Period]
    inputs: list[str]
    benchmark: str | None
    kind: SeriesKind | None
    continued: Step | None  # that of an earlier history, if the rows follow on from one and so need no reading
    room: Allowance = field(default_factory=Allowance)


def build_history(rows: Rows, target: str, series: str | None, weather: Weather, request: Request) -> History:
    zone = request.zone
    unread = request.continued is not None and bool(np.isnan(rows.values[target]).all())
    rows = rows if unread else _at_targets_step(_trimmed(rows, target), target)
    rows, own_step = on_whole_periods(rows, zone, request.continued)
    step, fault = request.step or own_step, irregularity(rows, own_step, zone)
    if request.step is None:
        check_step(step, f"{request.source}: most rows are {step} apart")
    check_span(rows, step, zone)
    if request.step is not None:
        _check_resampling(own_step, step, fault is None, request.source)
    elif fault:
        wider = step if step.mean_seconds > 3600 else "1h"
        raise InputError(f"{fault}. Correct the time, or resample with --step, such as --step {wider}.")
    absent = int(rows.times[-1] - rows.times[0]) // (step if fault else own_step).mean_seconds - len(rows.times)
    request.room.add_gaps(max(absent, 0) * len(rows.values), request.source)
    resampled = step != own_step or fault is not None
    notes = list(rows.notes)

    last = int(rows.times[~np.isnan(rows.values[target])].max(initial=rows.times[0]))
    reach = max((_last_covered(track.times, track.values, track.step) for track in weather.tracks), default=last)
    grid = Grid.covering(
        _first_start(int(rows.times[0]), step, zone) if resampled else int(rows.times[0]),
        max(int(rows.times[-1]), min(reach, last + WEATHER_REACH)),
        step,
        zone,
    )
    # Faults are found at the step at which they were measured, before any mean hides them.
    fine = None if fault else Grid.covering(rows.times[0], rows.times[-1], own_step, zone) if resampled else grid
    times, index = (fine.starts, fine.times) if fine else (rows.times, as_index(rows.times, zone))
    at = slice(len(rows.times)) if times[len(rows.times) - 1] == rows.times[-1] else np.searchsorted(times, rows.times)

    def as_measured(name: str) -> Floats:
        return fine.spread(at, rows.values[name]) if fine else rows.values[name]

    def on_grid(name: str, values: Floats) -> Floats:
        if not resampled:
            return values
        return grid.spread(*averaged(grid, times, values, own_step.seconds if fine else None, _is_energy(name)))

    excluded = within(request.excluded, times, fine.edges[1:] if fine else times + 1)
    measured = as_measured(target)
    actual = on_grid(target, measured)
    if np.isnan(actual).all() and not unread:
        raise InputError(f"{request.source}: the readings do not fill one step of {step}. Give a shorter --step.")
    if resampled:
        how = "added up, being energy" if _is_energy(target) else "averaged"
        notes.append(f"Readings {own_step} apart were {how}, to steps of {step}.")

    own, repairs = {}, []
    for name in request.inputs:
        if name in rows.values:
            values, found = screen_input(name, names.kind_of(name), index, as_measured(name))
            own[name] = on_grid(name, values)
            repairs += found
    last_reading = int(np.flatnonzero(~np.isnan(actual)).max(initial=-1))
    inputs = build_inputs(grid, own, weather.tracks, last_reading)
    _check_overlap(weather, grid)
    verdict = kinds.judge(request.kind, target, grid.times, actual, {each.name: each.values for each in inputs})
    readings, rejected = screen_target(target, index, measured, own_step, excluded, verdict.kind)
    readings, repairs = on_grid(target, readings), rejected + repairs

    missing = gaps(target, grid.times, actual, last_reading)
    listed = {(repair.column, repair.start, repair.end) for repair in (*repairs, *weather.repairs)}
    for item in inputs:
        holes = gaps(item.name, grid.times, item.values, last_reading)
        repairs += [gap for gap in holes if (gap.column, gap.start, gap.end) not in listed]
    if zone is None and (spring := next(filter(_looks_like_clock_change, missing), None)):
        notes.append(f"The hour from {spring.start} is missing. If the clock went forward then, give --tz.")
    rival = request.benchmark
    return History(
        source=request.source,
        target=target,
        step=step,
        times=grid.times,
        actual=actual,
        readings=readings,
        inputs=tuple(inputs),
        series=series,
        unit=names.unit_of(target),
        benchmark=on_grid(rival, as_measured(rival)) if rival in rows.values else None,
        repairs=in_order([*rows.repairs, *missing, *repairs, *weather.repairs]),
        notes=(verdict.note, *notes, *weather.notes),
        kind=verdict.kind,
    )


def _trimmed(rows: Rows, target: str) -> Rows:
    """From the first reading to the last row that holds anything."""
    read = np.flatnonzero(~np.isnan(rows.values[target]))
    if not len(read):
        raise InputError(f"{rows.sources[0]}, column {target!r} has no readings. Check the file and --target.")
    if read[0]:
        rows = replace(rows, notes=(*rows.notes, f"Left out {read[0]} row(s) before the first reading."))
    tail = np.column_stack([values[read[-1] :] for values in rows.values.values()])
    return rows.take(slice(read[0], read[-1] + np.flatnonzero(~np.isnan(tail).all(axis=1))[-1] + 1))


def _at_targets_step(rows: Rows, target: str) -> Rows:
    """A file may have a row for each quarter hour and a reading for each half hour. Those are not gaps."""
    read = ~np.isnan(rows.values[target])
    step = usual_step(rows.times[read]) if 20 < read.sum() < 0.6 * len(read) else None
    if step is None or not step.sub_daily:
        return rows
    kept = (rows.times - rows.times[0]) % step.seconds == 0
    if kept.all() or read[~kept].any():
        return rows
    note = f"{target!r} has a reading every {step}, so the rows between were left out."
    return replace(rows.take(np.flatnonzero(kept)), notes=(*rows.notes, note))


def _check_resampling(own: Step, step: Step, regular: bool, source: str) -> None:
    if step == own:
        return
    whole = own.seconds and (step.seconds if step.seconds else DAY) % own.seconds == 0
    if step.mean_seconds < own.mean_seconds or (regular and not whole):
        raise InputError(
            f"{source}: rows are {own} apart, and --step {step} is not a whole number of them. Give a multiple."
        )


def _first_start(first: int, step: Step, zone: tzinfo | None) -> int:
    midnight = int(period_starts(np.array([first]), step, zone)[0])
    return first - (first - midnight) % step.seconds if step.sub_daily else midnight


def _last_covered(times: Ints, values: Floats, step: Step) -> int:
    return int(times[~np.isnan(values)].max(initial=-(2**62))) + step.mean_seconds - 1


def _is_energy(name: str) -> bool:
    unit = names.unit_of(name) or ""
    return unit.endswith("Wh") and "/" not in unit


def _check_overlap(weather: Weather, grid: Grid) -> None:
    touching = (len(t.times) and t.times[0] < grid.edges[-1] and t.times[-1] >= grid.edges[0] for t in weather.tracks)
    if weather.tracks and not any(touching):
        raise InputError(
            f"The weather ({quoted(dict.fromkeys(track.name for track in weather.tracks))}) has no time from "
            f"{shown(grid.starts[0], grid.zone)} to {shown(grid.starts[-1], grid.zone)}, where the load is. "
            "Give --weather a file for that period."
        )


def _looks_like_clock_change(gap: Repair) -> bool:
    start, length = gap.start, (gap.end - gap.start).total_seconds()
    return start.weekday() == 6 and start.month in (3, 4, 9, 10) and start.hour in (0, 1, 2, 3, 23) and length < 3600
