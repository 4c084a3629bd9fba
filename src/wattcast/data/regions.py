"""Which country a clock belongs to, and which clock a country keeps, from the time zone database."""

from functools import cache
from importlib.resources import files

import holidays

from wattcast.errors import InputError


def public_holidays(region: str, years: range) -> holidays.HolidayBase:
    """The public holidays of an ISO 3166 country or subdivision, such as `DE` or `AU-NSW`."""
    country, _, subdivision = region.partition("-")
    try:
        if not country.isupper():  # the library looks the code up among all of its own names
            raise NotImplementedError
        return holidays.country_holidays(country, subdivision or None, years, language="en_US")
    except NotImplementedError:
        known = holidays.list_supported_countries().get(country)
        choices = f"{country} has: {', '.join(known)}" if known else "Give an ISO 3166 code, such as DE or AU-NSW"
        raise InputError(f"--country {region} has no holiday calendar. {choices}.") from None


def region_of(zone: str) -> str | None:
    """The country that keeps this clock, with its subdivision where the zone is described as just one."""
    for country, name, description in _zones():
        if name == zone and hasattr(holidays, country):
            named = _subdivisions_in(country, description)
            return f"{country}-{named[0]}" if len(named) == 1 else country
    return None


def zone_of(region: str) -> str | None:
    """A clock that people in the region live by. It only dates daylight saving, and never moves a time."""
    country, _, subdivision = region.partition("-")
    zones = [(name, description) for code, name, description in _zones() if code == country]
    own = [name for name, description in zones if subdivision in _subdivisions_in(country, description)]
    return next(iter(own + [name for name, _ in zones]), None)


def _subdivisions_in(country: str, description: str) -> list[str]:
    aliases = public_holidays(country, range(0)).subdivisions_aliases
    return [code for name, code in aliases.items() if description in (name, f"{name} (most areas)")]


@cache
def _zones() -> list[tuple[str, str, str]]:
    lines = files("tzdata").joinpath("zoneinfo/zone.tab").read_text(encoding="utf-8").splitlines()
    rows = [[*line.split("\t"), ""] for line in lines if not line.startswith("#")]
    return [(row[0], row[2], row[3]) for row in rows]
