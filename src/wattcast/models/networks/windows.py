"""Samples for a network, cut from one table a batch at a time, so that memory does not grow with the lookback."""

from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import Bools, Floats, Ints


@dataclass(frozen=True)
class Windows:
    """Sample `i` is the `length` rows of `table` before `ends[i]`, then its own steps `tail[i]`.

    Where a window reaches back past the table's first row, that row is repeated.
    """

    table: Floats
    ends: Ints
    length: int
    tail: Floats | None = None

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
        return replace(self, ends=self.ends[which], tail=None if self.tail is None else self.tail[which])

    @property
    def steps(self) -> int:
        return self.length + (0 if self.tail is None else self.tail.shape[1])

    @property
    def features(self) -> int:
        return self.table.shape[1]

    def cut(self, samples: Ints) -> Floats:
        """`[step, sample, feature]` in single precision."""
        parts = [self.table[np.maximum(self.ends[samples] + np.arange(-self.length, 0)[:, None], 0)]]
        if self.tail is not None:
            parts.append(self.tail[samples].swapaxes(0, 1))
        return np.concatenate(parts, out=np.empty((self.steps, len(samples), self.features), np.float32))
