"""The steps of reading, in order."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import product
from typing import Unpack
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa

from wattcast.data.failures import Failure, refusal, sparing
from wattcast.data.history import History
from wattcast.data.open_meteo import Service
from wattcast.data.reading.clock import Clocks, check_starts, clock_shown_by, parse_zone
from wattcast.data.reading.columns import choose_targets, id_column, measured, with_empty_targets
from wattcast.data.reading.files import tables
from wattcast.data.reading.hierarchies import meanings
from wattcast.data.reading.options import Names, ReadOptions, Source, check, listed, step_followed
from wattcast.data.reading.periods import excluded_periods
from wattcast.data.reading.rows import Part, Rows, gather
from wattcast.data.reading.series import WEATHER_REACH, Request, build_history
from wattcast.data.reading.site import placed
from wattcast.data.reading.spacing import check_step
from wattcast.data.reading.stamps import Stamps, read_stamps
from wattcast.data.reading.table import find, find_all, key, quoted, source_name
from wattcast.data.reading.units import with_units
from wattcast.data.reading.variables import widened
from wattcast.data.reading.weather import Weather, from_files, from_service
from wattcast.data.step import Step
from wattcast.errors import InputError


def read(
    source: Source,
    *,
    benchmark: str | None = None,
    failures: list[Failure] | None = None,
    named: Sequence[str] = (),
    **options: Unpack[ReadOptions],
) -> list[History]:
    """One history for each series in `source`: a path, several, "-", or a pandas or Polars frame.

    Given `failures`, a named series that cannot be read is added to them, and spares the rest.
    Without --target or an id, any columns that are `named` are the targets.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"time": ["2024-01-01 00:00", "2024-01-01 01:00"], "load": [5, 6]})
    >>> [history] = read(frame, tz="Europe/Berlin")
    >>> str(history.step), history.readings.tolist()
    ('1h', [5.0, 6.0])
    """
    check(options)
    continued = step_followed(options)
    stated = Clocks(parse_zone(options.get("tz"), "--tz"), parse_zone(options.get("file_tz"), "--file-tz"))
    step = _requested_step(options.get("step"))
    service = None
    if (location := options.get("location")) is not None:
        service = Service.at(location, options.get("weather_key"), options.get("weather_url"))

    stamped = read_stamps(tables(source, options), options, stated.file or stated.customers)
    stamped = [with_units(widened(stamps, options)) for stamps in stamped]
    stamped = [with_empty_targets(stamps, options) for stamps in stamped] if continued else stamped
    weather_stamped = _weather_stamps(options, stated)
    first = stamped[0].table
    name = source_name([stamps.table for stamps in stamped])
    clocks = _clocks(stamped, weather_stamped, stated)

    every_column = dict.fromkeys(column for stamps in stamped + weather_stamped for column in stamps.table.columns)
    ignored = find_all(options.get("ignore"), every_column, "--ignore", name)
    label = id_column(stamped, options.get("id"), ignored)
    rival = None if benchmark is None else find(benchmark, first.columns, "--benchmark", name)
    taken = [*stamped[0].columns, *ignored, *filter(None, [label, rival])]
    ahead = [column for column in first.columns if key(column) in map(key, listed(options.get("ahead")))]
    columns_named = list(meanings(() if label else named, first.columns.keys() - taken).values())
    targets = choose_targets(first, options.get("target") or columns_named, taken, ahead)
    parts = [_part(stamps, targets, rival, label, ignored, ahead) for stamps in stamped]
    if options.get("stamps") is None:
        check_starts(stamped[0])
    stacked = gather(parts, label, clocks, failures=failures)

    columns, skipped = dict.fromkeys(column for rows in stacked.values() for column in rows.values), {*targets, rival}
    inputs = [column for column in columns if column not in skipped]
    weather = dict.fromkeys(stacked, Weather())
    if weather_stamped:
        weather = from_files(weather_stamped, label, list(stacked), [*ignored, *targets], clocks)
    if service:
        given = inputs + [track.name for found in weather.values() for track in found.tracks]
        fetched = _fetch(service, stacked, targets, given, clocks.customers, name)
        weather = {series: found + fetched for series, found in weather.items()}

    excluded = excluded_periods(options.get("exclude"), clocks.customers, [r.times for r in stacked.values()], name)
    request = Request(name, clocks.customers, step, excluded, inputs, rival, options.get("kind"), continued)
    histories = []
    for series, target in product(stacked, targets):
        with sparing(title := _series_name(series, target, targets), failures):
            rows = stacked[series].only([target, *inputs, rival])
            histories.append(build_history(rows, target, title, weather[series], request))
    if failures and not histories:
        raise refusal(failures)

    histories = placed(histories, options.get("site"), service)

    notes = [note for stamps in stamped for note in stamps.table.notes]
    notes += _clock_notes(stamped, stated, clocks, histories[0])
    notes.append(f"The target is {quoted(targets)}" + (f", with a series for each {label!r}." if label else "."))
    filled = [column for column, cells in first.columns.items() if cells.null_count < len(cells)]
    unused = [column for column in filled if column not in parts[0].values and column not in taken]
    if unused:
        notes.append(f"Not used as inputs: {quoted(unused)}.")
    country = str(options.get("country") or "").strip().upper() or None
    zone = _stated_zone(stamped[0], stated)
    return [
        replace(history, country=country, zone=zone, notes=tuple(dict.fromkeys((*notes, *history.notes))))
        for history in _known_ahead(histories, options.get("ahead"))
    ]


def _requested_step(text: str | None) -> Step | None:
    if text is None:
        return None
    step = Step.parse(text, "--step")
    check_step(step, f"--step {text} cannot be used")
    return step


def _weather_stamps(options: ReadOptions, stated: Clocks) -> list[Stamps]:
    if (source := options.get("weather")) is None:
        return []
    shared: ReadOptions = {"dates": options.get("dates"), "encoding": options.get("encoding")}
    found = tables(source, {**shared, "decimal": options.get("decimal")})
    found = [replace(table, name="the weather frame") if table.name == "the frame" else table for table in found]
    return read_stamps(found, shared, stated.file or stated.customers)


def _clocks(stamped: list[Stamps], weather_stamped: list[Stamps], stated: Clocks) -> Clocks:
    if stated.file and all(
        stamps.offsets is not None and not np.isnan(stamps.offsets).any() for stamps in stamped + weather_stamped
    ):
        raise InputError(
            f"{stamped[0].table.name}: the times carry their own offsets, so --file-tz cannot apply. "
            "Leave it out; --tz gives the customers' clock."
        )
    return Clocks(stated.customers or stated.file or clock_shown_by(stamped), stated.file)


def _stated_zone(stamps: Stamps, stated: Clocks) -> str | None:
    kind = stamps.table.columns[stamps.columns[0]].type
    if stated.customers is None and pa.types.is_timestamp(kind) and kind.tz and isinstance(stamps.clock, ZoneInfo):
        return stamps.clock.key
    return None if stated.customers is None else str(stated.customers)


def _clock_notes(stamped: list[Stamps], stated: Clocks, clocks: Clocks, history: History) -> list[str]:
    if not history.step.sub_daily:
        return []
    if clocks.customers is None:
        return ["No time zone is known, so the clock is taken as it stands; --tz gives one."]
    if stated.customers is None and _stated_zone(stamped[0], stated) in (None, "UTC"):
        seasons = history.times[np.linspace(0, len(history.times) - 1, 50).astype(int)]
        offsets = " and ".join(sorted({time.isoformat()[-6:] for time in seasons}))
        return [f"Times keep the file's offset from UTC, {offsets}. --tz gives the customers' zone and holidays."]
    written = stated.file or (stamped[0].clock if stamped[0].offsets is None else None)
    return [f"Times were read in {written} and are shown in {clocks.customers}."] if written else []


def _part(
    stamps: Stamps,
    targets: list[str],
    rival: str | None,
    label: str | None,
    ignored: list[str],
    ahead: list[str],
) -> Part:
    table = stamps.table
    spelled = {key(column): column for column in table.columns}
    if missing := [target for target in targets if key(target) not in spelled]:
        raise InputError(
            f"{table.name} has no column {quoted(missing)}, which the first file has. "
            "Give files of one layout; a file of weather goes to --weather."
        )
    own = [target if target in table.columns else spelled[key(target)] for target in targets]
    values = measured(table, [*stamps.columns, *ignored, label or ""], [*own, *ahead, rival or ""])
    return Part(stamps, {column: values[column] for column in (*own, *values)})


def _series_name(series: str | None, target: str, targets: list[str]) -> str | None:
    if len(targets) == 1:
        return series
    return target if series is None else f"{series}/{target}"


def _fetch(
    service: Service,
    stacked: dict[str | None, Rows],
    targets: list[str],
    given: list[str],
    zone: tzinfo | None,
    source: str,
) -> Weather:
    if zone is None:
        raise InputError(f"{source} has no time zone, so weather cannot be lined up with it. Give --tz.")
    read_at = np.concatenate([rows.times[~np.isnan(rows.values[t])] for rows in stacked.values() for t in targets])
    if not len(read_at):
        read_at = np.concatenate([rows.times for rows in stacked.values()])
    return from_service(service, int(read_at.min()), int(read_at.max()) + WEATHER_REACH, given)


def _known_ahead(histories: list[History], wanted: Names | None) -> list[History]:
    """--ahead replaces the default list. Holidays are known ahead whatever it says."""
    columns = dict.fromkeys(item.name for history in histories for item in history.inputs)
    chosen = None
    if wanted is not None and listed(wanted):
        none = listed(wanted) == ["none"]
        chosen = [] if none else find_all(wanted, columns, "--ahead", histories[0].source)
    marked = []
    for history in histories:
        inputs = history.inputs
        if chosen is not None:
            inputs = tuple(replace(item, ahead=item.name in chosen or item.kind == "holiday") for item in inputs)
        groups = {
            "Known ahead: {}.": [item.name for item in inputs if item.ahead],
            "Known only up to the issue time: {}. --ahead changes that.": [i.name for i in inputs if not i.ahead],
            "Forecasts of {} are used as they were known.": [i.name for i in inputs if i.ahead and i.runs],
        }
        notes = (sentence.format(quoted(group)) for sentence, group in groups.items() if group)
        marked.append(replace(history, inputs=inputs, notes=(*history.notes, *notes)))
    return marked
