"""A weather station's files, read into a history of daily temperatures."""

from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.extremes import TARGET, daily_history
from wattcast.data.history import Floats, History
from wattcast.data.reading import names
from wattcast.data.reading.clock import usual_step
from wattcast.data.reading.columns import id_column
from wattcast.data.reading.degrees import in_degrees, parse_unit, settle_unit
from wattcast.data.reading.files import tables
from wattcast.data.reading.labels import pick
from wattcast.data.reading.options import FileOptions, Names, Source, check
from wattcast.data.reading.periods import excluded_periods, within
from wattcast.data.reading.rows import Part, Rows, one_series
from wattcast.data.reading.spacing import Grid, check_span
from wattcast.data.reading.stamps import Stamps, read_stamps
from wattcast.data.reading.table import key, quoted, source_name
from wattcast.data.reading.thermometers import Role, by_element, flagged, temperature_columns, titled
from wattcast.data.repairs import in_order, is_code
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError

_STATION = r"(\w+ )*(stations?( id| number| no| code| name)?|staid|stn|climate id|wmo( id)?)|(location )?id|name"
_HOUR = 3600
_TWO_VALUES = "If the rows are of different stations, name their column with --id. Otherwise delete the wrong rows."


class StationOptions(FileOptions, total=False):
    """`id` is the column that tells stations apart, and `station` the one to read."""

    id: str | None
    station: str | None
    unit: str | None
    exclude: Names | None


def read_station(source: Source, **options: Unpack[StationOptions]) -> History:
    """A row for every day. `readings` is halfway between the day's extremes, NaN where unknown; nothing is filled.

    >>> frame = pd.DataFrame({"date": ["2024-01-01", "2024-01-03"], "tmax": [10, 7], "tmin": [2, 1]})
    >>> read_station(frame, unit="C").readings.tolist()
    [6.0, nan, 4.0]
    """
    shared, given = check(options, StationOptions), parse_unit(options.get("unit"))
    found = [part for table in tables(source, shared, TARGET) for part in by_element(titled(table))]
    name = source_name(found)
    stamped, station = _one_station(read_stamps(found, shared, None), options.get("id"), options.get("station"), name)
    chosen = zip(stamped, temperature_columns(stamped, options.get("target")), strict=True)
    parts, units = zip(*(_daily_part(stamps, columns) for stamps, columns in chosen if columns), strict=True)
    rows = _with_temperatures(one_series(list(parts), _TWO_VALUES), name)
    check_span(rows, Step(DAY), None)

    grid = Grid.covering(rows.times[0], rows.times[-1], Step(DAY), None)
    columns = {title: grid.spread(grid.rows_of(rows.times), values) for title, values in rows.values.items()}
    doubted = {role: columns.pop(f"{role} flag") == 1 for role in list(columns) if not role.endswith("flag")}
    trusted = pd.DataFrame(columns, grid.times).mask(pd.DataFrame(doubted, grid.times))
    unit, why = settle_unit(given, set().union(*units), trusted, name)
    excluded = within(excluded_periods(options.get("exclude"), None, [rows.times], name), grid.starts, grid.edges[1:])
    history = daily_history(name, grid.times, columns, doubted, excluded, unit)
    notes = tuple(dict.fromkeys((*rows.notes, why, *history.notes)))
    return replace(history, series=station, repairs=in_order((*rows.repairs, *history.repairs)), notes=notes)


def _one_station(
    stamped: list[Stamps], id_name: str | None, wanted: str | None, source: str
) -> tuple[list[Stamps], str | None]:
    """The rows of one station. A file that names none is taken to be of that station too."""
    labels = [_station_labels(stamps, id_name) for stamps in stamped]
    named = [each.drop_duplicates(each.columns[0], keep="last") for each in labels if len(each.columns)]
    if not named:
        if wanted is not None:
            raise InputError(f"{source} has no column of stations. Leave out --station, or name that column with --id.")
        return stamped, None
    stations = {row[0]: row for each in named for row in each.itertuples(index=False, name=None)}
    station = pick(wanted, stations.values(), "--station", source)
    chosen = [
        stamps.take((each.iloc[:, 0] == station[0]).to_numpy()) if len(each.columns) else stamps
        for stamps, each in zip(stamped, labels, strict=True)
    ]
    return [stamps for stamps in chosen if len(stamps.wall)], " ".join(station).strip() or None


