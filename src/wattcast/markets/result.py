"""What the direction job returns."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from wattcast.data.history import History
from wattcast.evaluation.hits import hit_rates, reliability
from wattcast.markets import layout, sentences
from wattcast.markets.record import Record
from wattcast.report.export import records
from wattcast.report.parts import Line, Page
from wattcast.report.repairs import repairs_of
from wattcast.report.result import Result


@dataclass(frozen=True, repr=False, eq=False)
class DirectionResult(Result):
    history: History
    record: Record

    @property
    def time(self) -> pd.Timestamp:
        return self.record.times[-1]

    @property
    def signal(self) -> str:
        return "buy" if self.record.bought["vote"][-1] else "sell"

    @property
    def p_up(self) -> float:
        return float(self.record.chances["vote"][-1])

    @property
    def skill(self) -> bool:
        return self.record.verdict.skill

    @property
    def regime(self) -> str:
        return self.days["regime"].iloc[-1]

    @property
    def rows(self) -> pd.DataFrame:
        return self.record.rows[["time", "model", "signal", "p_up", "actual"]]

    @property
    def days(self) -> pd.DataFrame:
        return self.record.days

    @property
    def scores(self) -> pd.DataFrame:
        return self.record.scores

    @property
    def leads(self) -> pd.DataFrame:
        return self.record.verdict.leads.reset_index()

    @property
    def weights(self) -> pd.DataFrame:
        return self.record.weights

    @property
    def ranking(self) -> pd.DataFrame:
        """The members in each regime, as they stand for tomorrow."""
        latest = self.weights[self.weights["time"] == self.time]
        return latest.drop(columns="time").sort_values(["regime", "rank"], ignore_index=True)

    @property
    def calibration(self) -> pd.DataFrame:
        return reliability(self.record.scored.query("model == 'vote'"))

    @property
    def notes(self) -> list[str]:
        return [*self.history.notes, *sentences.notes(self)]

    def by(self, group: Literal["regime", "year"]) -> pd.DataFrame:
        return hit_rates(self.record.scored, ["model", group]).sort_values(group, kind="stable", ignore_index=True)

    def summary(self) -> list[Line]:
        return layout.summary(self)

    def page(self) -> Page:
        return layout.page(self)

    def to_dict(self) -> dict[str, Any]:
        rows, times, verdict = self.rows, self.record.times, self.record.verdict
        tables = {
            "calls": rows[rows["time"] == self.time].drop(columns="actual"),
            "scores": self.scores,
            "leads": self.leads,
            "by_regime": self.by("regime"),
            "by_year": self.by("year"),
            "calibration": self.calibration,
            "ranking": self.ranking,
            "repairs": repairs_of(self.history),
        }
        return {
            "time": self.time.isoformat(),
            "signal": self.signal,
            "p_up": self.p_up,
            "skill": self.skill,
            "verdict": sentences.verdict(self),
            "finding": verdict.finding,
            "models_tried": verdict.models_tried,
            "regime": self.regime,
            "target": self.history.target,
            "last_close": float(self.record.closes[-1]),
            "start": times[0].isoformat(),
            "end": times[-2].isoformat(),
            "cost_bps": self.record.cost_bps,
            **{name: records(table) for name, table in tables.items()},
            "notes": self.notes,
        }
