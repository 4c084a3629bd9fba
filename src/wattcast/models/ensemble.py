"""An online blend, weighted by the members' recent errors on outcomes that they were not trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.data.smoothing import discounted_sum
from wattcast.models import failures
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Forecast, LeftOut, Model
from wattcast.models.folds import last_year
from wattcast.models.scales import Scales, Transform

Done = TypeVar("Done")


@dataclass(frozen=True)
class Member:
    """A place in the blend and its weight before any evidence. The first model that the history supports takes it.

    Holidays are too rare to learn weights from, so on those, half of the blend goes by `holiday_weight`.
    """

    weight: float
    holiday_weight: float
    models: tuple[Model, ...]

    def supported_by(self, days: int) -> Model | None:
        return next((model for model in self.models if model.needs <= days), None)


@dataclass(frozen=True)
class Ensemble:
    members: tuple[Member, ...]
    name = "blend"

    @property
    def needs(self) -> int:
        return min(model.needs for member in self.members for model in member.models)

    def fit(self, origins: Origins, compute: Compute) -> "FittedEnsemble":
        days = origins.days_read - origins.reach
        chosen = [(member, model) for member in self.members if (model := member.supported_by(days))]
        short = [member.models[0] for member in self.members if member.models[0].needs > days]
        names = [model.name for _, model in chosen]
        kept, fitted, failed = _surviving(lambda place: chosen[place][1].fit(origins, compute), names, compute)
        left_out = (*(LeftOut(model.name, model.needs) for model in short), *failed)
        priors = np.array([(member.weight, member.holiday_weight) for member, _ in chosen])[kept]
        prior, holiday_prior = _shares(priors)
        blank = FittedEnsemble(
            Forecast.blank(origins),
            fitted,
            [names[place] for place in kept],
            prior,
            holiday_prior,
            Scales.learn(origins).target,
            left_out,
            compute,
        )
        recent = last_year(origins)
        return blank.blend(recent, fitted, [[each.record.at(recent.numbers)] for each in fitted])[0]


@dataclass(frozen=True)
class FittedEnsemble(Fitted):
    members: list[Fitted]
    names: list[str]
    prior: Floats
    holiday_prior: Floats
    transform: Transform
    absent: tuple[LeftOut, ...]
    compute: Compute

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        return self.absent

    def advance(self, views: Sequence[Origins]) -> tuple["FittedEnsemble", list[Forecast]]:
        def advanced(place: int) -> tuple[Fitted, Sequence[Forecast]]:
            member, forecasts = self.members[place].advance(views)
            if failures.tolerated.get() and not all(np.isfinite(each.values[-1]).all() for each in forecasts):
                raise ArithmeticError("its forecast is not a number")
            return member, forecasts

        kept, results, failed = _surviving(advanced, self.names, self.compute)
        members, forecasts = zip(*results, strict=True)
        if not failed:
            return self.blend(views[0], list(members), forecasts)
        prior, holiday_prior = _shares(np.column_stack([self.prior, self.holiday_prior])[kept])
        names, absent = [self.names[place] for place in kept], (*self.absent, *failed)
        rest = replace(self, names=names, prior=prior, holiday_prior=holiday_prior, absent=absent)
        return rest.blend(views[0], list(members), forecasts)

    def blend(
        self, seen: Origins, members: list[Fitted], forecasts: Sequence[Sequence[Forecast]]
    ) -> tuple["FittedEnsemble", list[Forecast]]:
        """`forecasts` are by member, then view. The blend's doubt is its first member's."""
        past = seen.since(self.record.first_of(seen))
        weights = self._weights(past, [member.record.at(past.numbers) for member in members], len(seen))
        holiday = seen.calendar.holiday[seen.cells // seen.slots, None]
        weights += holiday / 2 * (self.holiday_prior - weights)
        blended = []
        for each in zip(*forecasts, strict=True):
            values = self.transform(np.stack([forecast.values for forecast in each], axis=-1))
            mean = np.vecdot(weights, values)
            dissent = np.abs(values - mean[..., None]) @ self.prior
            unseen = np.all([forecast.unseen for forecast in each], axis=0)
            blended.append(Forecast(seen.numbers, self.transform.invert(mean), each[0].doubt, dissent, unseen))
        return replace(self, record=self.record.then(blended[0]), members=members), blended

    def _weights(self, past: Origins, records: list[Forecast], count: int) -> Floats:
        """`[origin, lead, member]` for the last origins: least squares, drawn toward the prior and never negative."""
        values = self.transform(np.stack([record.values for record in records], axis=-1))
        errors = self.transform(past.outcomes)[..., None] - values
        usable = np.isfinite(errors).all(axis=-1) & np.all([record.unseen for record in records], axis=0)
        errors = np.where(usable[..., None], errors, 0)
        # Dividing by the error's size brings least squares close to least absolute error.
        size = np.sqrt(np.mean(errors**2, axis=-1))[..., None, None] + 1e-12
        products = errors[..., :, None] * errors[..., None, :] / size
        keep = 0.99 ** (1 / past.per_cycle)
        covariance = past.pooled(past.known_by(discounted_sum(products, keep), count), 2)
        evidence = past.pooled(past.known_by(discounted_sum(1.0 * usable, keep), count), 2) / past.per_cycle
        least = np.diagonal(covariance, axis1=-2, axis2=-1).min(axis=-1)
        pull = least * (5 / np.maximum(evidence, 1) + 0.05) + 1e-12
        # Minimise w'Cw + pull |w - prior|² over weights that sum to 1.
        system = covariance + pull[..., None, None] * np.eye(len(records))
        toward, even = np.moveaxis(np.linalg.solve(system, np.column_stack([self.prior, np.ones(len(records))])), -1, 0)
        toward = toward * pull[..., None]
        weights = np.maximum(toward + even * ((1 - toward.sum(-1)) / even.sum(-1))[..., None], 0)
        blend: Floats = weights / weights.sum(axis=-1, keepdims=True)
        return blend


def _surviving(
    work: Callable[[int], Done], names: list[str], compute: Compute
) -> tuple[list[int], list[Done], list[LeftOut]]:
    """The places and results of the members that do their work, and those that fail at it, if that is tolerated."""

    def attempt(place: int) -> Done | Exception:
        try:
            return work(place)
        except Exception as error:
            if not failures.tolerated.get():
                raise
            return error

    outcomes = dict(enumerate(compute.map(attempt, range(len(names)))))
    errors = {place: each for place, each in outcomes.items() if isinstance(each, Exception)}
    done = {place: each for place, each in outcomes.items() if not isinstance(each, Exception)}
    if not done:
        raise errors[0]
    failed = [LeftOut(names[place], failure=failures.described(names[place], each)) for place, each in errors.items()]
    return list(done), list(done.values()), failed


def _shares(priors: Floats) -> Floats:
    """Ordinary and holiday weights that each sum to 1. Where no member has a holiday weight, the ordinary serve."""
    priors = priors if priors[:, 1].any() else priors[:, [0, 0]]
    return (priors / priors.sum(axis=0)).T
