"""Which rows of a yearly table are a country's."""

from difflib import get_close_matches

import pandas as pd

from wattcast.data.reading.names import is_just
from wattcast.data.reading.table import key, quoted
from wattcast.data.reading.yearly import Yearly
from wattcast.errors import InputError

_WORLD = r"(total )?world( total)?|global"
_LONGEST_CODE = 3

Labels = tuple[str, ...]


def rows_of(table: Yearly, country: str | None) -> tuple[pd.DataFrame, str | None]:
    """The rows by year, and the file's own name for the country. By default they are the world's."""
    if not table.labels:
        if country is not None:
            raise InputError(f"--country cannot apply: {table.source} has no column of countries. Leave it out.")
        return table.frame.set_index("year"), None
    labels = table.frame[list(table.labels)]
    series = list(labels.drop_duplicates().itertuples(index=False, name=None))
    world = [each for each in series if any(is_just(label, _WORLD) for label in each)]
    found = (world or series) if country is None else _named(str(country), series, table.source)
    if len(found) > 1:
        choices = quoted(map(" ".join, found))
        raise InputError(f"{table.source} holds {len(found)} series: {choices}. Choose one with --country.")
    return table.frame[(labels == list(found[0])).all(axis=1)].set_index("year"), max(found[0], key=len)


def _named(country: str, series: list[Labels], source: str) -> list[Labels]:
    """By its name or its ISO code, or else by part of a name that is no other country's: UK is not Ukraine."""
    from holidays.registry import COUNTRIES

    spellings = {key(name): set(map(key, names)) for names in COUNTRIES.values() for name in names}
    sought, keys = key(country), {each: set(map(key, (*each, " ".join(each)))) for each in series}
    exact = [each for each in series if sought in keys[each]]
    coded = [each for each in series if spellings.get(sought, set()) & keys[each]]
    partly = [each for each in series if sought in key(" ".join(each)) and not keys[each] & spellings.keys()]
    if found := exact or coded or partly * (len(sought) > _LONGEST_CODE):
        return found
    titles = {max(each, key=len).casefold(): max(each, key=len) for each in series}
    close = [titles[each] for each in get_close_matches(country.casefold(), titles)]
    choices = quoted(dict.fromkeys([*close, *titles.values()]))
    raise InputError(f"{source} has no {country!r}. Give --country one of {choices}.")
