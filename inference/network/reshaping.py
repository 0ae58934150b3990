"""What becomes of a table's numbers when its node's parents or states change."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from inference.network.rows import draft_rows, typed_rows, with_rows
from inference.network.table import Axes, Axis, Floats, Table, shape_of


def conform(table: Table, axes: Axes) -> Table:
    """Follow new, reordered or removed states and new or reordered parents.

    A new parent copies rows. A parent's new state gets unfilled rows, and the node's own new state
    gets zero. Parents that are gone must have been averaged out or selected first.
    """
    if table.axes == axes:
        return table
    values = _rearranged(table.values, table.axes, axes, own=True)
    drafts = None if table.drafts is None else _rearranged(table.drafts, table.axes, axes, own=True)
    counts = None
    # Copied rows would count every case more than once.
    if table.counts is not None and len(axes) == len(table.axes):
        counts = _rearranged(table.counts, table.axes, axes, own=False)
    old_states, new_states = set(table.axes[-1].states), set(axes[-1].states)
    if new_states - old_states:
        values = np.where(np.isnan(values).all(-1, keepdims=True), np.nan, np.nan_to_num(values))
    prior = None
    if counts is not None and table.prior is not None:
        prior = conform(Table(table.axes, table.prior), axes).values
    moved = Table(axes, values, drafts, counts, prior)
    if old_states <= new_states:
        return moved
    # What was typed is never rescaled, and may sum to one now that a state has gone.
    rows = draft_rows(moved)
    return with_rows(replace(moved, values=rescaled(values)), rows, typed_rows(moved, rows))


def _rearranged(layer: Floats, old: Axes, new: Axes, *, own: bool) -> Floats:
    places = {axis.node: place for place, axis in enumerate(old)}
    layer = layer.transpose([places[axis.node] for axis in new if axis.node in places])
    layer = np.expand_dims(layer, [i for i, axis in enumerate(new) if axis.node not in places])
    for place, axis in enumerate(new if own else new[:-1]):
        if axis.node in places and (was := old[places[axis.node]].states) != axis.states:
            index = {state: i for i, state in enumerate(was)}
            sources = np.array([index.get(state, -1) for state in axis.states])
            layer = layer.take(sources, axis=place)
            np.moveaxis(layer, place, 0)[sources < 0] = np.nan
    return np.broadcast_to(layer, (*shape_of(new[:-1]), layer.shape[-1]))


def rescaled(rows: Floats) -> Floats:
    """Rows in proportion, summing to one. A row of zeros becomes unfilled."""
    with np.errstate(invalid="ignore"):
        return np.asarray(rows / rows.sum(axis=-1, keepdims=True))


def select(table: Table, parent_id: str, state_id: str) -> Table:
    """Drop a parent, keeping the rows of one of its states."""
    place = table.axis_of(parent_id)
    index = table.axes[place].states.index(state_id)

    drafts, counts, prior = (
        None if layer is None else np.moveaxis(layer, place, 0)[index]
        for layer in (table.drafts, table.counts, table.prior)
    )
    axes = table.axes[:place] + table.axes[place + 1 :]
    return Table(axes, np.moveaxis(table.values, place, 0)[index].copy(), drafts, counts, prior)


def average(table: Table, parent_ids: Collection[str], joint: Floats) -> Table:
    """Drop parents, weighting their rows by `joint`, the distribution of all the table's parents.

    Where the remaining parents' states cannot occur together, the rows count equally.
    """
    places = tuple(table.axis_of(parent_id) for parent_id in parent_ids)
    weights = np.where(joint.sum(axis=places, keepdims=True) > 0, joint, 1.0)
    values = (table.filled() * weights[..., None]).sum(axis=places)
    values = values / weights.sum(axis=places)[..., None] if table.is_utility else rescaled(values)
    values[np.isnan(table.values).all(axis=places)] = np.nan
    axes = tuple(axis for axis in table.axes if axis.node not in parent_ids)
    if table.counts is None:
        return Table(axes, values)
    counts = np.nansum(table.counts, axis=places)
    counts[np.isnan(table.counts).all(axis=places)] = np.nan
    prior = average(Table(table.axes, table.before_learning()), parent_ids, joint).values
    return Table(axes, values, None, counts, prior)


def merge_rows(table: Table, parent_id: str, state_id: str, heir_id: str, joint: Floats) -> Table:
    """Give the heir's rows the average of two states' rows, weighted as in `average`."""
    place = table.axis_of(parent_id)
    pair = [table.axes[place].states.index(id_) for id_ in (heir_id, state_id)]
    axes = list(table.axes)
    axes[place] = Axis(parent_id, (heir_id, state_id))
    both = conform(table, tuple(axes))
    if not both.depends_on(parent_id) and table.counts is None:
        return table
    merged = average(both, [parent_id], joint.take(pair, axis=place))

    def with_heir(layer: Floats | None, rows: Floats | None) -> Floats | None:
        if layer is not None:
            layer = layer.copy()
            np.moveaxis(layer, place, 0)[pair[0]] = np.nan if rows is None else rows
        return layer

    layers = {
        name: with_heir(getattr(table, name), getattr(merged, name))
        for name in ("values", "drafts", "counts", "prior")
    }
    return replace(table, **layers)  # type: ignore[arg-type]


def merge_columns(table: Table, state_id: str, heir_id: str) -> Table:
    """Move one of the node's own states' probability to another, in drafts too."""
    state, heir = (table.axes[-1].states.index(id_) for id_ in (state_id, heir_id))
    rows = draft_rows(table)
    values, typed = table.values.copy(), typed_rows(table, rows)
    for numbers in (values, typed):
        numbers[..., heir] += numbers[..., state]
        numbers[..., state] *= 0
    prior = None
    if table.prior is not None:
        prior = merge_columns(Table(table.axes, table.prior), state_id, heir_id).values
    return with_rows(replace(table, values=values, prior=prior), rows, typed)


def reverse(parent: Table, child: Table, shared: Axes) -> tuple[Table, Table]:
    """The two tables after the arc between them is reversed, by Bayes' rule.

    `shared` holds the axes of both nodes' other parents, then the old parent, then the old child.
    """
    *others, cause, effect = shared
    prior = conform(Table(parent.axes, parent.probabilities()), shared[:-1]).values
    joint = prior[..., None] * conform(Table(child.axes, child.probabilities()), shared).values
    posterior = rescaled(joint.swapaxes(-1, -2))
    # An effect that cannot occur says nothing about its cause.
    posterior = np.where(np.isnan(posterior), prior[..., None, :], posterior)
    marginal = joint.sum(axis=-2)
    if np.isnan(parent.values).all() and np.isnan(child.values).all():
        posterior[...] = marginal[...] = np.nan
    return Table((*others, effect, cause), posterior), Table((*others, effect), marginal)
