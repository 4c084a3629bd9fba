"""One series out of several that are stacked in a file: a station, a ticker, a country."""

from collections.abc import Iterable

from wattcast.data.reading.table import key, quoted
from wattcast.errors import InputError


def pick(wanted: str | None, series: Iterable[tuple[str, ...]], option: str, source: str) -> tuple[str, ...]:
    """The series that `wanted` means. Each has one or more labels, such as a number and a name.

    >>> pick("choshi", [("47420", "NEMURO, JA"), ("47648", "CHOSHI, JA")], "--station", "a.csv")
    ('47648', 'CHOSHI, JA')
    """
    series = list(dict.fromkeys(series))
    matches = series
    if wanted is not None:
        sought = _plain(str(wanted))
        matches = [labels for labels in series if sought in map(_plain, (*labels, " ".join(labels)))]
        matches = matches or [labels for labels in series if sought and sought in _plain(" ".join(labels))]
        # Part of a name will do, but part of a number is another number.
        matches = [labels for labels in matches if not sought.isdecimal() or sought in map(_plain, labels)]
    if len(matches) == 1:
        return matches[0]
    listed = quoted(" ".join(labels) for labels in matches or series)
    if not matches:
        raise InputError(f"{source} has no {str(wanted)!r}. Give {option} one of {listed}.")
    raise InputError(f"{source} holds {len(matches)} series: {listed}. Choose one with {option}.")


def _plain(label: str) -> str:
    return key(label).lstrip("0") or key(label)
