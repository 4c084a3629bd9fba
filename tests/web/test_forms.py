from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wattcast.commands import COMMANDS
from wattcast.web.forms import Field, address_of, carried_to, form_of
from wattcast.web.jobs import JOBS
from wattcast.web.work.inspection import likely_kind


def test_only_paths_addresses_and_the_servers_own_options_are_withheld():
    """A new option that fails here needs a decision: let its sort of value in, or list it."""
    withheld = {
        option.flag
        for command in COMMANDS
        if (job := JOBS.get(command.name.replace(" ", "-"))) and job.name != "inspect"
        for option in command.options
        if option not in job.options.values()
    }
    writing, fetching = {"--output", "--report", "--json", "--log"}, {"--location", "--weather-key", "--weather-url"}
    assert withheld == writing | fetching | {"--from", "--chronos", "--cluster", "--jobs"}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_form_has_each_option_once_and_folds_none_that_is_needed(job):
    form = form_of(job.name, job.options, job.first, {})
    folded = [field for fields in form.folds.values() for field in fields]
    assert sorted(field.name for field in form.first + folded) == sorted(job.options)
    assert [field.name for field in folded if field.option.required] == ["source"]


@pytest.mark.parametrize(
    ("job", "name", "control"),
    [
        ("weather-price", "payoff", "select"),
        ("weather-price", "base", "text"),
        ("weather-price", "start", "date"),
        ("weather-price", "tick", "number"),
        ("forecast", "model", "select"),
        ("backtest", "model", "text"),
    ],
)
def test_controls_come_from_the_declarations(job, name, control):
    assert Field(name, JOBS[job].options[name], []).control == control


def test_a_date_that_a_picker_cannot_show_is_kept_as_text():
    until = JOBS["backtest"].options["until"]
    assert [Field("until", until, [value]).control for value in ("2024-12-31", "31 Dec 2024")] == ["date", "text"]


@pytest.mark.parametrize("job", ["forecast", "backtest", "study"])
def test_a_model_that_is_downloaded_says_so(job):
    assert "chronos downloads" in Field("model", JOBS[job].options["model"], []).help


@given(st.text(min_size=1))
def test_any_text_survives_the_address_of_a_form(text):
    query = urlsplit(address_of(JOBS["forecast"], {"source": [3, 4], "target": text})).query
    assert parse_qs(query) == {"source": ["3", "4"], "target": [text]}


def test_a_stations_reading_is_not_applied_to_a_hedges_exposure():
    reading = {"source": [1], "holds": "station", "target": ["TX"], "dates": "dmy"}
    assert carried_to(JOBS["weather-price"], reading) == {"source": [1], "target": ["TX"], "dates": "dmy"}
    assert carried_to(JOBS["weather-hedge"], reading) == {"source": [1], "temperature": ["TX"]}


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("year,month,demand", "load"),
        ("time,price,temperature", "load"),
        ("unique_id,ds,y", "load"),
        ("YEAR,MO,DY,T2M_MAX", "station"),
        ("Date,Price,Open,High", "market"),
        ("Year,Month,Anomaly", "warming"),
        ("scenario,year,total", "yearly"),
    ],
)
def test_a_files_kind_is_told_from_its_columns(header, kind):
    assert likely_kind(header.split(",")) == kind
