"""Against a local server that answers as Open-Meteo's specification says."""

import json
import threading
import time
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx
import numpy as np
import pandas as pd
import pytest
from data.reading_samples import frame, input_of, noted, one, refusal

from wattcast.data import open_meteo
from wattcast.errors import InputError

TODAY = pd.Timestamp.now("UTC").normalize()
DAY = pd.Timedelta("1D")
KEY = "s3cret/key"


class Handler(BaseHTTPRequestHandler):
    """Every variable is the UTC hour, plus 100 for each day of lead, plus 0.5 outside the archive."""

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.asked.append((url.path, query))
        time.sleep(self.server.delay)
        status, body = self.server.scripted.pop(0) if self.server.scripted else self.answer(url.path, query)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def answer(self, path, query):
        archive = path == "/v1/archive"
        if "start_date" in query:
            first, last = (pd.Timestamp(query[name], tz="UTC") for name in ("start_date", "end_date"))
        else:
            first, last = (
                TODAY - int(query["past_days"]) * DAY,
                TODAY + (int(query["forecast_days"]) - 1) * DAY,
            )
        if last < first or last > TODAY + (0 if archive else 15) * DAY:
            return 400, {"error": True, "reason": "Parameter 'end_date' is out of allowed range"}
        times = pd.date_range(first, last + DAY, freq="h", inclusive="left")
        hourly = {"time": times.as_unit("s").asi8.tolist()}
        for variable in query["hourly"].split(","):
            values = times.hour + 100 * int(variable.partition("_previous_day")[2] or 0) + 0.5 * (not archive)
            hourly[variable] = np.where(archive & (times >= TODAY - 5 * DAY), None, values).tolist()
        return 200, {"utc_offset_seconds": 0, "hourly": hourly}

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("WATTCAST_CACHE", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("OPEN_METEO_API_KEY", raising=False)
    monkeypatch.setattr(open_meteo, "WAITS_SECONDS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as local:
        local.asked, local.scripted, local.delay = [], [], 0
        local.handle_error = lambda *_: None
        local.options = {"location": "52.52,13.41", "weather_url": f"http://127.0.0.1:{local.server_port}"}
        threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
        yield local
        local.shutdown()


OLD = frame("2019-10-20", 24 * 80, tz="Europe/Berlin")
RECENT = frame(TODAY - 20 * DAY, 24 * 20, tz="UTC")


def test_history_is_asked_in_utc_and_lines_up_across_a_clock_change(server):
    history = one(OLD, **server.options)
    hours = history.times.tz_convert("UTC").hour
    np.testing.assert_array_equal(input_of(history, "temperature").values, hours)
    np.testing.assert_array_equal(input_of(history, "radiation").values, (hours + 1) % 24)
    assert [item.kind for item in history.inputs] == ["temperature", "moisture", "weather", "weather"]
    assert {(path, query["timezone"]) for path, query in server.asked} == {("/v1/archive", "GMT")}
    assert noted(history, "Weather data by Open-Meteo.com")
    assert noted(history, "non-commercial")


def test_no_run_is_known_before_it_could_be(server):
    history = one(RECENT, **server.options)
    now, temperature = pd.Timestamp.now("UTC"), input_of(history, "temperature")
    runs = temperature.runs
    valid, lead = history.times[runs.rows], runs.values // 100
    assert runs.issued.max() <= now
    np.testing.assert_array_equal(((valid - runs.issued + pd.Timedelta("6h")) / DAY)[lead > 0], lead[lead > 0])
    assert set(lead[runs.rows == 100]) == set(range(1, 8))
    assert (runs.issued[lead == 0] > now - pd.Timedelta("1min")).all()
    assert valid[lead == 0].max() == history.times[-1] == TODAY + 16 * DAY - pd.Timedelta("1h")
    assert np.isnan(temperature.values[history.times > now]).all()
    assert np.isfinite(temperature.values[:480]).all()


def test_settled_weather_is_fetched_once_and_a_forecast_once_an_hour(server, monkeypatch):
    def requests(table):
        server.asked.clear()
        one(table, **server.options)
        return len(server.asked)

    assert requests(OLD) == 2
    assert requests(RECENT) >= 3
    assert requests(RECENT) == 0
    monkeypatch.setattr(open_meteo, "_FRESH_SECONDS", 0)
    assert requests(RECENT) >= 2
    assert requests(OLD) == 0


def test_a_damaged_cache_is_fetched_again(server, tmp_path):
    one(OLD, **server.options)
    for path in tmp_path.rglob("*.json"):
        path.write_text("{")
    assert one(OLD, **server.options).repairs == ()


def test_the_files_own_temperature_is_kept_apart(server):
    history = one(OLD.assign(temperature=70.0), **server.options)
    assert np.nanmin(input_of(history, "temperature").values) == 70
    assert input_of(history, "open_meteo_temperature").kind == "temperature"


def test_rate_limits(server):
    minutely = (429, {"error": True, "reason": "Minutely API request limit exceeded."})
    server.scripted = [minutely] * 3
    assert "Minutely" in refusal(OLD, **server.options)
    server.scripted = [(429, {"error": True, "reason": "Daily API request limit exceeded."})]
    assert "Daily" in refusal(OLD, **server.options)
    assert len(server.asked) == 4
    server.scripted = [minutely] * 2
    assert len(one(OLD, **server.options).inputs) == 4


def test_the_key_is_sent_and_never_shown_or_stored(server, tmp_path, caplog):
    caplog.set_level("INFO")
    server.scripted = [(400, {"error": True, "reason": f"The API key {KEY} is invalid"})]
    with pytest.raises(InputError, match="is invalid") as caught:
        one(OLD, weather_key=KEY, **server.options)
    history = one(OLD, weather_key=KEY, **server.options)
    assert {query["apikey"] for _, query in server.asked} == {KEY}
    stored = "".join(path.name + path.read_text() for path in tmp_path.rglob("*.json"))
    assert "s3cret" not in "".join(traceback.format_exception(caught.value)) + stored + caplog.text + repr(history)


@pytest.mark.parametrize(("key", "prefix"), [(None, ""), (KEY, "customer-")])
def test_the_default_addresses(server, monkeypatch, key, prefix):
    hosts = set()

    def answer(_, request):
        hosts.add(request.url.host)
        status, body = Handler.answer(None, request.url.path, dict(request.url.params))
        return httpx.Response(status, json=body)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
    one(RECENT, location=(52.52, 13.41), weather_key=key)
    assert hosts == {f"{prefix}{name}.open-meteo.com" for name in ("api", "archive-api", "previous-runs-api")}


def test_a_slow_service(server, monkeypatch):
    monkeypatch.setattr(open_meteo, "TIMEOUT_SECONDS", 0.05)
    server.delay = 0.3
    assert "did not answer (ReadTimeout)" in refusal(OLD, **server.options)


@pytest.mark.parametrize("body", ["<html>", {}, {"hourly": {"time": [0], "temperature_2m": []}}])
def test_a_reply_that_is_not_weather(server, body):
    server.scripted = [(200, body)]
    assert "not hourly weather" in refusal(OLD, **server.options)


def test_nothing_is_asked_without_a_place_and_a_zone(server):
    assert "--location" in refusal(OLD, **server.options | {"location": "144.96,-37.81"})
    assert "--location" in refusal(OLD, **server.options | {"location": "Berlin"})
    assert "--tz" in refusal(frame(), **server.options)
    assert server.asked == []
