"""Which series add up to which."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter


@dataclass(frozen=True)
class Hierarchy:
    """One or more trees, as each child's parent."""

    source: str
    parents: dict[str, str]

    def __contains__(self, name: object) -> bool:
        return name in self.parents or name in self.children

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.parents, *self.parents.values()]))

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """Of each total, lower totals first. A cycle raises `graphlib.CycleError`."""
        found: dict[str, list[str]] = {}
        for child, parent in self.parents.items():
            found.setdefault(parent, []).append(child)
        return {name: found[name] for name in TopologicalSorter(found).static_order() if name in found}

    def sums(self, present: Collection[str]) -> dict[str, list[str]]:
        """The totals that these series alone can make up, lower ones first. An absent total gives way to its children.

        >>> Hierarchy("", {"a": "north", "b": "north", "north": "all", "c": "all"}).sums({"a", "b", "c", "all"})
        {'all': ['a', 'b', 'c']}
        """
        members: dict[str, list[str]] = {}
        for total, children in self.children.items():
            if all(child in present or child in members for child in children):
                members[total] = [
                    name for child in children for name in ([child] if child in present else members[child])
                ]
        return {total: names for total, names in members.items() if total in present}
