"""One name for a model whose make-up depends on the kind of series."""

from collections.abc import Mapping
from dataclasses import dataclass

from wattcast.data.history import SeriesKind
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Model, Wrapper


@dataclass(frozen=True)
class ByKind(Wrapper):
    """`model` serves every kind that has none of its own."""

    model: Model
    others: Mapping[SeriesKind, Model]

    def fit(self, origins: Origins, compute: Compute) -> Fitted:
        return self.others.get(origins.kind, self.model).fit(origins, compute)
