"""Which differences in a study are real, and which are within the noise of seeds or of the test period."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from wattcast.data.history import Floats
from wattcast.evaluation.significance import diebold_mariano
from wattcast.power.study.trials import Cell

Finding = Literal["better", "worse", "within seed noise", "within test noise", "one seed cannot tell"]


@dataclass(frozen=True)
class Comparison:
    """`change` is in the RMSE, as a percentage of the rival's. `seed_noise` is the change that seeds alone can make."""

    question: str
    choice: str
    rival: str
    change: float
    seed_noise: float
    p_value: float
    finding: Finding


def comparisons(errors: dict[Cell, Floats], best: Cell) -> list[Comparison]:
    """From each cell's `[seed, row]` errors. They are about the model and size of the `best` cell."""
    networks = [cell for cell in errors if cell.model not in ("ridge", "persistence") and cell.lookback]

    def cells(**fixed: object) -> list[Cell]:
        wanted = {"model": best.model, "hidden": best.hidden, **fixed}
        return [cell for cell in errors if all(getattr(cell, name) == value for name, value in wanted.items())]

    def compare(question: str, choice: str, rival: str, ours: list[Cell], theirs: list[Cell]) -> Comparison:
        pair = ([errors[cell] for cell in group] for group in (ours, theirs))
        return Comparison(question, choice, rival, *_judged(*pair, seeded=ours[0] in networks))

    found = [
        compare("inputs", richer, poorer, cells(inputs=richer), cells(inputs=poorer))
        for poorer, richer in combinations(dict.fromkeys(cell.inputs for cell in cells()), 2)
    ]
    found += [
        compare("lookback", str(best.lookback), str(cell.lookback), [best], [cell])
        for cell in cells(inputs=best.inputs)
        if cell != best
    ]
    for model, hidden in dict.fromkeys((cell.model, cell.hidden) for cell in errors):
        if (model, hidden) != (best.model, best.hidden):
            theirs = cells(model=model, hidden=hidden)
            ours = cells() if len(theirs) == len(cells()) else [best]
            found.append(compare("model", named(best), named(theirs[0]), ours, theirs))
    return found


def named(cell: Cell) -> str:
    return f"{cell.model} {cell.hidden}" if cell.hidden else cell.model


def _rmse(errors: Floats) -> Floats:
    return np.sqrt(np.mean(errors**2, axis=1))


def _judged(ours: list[Floats], theirs: list[Floats], *, seeded: bool) -> tuple[float, float, float, Finding]:
    """Each side is the mean of its cells. A difference must pass a t-test over seeds, and Diebold-Mariano over rows."""
    sides = [[_rmse(errors) for errors in side] for side in (ours, theirs)]
    own, rival = (float(np.mean([each.mean() for each in side])) for side in sides)
    varying = [(each, len(side)) for side in sides for each in side if len(each) > 1]
    variance = sum(each.var(ddof=1) / len(each) / cells**2 for each, cells in varying)
    freedom = sum(len(each) - 1 for each, _ in varying)
    noise = float(stdtrit(freedom, 0.975) * np.sqrt(variance)) if freedom else np.nan if seeded else 0.0
    own_losses, rival_losses = (np.mean([(each**2).mean(axis=0) for each in side], axis=0) for side in (ours, theirs))
    _, p_value = diebold_mariano(own_losses - rival_losses)
    finding: Finding = "better" if own < rival else "worse"
    if abs(own - rival) < noise:
        finding = "within seed noise"
    elif not p_value < 0.05:
        finding = "within test noise"
    elif np.isnan(noise):
        finding = "one seed cannot tell"
    per_cent = 100 / rival if rival else np.nan
    return (own - rival) * per_cent, noise * per_cent, p_value, finding