def _station_labels(stamps: Stamps, id_name: str | None) -> pd.DataFrame:
    """Each row's station: its number first, since a name may change or be shared."""
    table = stamps.table
    titles = [] if id_name else [name for name in table.columns if names.is_just(name, _STATION)]
    # A bare "id" with a new value in every row counts the rows.
    titles = [
        name for name in titles if key(name) != "id" or len(table.text(name).unique()) <= len(table.rows) // 2 + 1
    ]
    titles = sorted(titles, key=lambda name: names.says(name, "name"))
    titles = titles or list(filter(None, [id_column([stamps], id_name, ())]))
    return pd.DataFrame({name: table.text(name).to_pandas() for name in titles})


def _daily_part(stamps: Stamps, columns: dict[Role, str]) -> tuple[Part, set[str]]:
    """One table's temperatures by day, each beside its flag, and the units that the table states."""
    table, step = stamps.table, usual_step(stamps.wall) or Step(DAY)
    if (step.mean_seconds > DAY and len(stamps.wall) > 3) or 3 * _HOUR < step.mean_seconds < DAY:
        raise InputError(
            f"{table.name}: most rows are {step} apart. Give daily temperatures, or readings at most 3 hours apart."
        )
    converted, units, notes = in_degrees(table, list(columns.values()))
    values: dict[str, Floats] = {}
    for (role, column), degrees in zip(columns.items(), converted, strict=True):
        values[role] = np.where(is_code(degrees), np.nan, degrees)
        values[f"{role} flag"] = np.where(np.isnan(values[role]), np.nan, flagged(table, column))
    if step.sub_daily:
        stamps, values = _extremes_of_whole_days(stamps, values, step)
        notes.append(f"Each whole day's extremes are those of {quoted(columns.values())}, by the clock of the file.")
    else:
        stamps = stamps.on_days(stamps.wall // DAY)
        notes.append(f"The day's {', '.join(f'{role} is {column!r}' for role, column in columns.items())}.")
    return Part(stamps.noting(*notes), values), units


def _extremes_of_whole_days(stamps: Stamps, values: dict[str, Floats], step: Step) -> tuple[Stamps, dict[str, Floats]]:
    """A whole day has a reading in every step. Of 24 hours one may lack, as it does when the clock goes forward."""
    wall, slot = stamps.wall - stamps.ends, max(step.seconds, _HOUR)
    if len(np.unique(wall)) < 0.6 * len(wall):
        raise InputError(f"{stamps.table.name} has most times more than once. {_TWO_VALUES}")
    days, first = np.unique(wall // DAY, return_index=True)
    daily: dict[str, Floats] = {}
    for role, extreme in (("maximum", "max"), ("minimum", "min")):
        own = role if role in values else "mean"
        if own in values:
            readings = pd.DataFrame({"day": wall // DAY, "slot": wall // slot, "value": values[own]})
            by_day = readings[values[f"{own} flag"] == 0].groupby("day")
            whole = by_day["slot"].nunique() >= DAY // slot - (slot == _HOUR)
            daily[role] = by_day["value"].agg(extreme)[whole].reindex(days).to_numpy()
            daily[f"{role} flag"] = daily[role] * 0
    return stamps.take(first).on_days(days), daily


def _with_temperatures(rows: Rows, source: str) -> Rows:
    """From the first day that has both extremes or a mean, to the last."""
    nothing = np.full(len(rows.times), np.nan)
    maximum, minimum, mean = (rows.values.get(role, nothing) for role in ("maximum", "minimum", "mean"))
    known = np.flatnonzero(~np.isnan(maximum + minimum) | ~np.isnan(mean))
    if len(known):
        return rows.take(slice(known[0], known[-1] + 1))
    for role, other in (("maximum", "minimum"), ("minimum", "maximum")):
        if role in rows.values and other not in rows.values:
            raise InputError(
                f"{source} has the daily {role} but no {other}. Give the file of the {other} too, "
                "or name with --target the one column to use alone."
            )
    raise InputError(f"{source} has no whole day of temperatures. Check the file and --target.")
