"""The command line: parse, call one job, show its result. Nothing heavy is imported until a job runs."""

import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from wattcast.models.start_up import keep_out_scikit_learn
from wattcast.report.saving import discard_drafts

_INTERRUPTED = 130


def main() -> NoReturn:
    # A KeyboardInterrupt would wait for the threads that are training.
    signal.signal(signal.SIGINT, lambda *_: _leave(_INTERRUPTED))
    signal.signal(signal.SIGTERM, lambda number, _: _leave(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

    keep_out_scikit_learn(" ".join(sys.argv[1:]))

    from wattcast.cli.commands import app

    status = 0
    try:
        app(prog_name="wattcast")
    except SystemExit as ending:
        status = int(ending.code or 0)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(BrokenPipeError):
            stream.flush()
    _leave(status)


def _leave(status: int) -> NoReturn:
    """Without the interpreter's slow teardown of the numerical libraries."""
    discard_drafts()
    os._exit(status)
