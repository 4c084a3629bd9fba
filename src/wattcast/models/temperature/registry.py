"""The temperature models by name."""

from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.origins import Origins
from wattcast.errors import InputError
from wattcast.models.calibrated import Calibrated
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Model, Wrapper
from wattcast.models.folds import last_year
from wattcast.models.temperature.auto import Auto
from wattcast.models.temperature.baselines import Climatology, Persistence
from wattcast.models.temperature.published import Elman, OrnsteinUhlenbeck

ProcessModel = Auto | OrnsteinUhlenbeck | Elman

BASELINES: dict[str, Model] = {"persistence": Persistence(), "climatology": Climatology()}


def process_named(name: str, unit: str | None, *others: str) -> ProcessModel:
    """`others` are further names that the caller would have taken."""
    models: list[ProcessModel] = [Auto(unit), OrnsteinUhlenbeck(), Elman()]
    by_name = {model.name: model for model in models}
    if (model := by_name.get(str(name).strip().lower())) is None:
        raise InputError(f"--model {name!r} is not a model for this. Choose from {', '.join([*by_name, *others])}.")
    return model


def model_named(name: str, unit: str | None) -> Calibrated:
    return Calibrated(Recorded(BASELINES.get(name) or process_named(name, unit, *BASELINES)), "none")


@dataclass(frozen=True)
class Recorded(Wrapper):
    """Gives a model a record of the last year, from a copy that was trained before it where the history allows."""

    model: Model

    def fit(self, origins: Origins, compute: Compute) -> Fitted:
        fitted, recent = self.model.fit(origins, compute), last_year(origins)
        earlier = recent[:1].since()
        unseen = earlier.days_read >= 2 * self.needs
        record = (self.model.fit(earlier, compute) if unseen else fitted).advance([recent])[0].record
        return replace(fitted, record=replace(record, unseen=np.full(record.values.shape, unseen)))
