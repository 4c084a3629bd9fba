"""Which country a clock belongs to, and which clock a country keeps, from the time zone database."""

from functools import cache
from importlib.resources import files

import holidays

from wattcast.errors import InputError


def public_holidays(region: str, years: range) -> holidays.HolidayBase:
    """The public holidays of an ISO 3166 country or subdivision, such as `DE` or `AU-NSW`."""
    country, _, subdivision = region.partition("-")
    try:
        return holidays.country_holidays(country, subdivision or None, years, language="en_US")
    except (NotImplementedError, TypeError):  # the library looks the code up among all of its own names
        known = holidays.list_supported_countries().get(country)
        choices = f"{country} has: {', '.join(known)}" if known else "Give an ISO 3166 code, such as DE or AU-NSW"
        raise InputError(f"--country {region} has no holiday calendar. {choices}.") from None


@cache
def region_of(zone: str) -> str | None:
    """The country that keeps this clock, with its subdivision where the zone is described as just one."""
    zone = _current_name(zone)
    for country, name, description in _zones():
        if name == zone and hasattr(holidays, country):
            named = _subdivisions_in(country, description)
            return f"{country}-{named[0]}" if len(named) == 1 else country
    return None


@cache
def zone_of(region: str) -> str | None:
    """A clock that people in the region live by. It only dates daylight saving, and never moves a time."""
    country, _, subdivision = region.partition("-")
    zones = [(name, description) for code, name, description in _zones() if code == country]
    own = [name for name, description in zones if subdivision in _subdivisions_in(country, description)]
    return next(iter(own + [name for name, _ in zones]), None)


def _subdivisions_in(country: str, description: str) -> list[str]:
    aliases = public_holidays(country, range(0)).subdivisions_aliases
    return [code for name, code in aliases.items() if description in (name, f"{name} (most areas)")]


def _current_name(zone: str) -> str:
    """Asia/Kolkata for Asia/Calcutta. A name such as CET is linked to one city too, but belongs to no country."""
    if "/" not in zone or any(name == zone for _, name, _ in _zones()):
        return zone
    links = (line.split() for line in _lines_of("tzdata.zi") if line.startswith("L "))
    return next((current for _, current, old in links if old == zone), zone)


@cache
def _zones() -> list[tuple[str, str, str]]:
    rows = [[*line.split("\t"), ""] for line in _lines_of("zone.tab") if not line.startswith("#")]
    return [(row[0], row[2], row[3]) for row in rows]


def _lines_of(name: str) -> list[str]:
    return files("tzdata").joinpath(f"zoneinfo/{name}").read_text(encoding="utf-8").splitlines()
