"""The direction job."""

from datetime import date
from typing import Unpack

import pandas as pd

from wattcast.data.reading import Source
from wattcast.data.reading.closes import CloseOptions, read_closes
from wattcast.errors import InputError
from wattcast.evaluation.timing import Duration
from wattcast.markets import days, members
from wattcast.markets.moves import Moves
from wattcast.markets.record import Record
from wattcast.markets.result import DirectionResult
from wattcast.markets.vote import WARM_UP
from wattcast.models.compute import Compute
from wattcast.report.saving import Destinations, PathName

_MOST_BPS = 10_000


def direction(
    source: Source,
    *,
    test: Duration | None = None,
    until: str | date | None = None,
    cost_bps: float = 2,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[CloseOptions],
) -> DirectionResult:
    """Call the next close higher or lower, and say whether five years of such calls show any skill."""
    if not 0 <= cost_bps <= _MOST_BPS:
        raise InputError(f"--cost-bps {cost_bps:g} is out of range. Give 0 to {_MOST_BPS:,} hundredths of a percent.")
    compute = Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source)
    history = read_closes(source, **reading)
    closes = days.closes_until(history, until)
    times, moves = pd.DatetimeIndex(closes.index), Moves.of(closes.to_numpy())
    first = days.first_tested(history, times, moves, test)
    chances = members.call(moves, moves.made[first - 1] - WARM_UP, compute)
    called = pd.DatetimeIndex([*times[first:], days.next_time(closes, history.step)])
    record = Record.of(called, closes.to_numpy(), moves, chances, cost_bps)
    return DirectionResult(history, record).saved(destinations)
