"""Checks of the jobs' options."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.models.annual.fuel_mix import FUELS


def check_years(years: object, most: int) -> None:
    if not isinstance(years, int | np.integer) or not 1 <= years <= most:
        raise InputError(f"--years {years!r} is out of range. Give a whole number from 1 to {most}.")


def check_year(option: str, year: object) -> None:
    if year is not None and not isinstance(year, int | np.integer):
        raise InputError(f"{option} {year!r} is not a year. Give a whole number, such as 1990.")


def last_year(years: "pd.Index[int]", until: int | None, source: str) -> int:
    """The last of `years` that the models see."""
    check_year("--until", until)
    if until is not None and until < years[0]:
        raise InputError(f"--until {until} is before {source} begins. Give a year from {years[0]} to {years[-1]}.")
    return int(years[-1] if until is None else years[years <= until][-1])


def model_among(name: str, known: Collection[str]) -> str:
    if (plain := str(name).strip().lower()) not in known:
        raise InputError(f"--model {name} is not a model of this command. Choose from {', '.join(known)}.")
    return plain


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
