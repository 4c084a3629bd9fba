"""Weather from Open-Meteo: what was observed, the current forecast, and forecasts as they were days ahead."""

import hashlib
import json
import logging
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote_plus

import numpy as np

from wattcast.data.daylight import parse_place
from wattcast.data.history import Floats, Ints
from wattcast.data.runs import Track
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError

if TYPE_CHECKING:
    import httpx

NOTES = (
    "Weather data by Open-Meteo.com (https://open-meteo.com/), under CC BY 4.0 "
    "(https://creativecommons.org/licenses/by/4.0/), fitted here to the load's times.",
    "Open-Meteo's free service is for non-commercial use only; other use needs a subscription and --weather-key.",
)
TIMEOUT_SECONDS = 60.0
WAITS_SECONDS = (2.0, 10.0, 60.0)

_VARIABLES = {
    "temperature_2m": "temperature",
    "dew_point_2m": "dew_point",
    "wind_speed_10m": "wind_speed",
    "shortwave_radiation": "radiation",
}
_OF_THE_HOUR_BEFORE = ("shortwave_radiation",)
_HOUR = Step(3600)
_LEADS = range(1, 8)
_FIRST_OBSERVATION, _FIRST_RUN = date(1940, 1, 1), date(2024, 1, 1)
_ARCHIVE_LAG = timedelta(7)
_FRESH_SECONDS = 3600
_PUBLICATION_SECONDS = 6 * 3600  # a lead counts from the start of a run, which comes out hours later


@dataclass(frozen=True)
class Service:
    latitude: float
    longitude: float
    key: str | None = field(default=None, repr=False)
    url: str | None = None

    @classmethod
    def at(cls, location: str | tuple[float, float], key: str | None, url: str | None) -> "Service":
        latitude, longitude = parse_place(location, "--location")
        if url is not None and not url.startswith(("http://", "https://")):
            raise InputError("--weather-url is not an address. Give one such as http://localhost:8080.")
        return cls(round(latitude, 4), round(longitude, 4), key or os.environ.get("OPEN_METEO_API_KEY"), url)

    def weather(self, first: int, last: int) -> list[Track]:
        """Everything known now about the time from `first` to `last`."""
        import httpx

        today, start, end = _day(time.time()), max(_day(first), _FIRST_OBSERVATION), _day(last) + timedelta(1)
        settled = today - _ARCHIVE_LAG
        earlier = [f"{variable}_previous_day{lead}" for lead in _LEADS for variable in _VARIABLES]
        with httpx.Client(timeout=TIMEOUT_SECONDS) as client:
            observed = [
                self._get(client, "archive-api", "archive", list(_VARIABLES), days)
                for days in _years(start, min(end, settled))
            ]
            runs = [
                self._get(client, "previous-runs-api", "forecast", earlier, days)
                for days in _years(max(start, _FIRST_RUN), min(end, today + timedelta(_LEADS[-1])))
            ]
            current = None
            if end > settled:
                days = {"past_days": _ARCHIVE_LAG.days - 1, "forecast_days": 16}
                current = self._get(client, "api", "forecast", list(_VARIABLES), days)

        found = []
        for variable, name in _VARIABLES.items():
            shift = 3600 * (variable in _OF_THE_HOUR_BEFORE)
            times, values, fetched = _joined([*observed, *filter(None, [current])], variable)
            past = times <= fetched  # the archive lags; until it catches up, the model's own last days stand in
            found.append(Track(name, _HOUR, times[past] - shift, values[past]))
            ahead = times > fetched - 3600
            found.append(Track(name, _HOUR, times[ahead] - shift, values[ahead], fetched[ahead]))
            for lead in _LEADS:
                times, values, fetched = _joined(runs, f"{variable}_previous_day{lead}")
                issued = times - lead * DAY + _PUBLICATION_SECONDS
                out = issued <= fetched  # beyond that, the service fills in from a run with a longer lead
                found.append(Track(name, _HOUR, times[out] - shift, values[out], issued[out]))
        if all(np.isnan(track.values).all() for track in found):
            raise InputError(f"Open-Meteo has no weather from {start} to {end} there. Check --location and the dates.")
        return [track for track in found if len(track.times)]

    def _get(
        self, client: "httpx.Client", host: str, path: str, variables: list[str], days: dict[str, Any]
    ) -> dict[str, Any]:
        """A reply's hourly arrays, and when it was `fetched`. One about the settled past is kept for good."""
        base = self.url or f"https://{'customer-' if self.key else ''}{host}.open-meteo.com"
        address = f"{base.rstrip('/').removesuffix('/v1')}/v1/{path}"
        place = {"latitude": self.latitude, "longitude": self.longitude}
        query = {**place, "hourly": ",".join(variables), "timezone": "GMT", "timeformat": "unixtime", **days}
        cached = _cache_folder() / f"{hashlib.sha256(json.dumps([address, query]).encode()).hexdigest()[:32]}.json"
        with suppress(OSError, *_MALFORMED):
            reply = _checked(json.loads(cached.read_text()), variables)
            final = days.get("end_date", "9") < str(_day(reply["fetched"]) - _ARCHIVE_LAG)
            if final or 0 <= time.time() - reply["fetched"] < _FRESH_SECONDS:
                return reply
        response = self._ask(client, address, query)
        try:
            hourly = response.json()["hourly"]
            reply = _checked(
                {name: hourly[name] for name in ["time", *variables]} | {"fetched": int(time.time())},
                variables,
            )
        except _MALFORMED:
            raise InputError("Open-Meteo's reply is not hourly weather. Check --weather-url, or try later.") from None
        with suppress(OSError):  # a cache that cannot be written only costs time
            cached.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=cached.parent, delete=False) as draft:
                json.dump(reply, draft)
            Path(draft.name).replace(cached)
        return reply

    def _ask(self, client: "httpx.Client", address: str, query: dict[str, Any]) -> "httpx.Response":
        import httpx

        logging.getLogger("httpx").addFilter(_holds_no_key)
        for wait in (*WAITS_SECONDS, None):
            try:
                response = client.get(address, params=query | ({"apikey": self.key} if self.key else {}))
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise InputError(
                    f"Open-Meteo did not answer ({type(error).__name__}). Check the network and any "
                    "--weather-url, or give the weather in a file with --weather."
                ) from None
            if response.is_success:
                return response
            reason = self._reason(response)
            # Only the limits on calls a minute and on calls at once pass while a user waits.
            passing = response.status_code in (429, 502, 503, 504) and not any(
                word in reason.lower() for word in ("hourly", "daily", "monthly")
            )
            if wait is None or not passing:
                break
            time.sleep(wait)
        fix = (
            "Try later; what was fetched is kept"
            if response.status_code >= 429
            else "Check --location and --weather-key"
        )
        raise InputError(f"Open-Meteo refused the request (HTTP {response.status_code}: {reason}). {fix}.")

    def _reason(self, response: "httpx.Response") -> str:
        reason = response.reason_phrase
        with suppress(*_MALFORMED):
            reason = str(response.json()["reason"])
        if self.key:
            reason = reason.replace(self.key, "[key]").replace(quote_plus(self.key), "[key]")
        return reason[:200]


