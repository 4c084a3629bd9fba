"""Whether a record of calls shows skill."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from wattcast.data.history import Bools
from wattcast.evaluation.hits import pesaran_timmermann
from wattcast.evaluation.significance import diebold_mariano

SIGNIFICANT = 0.05
BASELINES = ("always-buy", "repeat", "majority")

_FEWEST_MOVES = 30
_STRONG = 2.6  # standard errors: one time in a hundred by luck

Finding = Literal["too few", "chance", "drift", "behind", "rounding", "skill"]


@dataclass(frozen=True, eq=False)
class Verdict:
    """`finding` is the first hurdle that the vote fell at, or "skill".

    `tests` has each model's Pesaran-Timmermann test; `adjusted_p` allows for the models tried, by Bonferroni.
    `leads` has the vote's lead in hit rate over each rival, and the one-sided p-value that it is no better.
    `habit` is whether the moves themselves clearly tend to repeat or to reverse the one before.
    """

    finding: Finding
    models_tried: int
    tests: pd.DataFrame
    leads: pd.DataFrame
    habit: Literal["repeat", "reverse"] | None

    @classmethod
    def of(cls, bought: dict[str, Bools], rose: Bools, *, coarse: bool = False) -> "Verdict":
        """`bought` has the calls of the vote, the other models and the baselines, on the moves in `rose`.

        Quotes that are `coarse` hop back and forth between two steps even where the price behind them is random.
        """
        tried = len(bought) - len(BASELINES)
        tests = pd.DataFrame(
            [(name, *pesaran_timmermann(calls, rose)) for name, calls in bought.items()],
            columns=["model", "statistic", "p_value"],
        ).set_index("model")
        tests["adjusted_p"] = (tests["p_value"] * tried).clip(upper=1).drop(list(BASELINES))
        rivals = {name: bought[name] for name in BASELINES} | {"always-sell": ~bought["always-buy"]}
        leads = pd.DataFrame(
            [(name, *_lead(bought["vote"] == rose, calls == rose)) for name, calls in rivals.items()],
            columns=["rival", "lead", "p_value"],
        ).set_index("rival")
        repeats = tests["statistic"]["repeat"]
        return cls(
            _finding(len(rose), tests["adjusted_p"]["vote"], leads, coarse and repeats < 0),
            tried,
            tests,
            leads,
            "repeat" if repeats > _STRONG else "reverse" if repeats < -_STRONG else None,
        )

    @property
    def skill(self) -> bool:
        return self.finding == "skill"


def _finding(moves: int, adjusted_p: float, leads: pd.DataFrame, hops: bool) -> Finding:
    if moves < _FEWEST_MOVES:
        return "too few"
    if not adjusted_p < SIGNIFICANT:
        return "chance"
    # A drift that shifts passes the test above, if the calls follow it.
    if (leads["p_value"].drop("repeat") >= SIGNIFICANT).any():
        return "drift"
    # Repeating the last move may itself be the best that can be done, so the vote need only keep up with it:
    # to within two standard errors of a hit rate.
    if leads["lead"]["repeat"] < -100 / moves**0.5:
        return "behind"
    return "rounding" if hops else "skill"


def _lead(hits: Bools, rival_hits: Bools) -> tuple[float, float]:
    differences = hits.astype(float) - rival_hits
    statistic, either_way = diebold_mariano(differences)
    return 100 * differences.mean(), either_way / 2 if statistic > 0 else 1 - either_way / 2
