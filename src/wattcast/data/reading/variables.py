"""Long tables whose rows each hold one variable, such as load or temperature, made wide."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from wattcast.data.history import Ints
from wattcast.data.reading import names
from wattcast.data.reading.limits import Allowance
from wattcast.data.reading.numbers import holds_numbers
from wattcast.data.reading.options import ReadOptions, listed
from wattcast.data.reading.stamps import Stamps
from wattcast.data.reading.table import Table, column_names, key, quoted

_MOST_VARIABLES = 200


def widened(stamps: Stamps, options: ReadOptions) -> Stamps:
    """With a column for each variable if one column names variables, and otherwise as it is."""
    table, stated_id = stamps.table, key(str(options.get("id") or ""))
    free = [name for name in table.columns if name not in stamps.columns and key(name) != stated_id]
    numeric = [name for name in free if holds_numbers(table, name)]
    values = [name for name in numeric if not names.is_bookkeeping(name) and not names.says(name, names.ID)]
    if len(values) != 1:
        return stamps
    worded = (name for name in free if name not in numeric and not names.is_just(name, "unique id|item id"))
    label = next((name for name in worded if _names_variables(table, name, listed(options.get("target")))), None)
    if label is None:
        return stamps

    variable = _codes(table, label)
    rest = [name for name in table.columns if name not in (label, *values)]
    place = _wide_rows(stamps, variable, [name for name in rest if name not in stamps.columns])
    first, leading = (np.unique(codes, return_index=True)[1] for codes in (place, variable))
    Allowance().add_cells(len(first), len(leading), f"{table.name}, with a column for each {label!r},")
    titles = table.take(leading).text(label).to_pylist()
    for name in [name for name in rest if names.is_just(name, names.UNIT_COLUMN)][:1]:
        units = table.take(leading).text(name).to_pylist()
        titles = [f"{title} ({unit})" if unit else title for title, unit in zip(titles, units, strict=True)]
        rest.remove(name)

    wide = replace(stamps, table=table.only(rest)).take(first)
    columns = dict(wide.table.columns)
    for code, title in enumerate(column_names([*rest, *titles], table.name)[len(rest) :]):
        source = np.full(len(first), -1)
        source[place[variable == code]] = np.flatnonzero(variable == code)
        columns[title] = table.columns[values[0]].take(pa.array(source, mask=source < 0))
    note = f"{label!r} names each row's variable: {quoted(titles)}."
    return replace(wide, table=replace(wide.table, columns=columns)).noting(note)


def _names_variables(table: Table, name: str, targets: list[str]) -> bool:
    """Meters may be called T1 or Snowy, so it takes something to forecast beside something that explains it."""
    labels = table.text(name).unique()
    if len(labels) > _MOST_VARIABLES:
        return False
    kinds = {label: names.kind_of(label) for label in labels.to_pylist()}
    plain = [label for label, kind in kinds.items() if kind == "other"]
    loads = [label for label in plain if names.says(label, rf"{names.LOAD}|power|generation|^y$")]
    prices = [label for label in plain if names.says(label, names.PRICE)]
    if len(plain) == len(kinds):
        return bool(prices and set(loads) - set(prices))
    titled = names.says(name, "variable|parameter|metric|measure(ment)?") and "temperature" in kinds.values()
    return bool(loads or prices or (plain and titled) or set(map(key, plain)) & set(map(key, targets)))


def _codes(table: Table, name: str) -> Ints:
    return np.asarray(table.text(name).dictionary_encode().indices)


def _wide_rows(stamps: Stamps, variable: Ints, others: list[str]) -> Ints:
    """Each row's place in the wide table. A time that a variable has twice gets two rows, as it would have there."""
    keys = pd.DataFrame({"wall": stamps.wall, "offset": 0 if stamps.offsets is None else stamps.offsets})

    def repeats(frame: pd.DataFrame) -> Ints:
        return frame.groupby([*frame.columns, variable], dropna=False).cumcount().to_numpy()

    # An id tells apart rows that would clash. A flag of quality does not, and a row number tells all apart.
    for name in sorted(others, key=lambda name: not names.says(name, names.ID)):
        codes = _codes(stamps.table, name)
        finer = keys.assign(**{f"column {name}": codes})
        if codes.max() < len(codes) / 2 and repeats(finer).sum() < 0.6 * repeats(keys).sum():
            keys = finer
    return keys.groupby([*keys.columns, repeats(keys)], dropna=False, sort=False).ngroup().to_numpy()
