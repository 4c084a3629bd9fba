"""The commands. Each calls the Python function of its name with the options that were given."""

import json
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

import wattcast
from wattcast.cli import options
from wattcast.cli.messages import progress, tell

_UNUSABLE_INPUT = 2
_PATHS = ("source", "weather")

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
            result = getattr(wattcast, job)(**arguments)
    except wattcast.InputError as error:
        tell(f"Error: {error}")
        raise typer.Exit(_UNUSABLE_INPUT) from None
    if as_json:
        typer.echo(json.dumps(result.to_dict(), allow_nan=False))
    else:
        from wattcast.report.terminal import show

        show(result.summary())


def _add(job: str, purpose: str, *declared: options.Option | Parameter) -> None:
    def command(**given: Any) -> None:
        _run(job, given)

    parameters = [each if isinstance(each, Parameter) else each.parameter for each in declared]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    app.command(job, help=purpose)(command)


_ON_FILES = (options.SOURCE, *options.WRITING, *options.READING)

_add(
    "demo",
    "Backtest and forecast a simulated utility. Needs no file.",
    *options.DEMO,
    *options.WRITING,
    *options.COMPUTE,
)
_add("inspect", "Show how a file is read, and what would be repaired.", *_ON_FILES, *options.COMPUTE)
_add(
    "forecast",
    "Forecast the next day, with ranges, its peak and the reasons.",
    *options.FORECAST,
    *_ON_FILES,
    *options.COMPUTE,
)
_add("backtest", "Measure how good past forecasts would have been.", *options.BACKTEST, *_ON_FILES, *options.COMPUTE)
