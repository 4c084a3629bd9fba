"""What every job returns: rows, and the ways to show and save them."""

import logging
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from wattcast.report.export import encoded
from wattcast.report.parts import Line, Page
from wattcast.report.saving import Destinations, save

_log = logging.getLogger(__name__)


class Result(ABC):
    if TYPE_CHECKING:  # at run time, a property here would become the default of a subclass's field

        @property
        def rows(self) -> pd.DataFrame:
            """What `-o` writes."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

    @abstractmethod
    def summary(self) -> list[Line]:
        """What the command prints."""

    @abstractmethod
    def page(self) -> Page:
        """What `--report` writes."""

    def saved(self, destinations: Destinations) -> Self:
        contents = {}
        if destinations.output:
            contents[destinations.output] = encoded(self.rows, destinations.output.suffix)
        if destinations.report:
            from wattcast.report.page import rendered

            contents[destinations.report] = rendered(self.page())
        for path, content in contents.items():
            save(path, content)
            _log.info("Wrote %s", path)
        return self

    def __repr__(self) -> str:
        from wattcast.report.terminal import as_text

        return as_text(self.summary())
