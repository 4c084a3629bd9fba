"""The commands. Each calls the Python function of its name with the options that were given."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

import wattcast
from wattcast.cli.config import options_in
from wattcast.cli.messages import progress, tell
from wattcast.commands import COMMANDS, call, function_of
from wattcast.commands.options import MANY, SOURCE, Command, Option

_ALERT, _UNUSABLE_INPUT = 1, 2
_CONFIG = Option("config", "FILE.toml", "Take options from this file; those typed here win.")
_GROUPS = {
    "weather": "Model a station's temperature; price and size weather derivatives.",
    "climate": "Project temperature, and warn of emissions growth.",
}


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="wattcast", message="wattcast %(version)s")
def app() -> None:
    """Forecasts for utilities and energy desks, from the files you already have, proven by backtest."""


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except wattcast.InputError as error:
        tell(f"Error: {error}")
        raise SystemExit(_UNUSABLE_INPUT) from None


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
        click.echo(json.dumps(result.to_dict(), allow_nan=False))
    elif result is not None:
        from wattcast.report.terminal import show

        show(result.summary())
    if getattr(result, "alerts", None):
        raise SystemExit(_ALERT)


def _parameter(option: Option, **settings: Any) -> click.Parameter:
    if option == SOURCE:
        return click.Argument([option.name], metavar=option.metavar, nargs=-1, required=True)
    names = [option.name, *filter(None, [option.short, option.flag])]
    if option.kind is bool:
        settings |= {"is_flag": True, "default": None}
    else:
        settings |= {"multiple": True} if option.kind == MANY else {"type": option.kind}
    return click.Option(names, metavar=option.metavar, help=option.full_help, required=option.required, **settings)


def _command(declared: Command) -> click.Command:
    def run(**given: Any) -> None:
        _run(declared.name, {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()})

    def configure(context: click.Context, _: click.Parameter, path: str | None) -> None:
        if path is not None:
            with _refusing():
                context.default_map = options_in(Path(path).expanduser(), declared)

    config = _parameter(_CONFIG, callback=configure, is_eager=True, expose_value=False)
    return click.Command(
        declared.name.split()[-1],
        callback=run,
        params=[*map(_parameter, declared.options), config],
        short_help=declared.purpose,
        help=declared.purpose + f"\n\nFILE: {SOURCE.help}" * (SOURCE in declared.options),
    )


def _add_all() -> None:
    groups = {name: _InOrder(name, help=purpose, short_help=purpose) for name, purpose in _GROUPS.items()}
    for declared in COMMANDS:
        groups.get(declared.name.split()[0], app).add_command(_command(declared))
    app.commands.update(groups)


_add_all()
