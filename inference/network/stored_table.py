"""A table as JSON: the one shape used in files, in patches and on the socket."""

import numpy as np
from pydantic import Field

from inference.errors import ModelError
from inference.network.fields import Id, Keyed, Many, MemberId, Value
from inference.network.table import Axis, Floats, Table, cells_of, shape_of

Cells = Many[float | None]


def to_cells(numbers: Floats) -> list[float | None]:
    cells = numbers.ravel().astype(object)
    cells[np.isnan(numbers.ravel())] = None
    return list(cells)


def from_cells(cells: list[float | None]) -> Floats:
    return np.array(cells, dtype=np.float64)


class StoredAxis(Value):
    node: MemberId
    states: tuple[Id, ...]


class StoredTable(Value):
    axes: tuple[StoredAxis, ...] = Field(min_length=1, max_length=64)
    values: Cells
    drafts: Keyed[int, float] = Field(default_factory=dict)
    counts: Cells | None = None
    prior: Cells | None = Field(default=None, exclude_if=lambda cells: cells is None)

    @classmethod
    def of(cls, table: Table) -> "StoredTable":
        drafts = table.layer("drafts")
        drafted = np.flatnonzero(~np.isnan(drafts))
        return cls.model_construct(
            axes=tuple(StoredAxis(node=axis.node, states=axis.states) for axis in table.axes),
            values=to_cells(table.values),
            drafts=dict(zip(drafted.tolist(), drafts[drafted].tolist(), strict=True)),
            counts=None if table.counts is None else to_cells(table.counts),
            prior=None if table.prior is None else to_cells(table.prior),
        )

    def table(self) -> Table:
        axes = tuple(Axis(axis.node, axis.states) for axis in self.axes)
        shape, size = shape_of(axes), cells_of(axes)
        if len(self.values) != size:
            raise ModelError(f"it has {len(self.values):,} values where its axes need {size:,}")
        drafts = counts = prior = None
        if self.drafts:
            if min(self.drafts) < 0 or max(self.drafts) >= size:
                raise ModelError("a draft lies outside it")
            # NumPy's `flat` fails beyond 32 axes.
            cells = np.full(size, np.nan)
            cells[list(self.drafts)] = list(self.drafts.values())
            drafts = cells.reshape(shape)
        if self.counts is not None:
            if len(self.counts) * shape[-1] != size:
                raise ModelError("it does not have one count for each row")
            counts = from_cells(self.counts).reshape(*shape[:-1], 1)
        if self.prior is not None:
            if len(self.prior) != size:
                raise ModelError("its prior does not have one number for each value")
            prior = from_cells(self.prior).reshape(shape)
        return Table(axes, from_cells(self.values).reshape(shape), drafts, counts, prior)
