"""The commands. Each calls the Python function of its name with the options that were given."""

import json
from inspect import Parameter, Signature
from operator import attrgetter
from typing import Annotated, Any

import typer

import wattcast
from wattcast.cli import climate, markets, outlook, power, weather
from wattcast.cli.messages import progress, tell
from wattcast.cli.options import Command

_UNUSABLE_INPUT = 2
_PATHS = ("source", "weather", "exposure", "forcing", "drivers", "forecast")
_GROUPS = {
    "weather": "Model a station's temperature; price and size weather derivatives.",
    "climate": "Project temperature, and warn of emissions growth.",
}

COMMANDS = (*power.COMMANDS, *outlook.COMMANDS, *weather.COMMANDS, *climate.COMMANDS, *markets.COMMANDS)

app = typer.Typer(
    help="Electricity load forecasts from the files you already have, proven by backtest.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"wattcast {wattcast.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def _run(job: str, given: dict[str, Any]) -> None:
    as_json = given.pop("json")
    # A repeated option means the same as its values with commas between them.
    arguments = {
        name: ",".join(value) if isinstance(value, list) and name not in _PATHS else value
        for name, value in given.items()
        if value not in (None, [])
    }
    try:
        with progress():
            result = attrgetter(job.replace(" ", "."))(wattcast)(**arguments)
    except wattcast.InputError as error:
        tell(f"Error: {error}")
        raise typer.Exit(_UNUSABLE_INPUT) from None
    if as_json:
        typer.echo(json.dumps(result.to_dict(), allow_nan=False))
    else:
        from wattcast.report.terminal import show

        show(result.summary())


def _add(declared: Command, to: typer.Typer) -> None:
    def command(**given: Any) -> None:
        _run(declared.name, given)

    parameters = [each if isinstance(each, Parameter) else each.parameter for each in declared.options]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    to.command(declared.name.split()[-1], help=declared.purpose)(command)


def _add_all() -> None:
    groups = {name: typer.Typer(help=purpose, no_args_is_help=True) for name, purpose in _GROUPS.items()}
    for name, group in groups.items():
        app.add_typer(group, name=name)
    for declared in COMMANDS:
        _add(declared, groups.get(declared.name.split()[0], app))


_add_all()
