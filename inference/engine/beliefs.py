"""The answer to a click."""

from collections.abc import Hashable, Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from inference.engine.solution import Solution


class Beliefs(Mapping[Hashable, NDArray[np.float64]]):
    """Every node's marginal, by name, as an array in state order.

    `flat` holds them all end to end in node order. `log_evidence` is the natural log of
    P(findings), or None if a marginal is held. Sampled beliefs have `errors`, the half-width of a
    95% interval around each entry of `flat`. A decision network's have the `solution` whose
    policies they follow.
    """

    __slots__ = ("_spans", "errors", "flat", "log_evidence", "solution")

    def __init__(
        self,
        spans: Mapping[Hashable, slice],
        flat: NDArray[np.float64],
        log_evidence: float | None,
        errors: NDArray[np.float64] | None = None,
        solution: "Solution | None" = None,
    ) -> None:
        self._spans = spans
        self.flat = flat
        self.log_evidence = log_evidence
        self.errors = errors
        self.solution = solution

    def under(self, solution: "Solution") -> "Beliefs":
        return Beliefs(self._spans, self.flat, self.log_evidence, self.errors, solution)

    @property
    def exact(self) -> bool:
        """Whether no sampling was used."""
        return self.errors is None

    def __getitem__(self, name: Hashable) -> NDArray[np.float64]:
        return self.flat[self._spans[name]]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def __repr__(self) -> str:
        kind = "Exact" if self.exact else "Sampled"
        return f"<{kind} beliefs of {len(self)} nodes, log_evidence={self.log_evidence}>"
