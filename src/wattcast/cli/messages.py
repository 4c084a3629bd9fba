"""Progress and errors, on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from wattcast.report.parts import printable


def tell(message: str) -> None:
    with suppress(OSError):  # a closed stderr must not end the job
        if sys.stderr:
            print(printable(message), file=sys.stderr, flush=True)


class _Progress(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def progress() -> Iterator[None]:
    logger, handler = logging.getLogger("wattcast"), _Progress()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
