"""Weather from its own file or from the weather service: observations, and forecasts with issue times."""

from dataclasses import dataclass, replace
from datetime import tzinfo

import numpy as np
import pyarrow.compute as pc

from wattcast.data import open_meteo
from wattcast.data.history import Ints, Repair
from wattcast.data.reading import names
from wattcast.data.reading.clock import Clocks, as_index, clock_shown_by, usual_step, wall_of
from wattcast.data.reading.columns import id_column, measured
from wattcast.data.reading.rows import OBSERVED, Part, Rows, gather
from wattcast.data.reading.spacing import on_whole_periods
from wattcast.data.reading.stamps import Stamps, read_column
from wattcast.data.reading.table import key, quoted
from wattcast.data.reading.time_columns import holds_dates
from wattcast.data.repairs import screen_input
from wattcast.data.runs import Track, instants
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError


@dataclass(frozen=True)
class Weather:
    tracks: tuple[Track, ...] = ()
    notes: tuple[str, ...] = ()
    repairs: tuple[Repair, ...] = ()

    def __add__(self, other: "Weather") -> "Weather":
        return Weather(self.tracks + other.tracks, self.notes + other.notes, self.repairs + other.repairs)


def from_files(
    stamped: list[Stamps],
    series_column: str | None,
    series: list[str | None],
    ignored: list[str],
    clocks: Clocks,
) -> dict[str | None, Weather]:
    """The weather of each series: its own if the file has the load's id column, or else every station's."""
    source = stamped[0].table.name
    if clocks.customers is None and clock_shown_by(stamped):
        raise InputError(f"{source} says what zone its times are in, and the load does not. Give the load's with --tz.")
    own = next((name for name in stamped[0].table.columns if key(name) == key(series_column or "?")), None)
    issues = [_issue_column(stamps) for stamps in stamped]
    label = (series_column and own) or id_column(stamped, None, [*ignored, *filter(None, issues)])
    parts = []
    for stamps, issue in zip(stamped, issues, strict=True):
        values = measured(stamps.table, [*stamps.columns, *ignored, label or "", issue or ""])
        if not values:
            raise InputError(f"{stamps.table.name} has no column of numbers. Check what was given to --weather.")
        parts.append(Part(stamps, values, None if issue is None else _issue_times(stamps, issue, clocks)))
    # --file-tz describes the load; weather that names a clock of its own keeps it.
    named = any(stamps.clock for stamps in stamped)
    stations = gather(parts, label, replace(clocks, file=None) if named else clocks)

    notes = [f"Weather: {note[0].lower()}{note[1:]}" for stamps in stamped for note in stamps.table.notes[-1:]]
    if clocks.customers and not named and any(stamps.offsets is None for stamps in stamped):
        notes.append(f"The weather's times have no offset, and are taken to be in {clocks.file or clocks.customers}.")
    said = Weather(notes=tuple(notes))
    if series_column and own:
        if missing := [str(name) for name in series if name not in stations]:
            raise InputError(
                f"{source}, column {own!r}: there is no weather for {quoted(missing)}, only for "
                f"{quoted(map(str, stations))}. Spell the ids alike, or add those rows."
            )
        return {name: said + _tracks(stations[name], "", clocks.customers) for name in series}
    for station, rows in stations.items():
        said += _tracks(rows, f" {station}" if len(stations) > 1 else "", clocks.customers)
    return dict.fromkeys(series, said)


def _issue_column(stamps: Stamps) -> str | None:
    table = stamps.table
    titled = (name for name in table.columns if name not in stamps.columns and names.says(name, names.ISSUED))
    for name in titled:
        present = table.take(np.asarray(pc.not_equal(table.text(name), "")))
        if len(present.rows) and (holds_dates(present, name) or names.is_just(name, "issued")):
            return name
    return None


def _issue_times(stamps: Stamps, name: str, clocks: Clocks) -> Ints:
    present = np.asarray(pc.not_equal(stamps.table.text(name), ""))
    table = stamps.table.take(present)
    zone = stamps.clock or clocks.file or clocks.customers
    written = read_column(table, name, stamps.order, zone)
    times: Ints = written.days + written.seconds
    if written.offsets is not None or names.says(name, "utc|gmt"):
        if zone is None or np.isnan(offsets := 0.0 if written.offsets is None else written.offsets).any():
            raise table.fault(0, name, "needs a zone for every time. Give --tz, and write each issue time alike.")
        times = (times - offsets).astype(np.int64)
    elif zone is not None:  # of two instants with one label, the later: a run is never known too early
        later = np.zeros(len(times), bool)
        times = instants(as_index(times, None).tz_localize(zone, ambiguous=later, nonexistent="shift_forward"))
    issued = np.full(len(present), OBSERVED)
    issued[present] = times
    return issued


def _tracks(rows: Rows, suffix: str, zone: tzinfo | None) -> Weather:
    alone = Step(3600 if wall_of(rows.times[:1], zone)[0] % DAY else DAY)  # tomorrow's weather may be one row
    rows, step = on_whole_periods(rows, zone, alone)
    starts = np.flatnonzero(np.r_[True, rows.issued[1:] != rows.issued[:-1]])
    runs = [slice(start, end) for start, end in zip(starts, [*starts[1:], len(rows.times)], strict=True)]
    steps = [(usual_step(rows.times[run]) if step.sub_daily else None) or step for run in runs]
    tracks, repairs = [], list(rows.repairs)
    for column, raw in rows.values.items():
        name = column + suffix
        values, found = screen_input(name, names.kind_of(name), as_index(rows.times, zone), raw)
        repairs += found
        for run, run_step in zip(runs, steps, strict=True):
            issued = None if rows.issued[run.start] == OBSERVED else rows.issued[run]
            tracks.append(Track(name, run_step, rows.times[run], values[run], issued))
    return Weather(tuple(tracks), rows.notes, tuple(repairs))


def from_service(service: open_meteo.Service, first: int, last: int, taken: list[str]) -> Weather:
    """The file's own columns may be in other units or from elsewhere, so the service's never join them."""
    subjects = {names.subject(name) for name in taken}
    tracks = (
        replace(track, name=f"open_meteo_{track.name}") if names.subject(track.name) in subjects else track
        for track in service.weather(first, last)
    )
    return Weather(tuple(tracks), open_meteo.NOTES)
