"""Samples for a network, cut from one table a batch at a time, so that memory does not grow with the lookback."""

from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import Bools, Floats, Ints


@dataclass(frozen=True)
class Windows:
    """Sample `i` is the `length` rows of `table` before `ends[i]`, then its own steps `tail[i]`.

    Where a window reaches back past the table's first row, that row is repeated.
    With `bases`, the first feature is taken less the sample's base, which follows as a last feature.
    """

    table: Floats
    ends: Ints
    length: int
    tail: Floats | None = None
    bases: Floats | None = None

    @classmethod
    def before(cls, series: Floats, length: int, ends: Ints | None = None) -> "Windows":
        """The rows before each of `ends`; by default, before every row that has enough of them."""
        ends = np.arange(length, len(series)) if ends is None else np.asarray(ends)
        return cls(series.reshape(len(series), -1), ends, length)

    @classmethod
    def whole(cls, sequences: Floats) -> "Windows":
        """From `[sample, step, feature]`."""
        return cls(sequences[0, :0], np.zeros(len(sequences), int), 0, sequences)

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, which: slice | Ints | Bools) -> "Windows":
        tail, bases = (None if each is None else each[which] for each in (self.tail, self.bases))
        return replace(self, ends=self.ends[which], tail=tail, bases=bases)

    @property
    def steps(self) -> int:
        return self.length + (0 if self.tail is None else self.tail.shape[1])

    @property
    def features(self) -> int:
        return self.table.shape[1] + (self.bases is not None)

    def cut(self, samples: Ints) -> Floats:
        """`[step, sample, feature]` in single precision."""
        cut, own = np.empty((self.steps, len(samples), self.features), np.float32), self.table.shape[1]
        rows = self.ends[samples] + np.arange(-self.length, 0)[:, None]
        cut[: self.length, :, :own] = self.table.take(rows, axis=0, mode="clip")
        if self.tail is not None:
            cut[self.length :, :, :own] = self.tail[samples].swapaxes(0, 1)
        if self.bases is not None:
            cut[..., 0] -= self.bases[samples]
            cut[..., -1] = self.bases[samples]
        return cut
