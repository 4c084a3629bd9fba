"""Chronos, a network that was trained on other series, alone or beside another model."""

from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import Floats, Ints, Kind
from wattcast.data.origins import Origins
from wattcast.data.view import View
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Forecast, Model, Static, Wrapper
from wattcast.models.ensemble import Ensemble, Member
from wattcast.models.folds import last_year
from wattcast.models.networks.pretrained import DEFAULT, pretrained, takes_covariates
from wattcast.models.scales import Mixture

CONTEXT = 2048
# Each forecast is slow, so its quantiles start from the errors of this many days, and not of a year.
TRIAL_DAYS = 21

_SHARE_OF_BLEND = 0.15


@dataclass(frozen=True)
class Chronos:
    """`source` is a folder, or a model's name on Hugging Face."""

    source: str
    takes_covariates: bool
    name = "Chronos"
    needs = 3

    @classmethod
    def named(cls, source: str | None) -> "Chronos":
        """Fetches it now, so that a refusal comes before any work, and workers find it there."""
        source = DEFAULT if source is None else str(source)
        return cls(source, takes_covariates(source))

    def fit(self, origins: Origins, compute: Compute) -> "FittedChronos":
        """Nothing is trained. The record is NaN before its trial."""
        covariates = _covariates(origins) if self.takes_covariates else None
        recent = last_year(origins)
        blank = Forecast.of(recent, np.full(recent.cells.shape, np.nan))
        blank = replace(blank, unseen=~blank.unseen)
        trial = recent[-(TRIAL_DAYS + origins.reach) * origins.per_cycle - 1 :]
        tried = FittedChronos(Forecast.blank(origins), self.source, covariates, compute).advance([trial])[0]
        record = blank.then(tried.record)
        return replace(tried, record=replace(record, unseen=np.isfinite(record.values)))


@dataclass(frozen=True)
class FittedChronos(Static):
    source: str
    covariates: list[Mixture] | None
    compute: Compute

    def forecast(self, origins: Origins) -> Floats:
        if not (origins.hindsight and self.covariates):
            return self._through(origins, origins.schedule.horizon)[:, origins.leads]
        # A lead's error is learned from once its own block's inputs are observed, so it may not see a later one's.
        stops = origins.ends[0] - origins.starts[0] + 1
        return np.hstack([self._through(origins, stop)[:, origins.leads[stops == stop]] for stop in np.unique(stops)])

    def _through(self, origins: Origins, steps: int) -> Floats:
        """One origin at a time: a batch is no faster on a CPU, and its padding would change the results."""
        from wattcast.models.networks.devices import one_thread

        network = pretrained(self.source, self.compute.device)
        gaps = origins.starts - origins.known
        positions = origins.known[:, None] + np.arange(-CONTEXT, gaps.max() + steps)
        tables = np.stack(self._columns(origins, positions), axis=1)

        def forecast_one(place: int) -> Floats:
            table = tables[place, :, : CONTEXT + gaps[place] + steps]
            if not len(read := np.flatnonzero(np.isfinite(table[0]))):
                return np.full(steps, np.nan)
            # The network computes in single precision, and takes a very small spread for none.
            centre, spread = table[0, read].mean(), table[0, read].std()
            table[0] = (table[0] - centre) / (spread or 1)
            return centre + spread * network.median(table[:, read[0] : CONTEXT], table[:, CONTEXT:])[-steps:]

        def forecast_some(places: Ints) -> list[Floats]:
            with self.compute.core(), one_thread():
                return [forecast_one(place) for place in places]

        shares = np.array_split(np.arange(len(origins)), min(self.compute.jobs, len(origins)))
        return np.vstack(self.compute.map(forecast_some, shares))

    def _columns(self, origins: Origins, positions: Ints) -> list[Floats]:
        """The target, then the covariates. The network reads no times, so days off are its only calendar."""
        views: list[View] = [origins.target, *(view for each in self.covariates or [] for view in each.views(origins))]
        columns = [view.at(positions) for view in views]
        if self.covariates is not None and origins.has_days:
            columns.append(origins.calendar.day_off.take(positions // origins.slots, mode="clip"))
        return columns


def _covariates(origins: Origins) -> list[Mixture]:
    """Each column costs as much time as the target does, so many are mixed into a few."""

    def mixed(most: int, *kinds: Kind, ahead: bool = True) -> Mixture:
        names = origins.input_names(*kinds, ahead=ahead)
        return Mixture.learn(origins, names, most, mean_first=kinds == ("temperature",))

    mixtures = [
        mixed(1, "temperature"),
        mixed(4, "moisture", "weather"),
        mixed(3, "forecast", "other"),
        mixed(1, "temperature", "moisture", "weather", "forecast", "other", ahead=False),
    ]
    return [mixture for mixture in mixtures if mixture.names]


@dataclass(frozen=True)
class WithChronos(Wrapper):
    """A blend of a model and Chronos.

    Before its trial, Chronos is taken to have agreed with the model. That is no evidence for either one's weight,
    and it leaves the blend a whole year of errors for its quantiles.
    """

    model: Model
    chronos: Chronos

    def fit(self, origins: Origins, compute: Compute) -> Fitted:
        own, chronos = compute.map(lambda model: model.fit(origins, compute), [self.model, self.chronos])
        record, tried = own.record.at(chronos.record.numbers), chronos.record
        values = np.where(tried.unseen, tried.values, record.values)
        chronos = replace(chronos, record=replace(tried, values=values, unseen=np.ones_like(tried.unseen)))
        members = (
            Member(1 - _SHARE_OF_BLEND, 1, (_Trained(self.name, own),)),
            Member(_SHARE_OF_BLEND, 0, (_Trained(self.chronos.name, chronos),)),
        )
        return replace(Ensemble(members).fit(origins, compute), absent=own.left_out)


@dataclass(frozen=True)
class _Trained:
    name: str
    fitted: Fitted
    needs = 0

    def fit(self, origins: Origins, compute: Compute) -> Fitted:
        return self.fitted
