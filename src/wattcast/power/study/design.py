"""From a study's options to its grid, and to the rows that it trains and tests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from wattcast.data.grid import Grid
from wattcast.data.history import History
from wattcast.data.origins import FEWEST_DAYS, Origins
from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.evaluation import timing
from wattcast.evaluation.plan import plan_test
from wattcast.evaluation.rolling import Instants
from wattcast.evaluation.significance import FEWEST_ORIGINS
from wattcast.models.networks.tuning import LONGEST_LOOKBACK
from wattcast.models.window_encoder import INPUT_SETS, InputSet, measured

Numbers: TypeAlias = str | int | Sequence[str | int]

_LONGEST_DEFAULT = 96


@dataclass(frozen=True)
class Design:
    """Every row of the test is forecast one step ahead, by models trained on all that came before the first."""

    grid: Grid
    test: Origins
    instants: Instants
    inputs: list[InputSet]
    lookbacks: list[int]

    @property
    def training(self) -> Origins:
        return self.test[:1].since().observed()

    @classmethod
    def of(cls, history: History, share: float, inputs: Names | None, lookbacks: Numbers | None) -> "Design":
        grid = Grid(history)
        whole_days = timing.readings_end(grid) // grid.slots
        tested = (whole_days - round(share * whole_days)) * grid.slots
        trained = whole_days * grid.slots - tested
        asked = sorted({timing.steps_in(each, grid, "--lookbacks") for each in each_of(lookbacks)})
        if asked and asked[-1] > LONGEST_LOOKBACK:
            raise InputError(f"--lookbacks {asked[-1]:,} is too long. Give at most {LONGEST_LOOKBACK:,} rows.")
        usual = _usual_lookbacks(grid)
        chosen = asked or [each for each in usual if 3 * each <= trained] or usual[:1]
        needed = max(2 * FEWEST_DAYS * grid.slots, 3 * chosen[-1])
        scorable = int(np.isfinite(grid.readings[trained : trained + tested]).sum())
        if (found := int(np.isfinite(grid.readings[:trained]).sum())) < needed or scorable < FEWEST_ORIGINS:
            raise InputError(
                f"{history.source}: a study with a lookback of {chosen[-1]:,} needs {needed:,} readings to train on "
                f"and {FEWEST_ORIGINS} to test, and --split {share:g} leaves {found:,} and {scorable:,}. "
                "Give a longer history, shorter --lookbacks or another --split."
            )
        plan = plan_test(history, test=tested, horizon=1, every=1)
        instants = Instants(plan.grid, plan.origins, plan.end)
        return cls(plan.grid, plan.origins, instants, _input_sets(inputs, plan.origins[:1], history), chosen)


def each_of(values: Numbers | None) -> list[str]:
    if values is None:
        return []
    return listed(",".join(map(str, [values] if isinstance(values, str | int) else values)))


def _usual_lookbacks(grid: Grid) -> list[int]:
    if grid.step.sub_daily:
        day = min(grid.slots, _LONGEST_DEFAULT // 2)
        return sorted({max(day // 4, 1), max(day // 2, 1), day, 2 * day})
    if grid.has_days:
        return [7, 14, 21, 28]
    return sorted({max(grid.season * quarters // 4, 1) for quarters in (1, 2, 4, 8)})


def _input_sets(inputs: Names | None, first: Origins, history: History) -> list[InputSet]:
    asked = [name.lower() for name in listed(inputs)]
    if unknown := [name for name in asked if name not in INPUT_SETS]:
        raise InputError(f"--inputs {unknown[0]!r} is not known. Choose from {', '.join(INPUT_SETS)}.")
    alone = not (measured(first, ahead=True) or measured(first, ahead=False))
    if alone and "multivariate" in asked:
        raise InputError(f"--inputs multivariate cannot apply: {history.source} has no input beside the target.")
    return [name for name in INPUT_SETS if name in (asked or INPUT_SETS) and not (alone and name == "multivariate")]
