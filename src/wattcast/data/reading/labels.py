"""One series out of several that are stacked in a file: a station, a ticker, a country."""

import re
from collections.abc import Iterable

from wattcast.data.reading.options import Names, listed
from wattcast.data.reading.table import key, quoted, without_unit
from wattcast.errors import InputError


def pick(wanted: str | None, series: Iterable[tuple[str, ...]], option: str, source: str) -> tuple[str, ...]:
    """The series that `wanted` means. Each has one or more labels, such as a number and a name.

    >>> pick("choshi", [("47420", "NEMURO, JA"), ("47648", "CHOSHI, JA")], "--station", "a.csv")
    ('47648', 'CHOSHI, JA')
    >>> pick("york", [("YORKTON",), ("NEW YORK",)], "--station", "a.csv")
    ('NEW YORK',)
    """
    series = list(dict.fromkeys(series))
    matches = series
    if wanted is not None:
        sought = _plain(str(wanted))
        matches = [labels for labels in series if sought in map(_plain, (*labels, " ".join(labels)))]
        # Some words of a name will do, but part of a word or a number is another name: ETH is not ETHFI.
        if not matches and not sought.isdecimal() and (words := _words(str(wanted))):
            matches = [labels for labels in series if words <= _words(" ".join(labels))]
    if len(matches) == 1:
        return matches[0]
    choices = quoted(" ".join(labels) for labels in matches or series)
    if not matches:
        raise InputError(f"{source} has no {str(wanted)!r}. Give {option} one of {choices}.")
    raise InputError(f"{source} holds {len(matches)} series: {choices}. Choose one with {option}.")


def series_and_column(
    target: Names | None, series: Iterable[tuple[str, ...]], columns: list[str], source: str
) -> tuple[tuple[str, ...], str | None]:
    """Where --target may name one of `series`, one of `columns`, or both: that series, and the word for the column."""
    words = [target] if isinstance(target, str) and target in columns else listed(target)
    series = list(dict.fromkeys(series))
    if isinstance(target, str) and any(target in labels for labels in series):  # a name may hold a comma
        words = [target]
    titles = {key(spelling) for name in columns for spelling in (name, without_unit(name))}
    labelled = [word for word in words if key(word) not in titles]
    if len(series) < 2:
        labelled = [word for word in labelled if any(key(word) in map(key, labels) for labels in series)]
    chosen = pick(next(iter(labelled), None), series, "--target", source) if series else ()
    rest = [word for word in words if word not in labelled[:1]]
    if len(rest) > 1:
        raise InputError(f"{source}: --target names {quoted(words)}, and one series is read at a time. Give one.")
    return chosen, next(iter(rest), None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _plain(label: str) -> str:
    return key(label).lstrip("0") or key(label)
