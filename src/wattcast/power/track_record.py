"""How a forecast's model has done lately, under the same horizon, gate and lateness."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from wattcast.data.step import DAY
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.models.registry import PRETRAINED
from wattcast.power.backtest import backtest
from wattcast.power.fleet.recipe import Recipe
from wattcast.power.layouts.shared import featured
from wattcast.power.options import AnyNetworkOptions
from wattcast.power.series_results import SeriesForecast

_PRETRAINED_DAYS = 28

_log = logging.getLogger(__name__)


def with_track_records(
    parts: Sequence[SeriesForecast],
    recipe: Recipe,
    gate: str | None,
    weather_error: str | None,
    network: AnyNetworkOptions,
    compute: Compute,
) -> list[SeriesForecast]:
    """Only for the series that a report shows in full."""
    _log.info("Backtesting for the report's track record")
    tested = list(parts)
    for place in featured(parts):
        part = parts[place].in_full()
        if part.degraded or (schedule := part.schedule) is None:
            tested[place] = replace(part, why_no_track_record="No backtest shows how a degraded forecast does.")
            continue
        try:
            [record] = backtest(
                part.history,
                model=recipe.name(part.model, part.history),
                test=_length(part),
                until=part.rows["time"].iloc[0].date() - timedelta(days=1),
                horizon=schedule.horizon,
                gate=gate,
                delay=str(schedule.delay),
                # Observed weather has no error to allow for.
                weather_error="none" if weather_error == "none" else None,
                seed=compute.seed,
                jobs=compute.jobs,
                device=compute.device,
                **network,
            ).series
            tested[place] = replace(part, track_record=record)
        except InputError as error:
            # The advice that follows the cause is about options that only a backtest has.
            cause = str(error).removeprefix(f"{part.history.source}: ").partition(". ")[0]
            tested[place] = replace(part, why_no_track_record=f"{cause[0].upper()}{cause[1:]}.")
    return tested


def _length(part: SeriesForecast) -> str | None:
    """A year of Chronos's forecasts would take many minutes."""
    history = part.history
    is_long = history.times[-1] - history.times[0] > timedelta(days=3 * _PRETRAINED_DAYS)
    return f"{_PRETRAINED_DAYS}d" if part.model in PRETRAINED and history.step.mean_seconds <= DAY and is_long else None
