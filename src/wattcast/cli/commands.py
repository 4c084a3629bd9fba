"""The commands. Each calls the Python function of its name with the options that were given."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer

import wattcast
from wattcast.cli.config import options_in
from wattcast.cli.messages import progress, tell
from wattcast.commands import COMMANDS, call, function_of
from wattcast.commands.options import SOURCE, Command, Option

_ALERT, _UNUSABLE_INPUT = 1, 2
_CONFIG = Option("config", "FILE.toml", "Take options from this file; those typed here win.")
_GROUPS = {
    "weather": "Model a station's temperature; price and size weather derivatives.",
    "climate": "Project temperature, and warn of emissions growth.",
}

app = typer.Typer(
    help="Forecasts for utilities and energy desks, from the files you already have, proven by backtest.",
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


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except wattcast.InputError as error:
        tell(f"Error: {error}")
        raise typer.Exit(_UNUSABLE_INPUT) from None


def _import(job: str) -> None:
    """Libraries stay for good, so the garbage collector need not search them, while they load or later."""
    gc.disable()
    function_of(job)
    gc.freeze()
    gc.enable()


def _run(job: str, given: dict[str, Any]) -> None:
    as_json = given.pop("json", False)
    _import(job)
    with _refusing(), progress():
        result = call(job, given)
    if as_json:
        typer.echo(json.dumps(result.to_dict(), allow_nan=False))
    elif result is not None:
        from wattcast.report.terminal import show

        show(result.summary())
    if getattr(result, "alerts", None):
        raise typer.Exit(_ALERT)


def _files(context: typer.Context, typed: list[str] | None) -> list[str]:
    """Typer looks up no default for an argument that takes several values."""
    if not (files := typed or (context.default_map or {}).get(SOURCE.name)):
        context.fail("Missing argument 'FILE...'.")
    return files


def _parameter(option: Option, **settings: Any) -> Parameter:
    if option == SOURCE:
        declared = typer.Argument(metavar=option.metavar, help=option.help, callback=_files)
    else:
        flags = filter(None, [option.short, option.flag])
        declared = typer.Option(*flags, metavar=option.metavar, help=option.full_help, show_default=False, **settings)
    kind: Any = option.kind | None
    default = Parameter.empty if option.required and option != SOURCE else None
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, declared])


def _add(declared: Command, to: typer.Typer) -> None:
    def command(**given: Any) -> None:
        del given[_CONFIG.name]
        _run(declared.name, given)

    def configure(context: typer.Context, path: str | None) -> None:
        if path is not None:
            with _refusing():
                context.default_map = options_in(Path(path).expanduser(), declared)

    parameters = [*map(_parameter, declared.options), _parameter(_CONFIG, callback=configure, is_eager=True)]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    to.command(declared.name.split()[-1], help=declared.purpose)(command)


def _add_all() -> None:
    groups = {name: typer.Typer(help=purpose, no_args_is_help=True) for name, purpose in _GROUPS.items()}
    for name, group in groups.items():
        app.add_typer(group, name=name)
    for declared in COMMANDS:
        _add(declared, groups.get(declared.name.split()[0], app))


_add_all()