_MALFORMED = (ValueError, KeyError, TypeError, OverflowError)


def _holds_no_key(record: logging.LogRecord) -> bool:
    """httpx logs each address that it asks, and the service takes its key in the address."""
    return "apikey=" not in record.getMessage()


def _checked(reply: dict[str, Any], variables: list[str]) -> dict[str, Any]:
    times = np.array(reply["time"], np.int64)
    if times.ndim != 1 or (np.diff(times) <= 0).any():
        raise ValueError("times out of order")
    if any(np.array(reply[name], float).shape != times.shape for name in variables):
        raise ValueError("arrays of unequal length")
    return reply


def _joined(replies: list[dict[str, Any]], variable: str) -> tuple[Ints, Floats, Ints]:
    """Times, values and when each was fetched. Where replies overlap, the first stands."""
    times = np.array([moment for reply in replies for moment in reply["time"]], np.int64)
    values = np.array([value for reply in replies for value in reply[variable]], float)
    fetched = np.array([reply["fetched"] for reply in replies for _ in reply["time"]], np.int64)
    times, first = np.unique(times, return_index=True)
    return times, values[first], fetched[first]


def _years(start: date, end: date) -> Iterator[dict[str, Any]]:
    """A request for each calendar year, so that a growing file asks again only for the latest."""
    for year in range(start.year, end.year + 1) if start <= end else ():
        yield {"start_date": str(max(start, date(year, 1, 1))), "end_date": str(min(end, date(year, 12, 31)))}


def _day(seconds: float) -> date:
    return date(1970, 1, 1) + timedelta(seconds // DAY)


def _cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wattcast"
    return Path(os.environ.get("WATTCAST_CACHE") or default) / "open-meteo"
