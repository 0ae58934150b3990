"""Data as the numerical code takes it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference.network.table import Floats

MISSING = -1
States = NDArray[np.int16]
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Cases:
    """`states` has a row for each case, and a column for each node of `policies.plain(network)`.

    It holds a state's place, or MISSING. `lines` are the rows' numbers in the user's file.
    """

    states: States
    weights: Floats
    lines: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.states)

    def take(self, rows: Rows) -> "Cases":
        return Cases(self.states[rows], self.weights[rows], self.lines[rows])

    def that_count(self) -> "Cases":
        """Without those of weight zero."""
        return self if self.weights.all() else self.take(np.flatnonzero(self.weights))
