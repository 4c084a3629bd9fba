import inspect
import json
import re
from functools import reduce
from pathlib import Path
from typing import get_args

import pandas as pd
import pytest
from click.testing import CliRunner
from simulated import QUANTILES

import wattcast
from wattcast.cli.commands import app
from wattcast.commands import COMMANDS
from wattcast.models.registry import MODELS, PRETRAINED

FAST = "load.csv --model fast --tz Europe/Berlin"


def run(line, *more, **options):
    return CliRunner().invoke(app, [*line.split(), *more], catch_exceptions=False, **options)


def answer(line, *more, **options):
    result = run(line, *more, "--json", **options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=pytest.fail)


@pytest.mark.parametrize("job", [command.name for command in COMMANDS])
def test_a_command_has_the_options_of_its_function_and_the_manual_names_them(job):
    wanted = set()
    for parameter in inspect.signature(reduce(getattr, job.split(), wattcast)).parameters.values():
        unpacked = parameter.kind == parameter.VAR_KEYWORD
        wanted |= set(get_args(parameter.annotation)[0].__annotations__) if unpacked else {parameter.name}
    if job == "outlook":  # its function takes these only to say why they cannot apply
        wanted -= {"ahead", "site"}
    parameters = reduce(lambda group, word: group.commands[word], job.split(), app).params
    assert {parameter.name for parameter in parameters} - {"json"} == wanted | {"config"}

    manual = "".join(page.read_text("utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))
    flags = [flag for parameter in parameters for flag in parameter.opts if flag.startswith("--")]
    assert [flag for flag in flags if flag not in manual] == []


def test_the_models_on_offer_are_those_that_exist():
    offered = re.search(r"One of: (.*?)\.", run("forecast --help").stdout, re.DOTALL)[1]
    assert sorted(re.sub(r"\s", "", offered).split(",")) == sorted([*MODELS, *PRETRAINED])


def test_forecast_leads_with_the_answer_and_writes_true_instants(load):
    result = run(f"forecast {FAST} -o out.csv")
    assert result.stdout.startswith("The peak on Sunday 29 October 2023 is forecast at ")
    assert "- Public holidays are those of DE" in result.stdout
    assert "Training fast" in result.stderr
    rows = pd.read_csv("out.csv")
    assert list(rows) == ["issued", "time", "model", "forecast", *QUANTILES]
    assert list(rows["time"][2:4]) == ["2023-10-29T02:00:00+02:00", "2023-10-29T02:00:00+01:00"]
    assert len(rows) == 25


def test_json_is_the_python_result(load):
    printed = answer(f"forecast {FAST} --for 2023-10-20 --shift temperature=+3 --seed 4")
    result = wattcast.forecast(
        "load.csv", model="fast", tz="Europe/Berlin", for_="2023-10-20", shift="temperature=+3", seed=4
    )
    assert printed == result.to_dict()
    assert (printed["start"], printed["rows"]) == ("2023-10-20T00:00:00+02:00", 24)
    assert (printed["shifts"], printed["peaks"][0]["date"]) == ({"temperature": 3}, "2023-10-20")
    assert repr(result).startswith("What if: with temperature +3, the peak on Friday 20 October 2023")


def test_an_undefined_score_is_null_and_explained(load):
    load.assign(load=load["load"] - 1100).to_csv("load.csv", index=False)
    printed = answer(f"backtest {FAST} --model naive --test 10d")
    assert {score["model"]: score["mape"] for score in printed["scores"]} == dict.fromkeys(["fast", "naive", "vanilla"])
    assert (printed["weather"], printed["rows"]) == ("observed", 2 * 240)
    text = run(f"backtest {FAST} --test 10d").stdout
    assert text.startswith("In 10 forecasts from 19 October 2023 to 28 October 2023, the model 'fast' missed by")
    assert "MAPE is undefined" in text


def test_files_standard_input_and_repeated_options_add_up(load):
    load[["time", "load"]][:500].to_csv("first.csv", index=False)
    load[["time", "temperature"]].to_csv("heat.csv", index=False)
    load[["time"]].assign(humidity=load["temperature"] + 40).to_csv("damp.csv", index=False)
    printed = answer(
        "inspect first.csv - --weather heat.csv --weather damp.csv",
        *["--exclude", "2023-09-20..2023-09-20", "--exclude", "2023-09-25..2023-09-26"],
        input=load[["time", "load"]][500:].to_csv(index=False),
    )
    assert printed["readings"] == 960
    assert [column["name"] for column in printed["inputs"]] == ["temperature", "humidity"]
    assert [repair["count"] for repair in printed["repairs"] if repair["kind"] == "excluded"] == [24, 48]


def test_a_report_from_standard_input_has_a_track_record_under_the_same_conditions(load):
    printed = answer("forecast - --model fast --gate 10:00 --delay 12h --report r.html", input=load.to_csv(index=False))
    alone = answer("backtest load.csv --model fast --gate 10:00 --delay 12h")
    assert printed["track_record"]["scores"] == alone["scores"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o out.json", "End its name with .csv or .parquet or .xlsx"),
        ("-o nowhere/out.csv", "there is no folder"),
        ("-o ./load.csv", "would overwrite an input file"),
        ("--weather weather.csv -o weather.csv", "would overwrite an input file"),
        ("--report out.pdf", "End its name with .html"),
        ("--report folder.html", "is not a file that may be replaced"),
        ("--horizon soon", "is not a duration"),
        ("--target nothing", "nothing"),
        ("--jobs 0", "--jobs 0"),
    ],
)
@pytest.mark.parametrize("job", ["forecast", "backtest"])
def test_a_refusal_is_one_line_before_any_training(load, job, options, cause):
    Path("weather.csv").write_text("kept")
    Path("folder.html").mkdir()
    result = run(f"{job} {FAST} --json {options}")
    assert (result.exit_code, result.stdout) == (2, "")
    [message] = result.stderr.splitlines()
    assert cause in message
    assert sorted(path.name for path in Path().iterdir()) == ["folder.html", "load.csv", "weather.csv"]


@pytest.mark.parametrize("line", ["inspect load.csv --model fast", "forecast load.csv --refit 7d", "demo --tz UTC"])
def test_an_option_of_another_command_is_refused(line):
    result = run(line)
    assert result.exit_code == 2
    assert "No such option" in result.stderr


def test_names_are_shown_as_text(load):
    name = "[red]a[/nope] :smile: \x1b[2J"
    pd.concat([load.assign(meter=name), load.assign(meter="007")]).to_csv("load.csv", index=False)
    shown, refused = run("inspect load.csv"), run("inspect load.csv --target", name)
    assert r"[red]a[/nope] :smile: \x1b[2J" in shown.stdout
    assert "\n007 " in shown.stdout
    assert "[red]a[/nope]" in refused.stderr
    assert "\x1b" not in shown.output + refused.output
