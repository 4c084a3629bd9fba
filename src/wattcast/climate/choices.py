"""Checks of the jobs' options."""

from collections.abc import Collection, Mapping

import numpy as np

from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.models.annual.fuel_mix import FUELS


def check_years(years: object, most: int) -> None:
    if not isinstance(years, int | np.integer) or not 1 <= years <= most:
        raise InputError(f"--years {years} is out of range. Give a whole number from 1 to {most}.")


def check_year(option: str, year: object, first: int, last: int, source: str) -> None:
    if year is not None and not (isinstance(year, int | np.integer) and first <= year <= last):
        raise InputError(f"{option} {year} is not a year of {source}. Give one from {first} to {last}.")


def check_model(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"--model {name} is not a model of this command. Choose from {', '.join(known)}.")


def assignments(given: Names | Mapping[str, str] | None, option: str, example: str) -> dict[str, str]:
    """
    >>> assignments("Coal=-3%, gas=2%", "--growth", "-3%")
    {'coal': '-3%', 'gas': '2%'}
    """
    found: dict[str, str] = {}
    for text in [f"{fuel}={value}" for fuel, value in given.items()] if isinstance(given, Mapping) else listed(given):
        name, _, value = (part.strip() for part in text.partition("="))
        if name.lower() not in FUELS or not value:
            raise InputError(
                f"{option} {text!r} is not understood. Give one of {', '.join(FUELS)}, as in coal={example}."
            )
        if found.setdefault(name.lower(), value) != value:
            raise InputError(f"{option} has {name} twice. Give it once.")
    return found
