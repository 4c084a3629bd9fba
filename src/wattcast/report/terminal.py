"""A summary as text for a terminal."""

import io
from collections.abc import Iterable

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text as Styled

from wattcast.report.parts import Bullets, Line, Table, Text, printable

_STYLES = {"answer": "bold", "plain": "", "caution": "yellow", "aside": "dim"}
_WIDEST = 110


def show(lines: Iterable[Line], file: io.StringIO | None = None) -> None:
    console = Console(file=file, force_jupyter=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    after_text = True
    for line in lines:
        if not (after_text and isinstance(line, Text)):
            console.print()
        after_text = isinstance(line, Text)
        if isinstance(line, Text):
            console.print(_literal(line.text, _STYLES[line.tone]), soft_wrap=not console.is_terminal)
            continue
        console.print(_literal(line.title, "bold"))
        if isinstance(line, Table):
            console.print(_table(line))
        else:
            # Unbroken, so that a command or an address can be copied.
            mark, items = ("- ", line.items) if isinstance(line, Bullets) else ("  ", line.lines)
            for item in items:
                console.print(_literal(mark + item), soft_wrap=True)


def as_text(lines: Iterable[Line]) -> str:
    show(lines, text := io.StringIO())
    return text.getvalue().rstrip()


def _literal(text: str, style: str = "") -> Styled:
    return Styled(printable(text), style)


def _table(table: Table) -> rich.table.Table:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), header_style="dim")
    for name, left in zip(table.columns, table.flush_left, strict=True):
        drawn.add_column(_literal(name), justify="left" if left else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(_literal, row))
    return drawn
