"""What the jobs on a fleet share: where the work is done, and which series must add up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar, Unpack

from wattcast.data.hierarchy import Hierarchy
from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, Source
from wattcast.data.reading.hierarchies import read_hierarchy
from wattcast.models.compute import Compute
from wattcast.power.fleet import recipe
from wattcast.power.fleet.shelf import Shelf
from wattcast.power.fleet.work import Fleet, Task
from wattcast.power.fleet.workers import check_address
from wattcast.power.hierarchy.outcome import Reconciliation
from wattcast.power.hierarchy.totals import arranged
from wattcast.power.series_results import SeriesResult

Part = TypeVar("Part", bound=SeriesResult)


@dataclass(frozen=True)
class Run:
    compute: Compute
    cluster: str | None
    tree: Hierarchy | None

    @classmethod
    def checked(cls, seed: int, jobs: int | None, device: str, cluster: str | None, hierarchy: Source | None) -> "Run":
        compute = Compute.of(seed, jobs, device)
        check_address(cluster)
        return cls(compute, cluster, None if hierarchy is None else read_hierarchy(hierarchy))

    def read(self, source: Source, benchmark: str | None = None, **reading: Unpack[ReadOptions]) -> Fleet:
        return Fleet.read(source, benchmark, self.tree.names if self.tree else (), self.compute.jobs, **reading)

    def arranged(self, fleet: Fleet) -> "Run":
        """Adds the missing totals to the fleet."""
        return replace(self, tree=self.tree and arranged(self.tree, fleet))

    def in_tree(self, history: History) -> bool:
        return self.tree is not None and history.series in self.tree

    def results(
        self,
        fleet: Fleet,
        task_for: Callable[[History], Task[Part]],
        reconciled: Callable[[Hierarchy, Sequence[Part]], tuple[list[Part], Reconciliation]],
    ) -> tuple[list[Part], Reconciliation | None]:
        """In a large fleet each result is abridged as it arrives."""
        kept = partial(_abridged, Shelf()) if len(fleet) >= recipe.LARGE else None
        parts = fleet.work(task_for, self.compute, self.cluster, kept)
        return reconciled(self.tree, parts) if self.tree else (parts, None)


def _abridged(shelf: Shelf, part: Part) -> Part:
    return part.abridged(shelf)
