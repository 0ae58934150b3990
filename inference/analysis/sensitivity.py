"""Which of a model's numbers matter to one probability.

When an entry moves by d, and the rest of its row in proportion, the target's probability p becomes
exactly (p + gain * d) / (1 + drift * d). Two passes through the network give every gain and drift.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, Field

from inference.analysis.extension import Extension
from inference.analysis.subject import Findings, Model, Subject, as_list, place_of, too_dense
from inference.errors import LimitError, ModelError
from inference.evidence import Held
from inference.network import kinds
from inference.network.distributions import NoisyMax, Tabular
from inference.network.kinds.noisy_max import strongest
from inference.network.network import Network
from inference.network.records import Node
from inference.network.table import MAIN, Floats, Table

# A move of less than this share of the target's probability is rounding.
NOTHING = 1e-12


class Entry(BaseModel):
    """One number of a table. `part` is "main" unless the node is a noisy-MAX."""

    node: str
    part: str
    row: dict[str, str]
    state: str
    value: float
    derivative: float
    curve: list[tuple[float, float | None]] = Field(
        description="The target's probability as the number runs from 0 to 1; null if impossible."
    )


class Bar(Entry):
    values: tuple[float, float] = Field(description="The ends of the range that was tried.")
    probabilities: tuple[float, float] = Field(description="The target's at those ends.")


class Remedy(Entry):
    new_value: float
    new_row: list[float]


class Sensitivity(BaseModel):
    probability: float
    bars: list[Bar] = Field(description="Widest first.")
    swings: dict[str, float] = Field(description="Each node's widest bar, if it has one.")
    remedies: list[Remedy] = Field(description="For a wanted probability, smallest change first.")


class _Slopes(NamedTuple):
    node: Node
    part: str
    table: Table
    values: Floats
    gain: Floats
    drift: Floats


class _Analysis:
    def __init__(self, subject: Subject, target: str, state: str | None) -> None:
        from inference.engine.derivatives import log_derivatives

        node, self.network = subject.target(target), subject.network
        if subject.document.properties.horizon:
            raise ModelError(
                "In a model with time, one table serves many steps, and this analysis can follow "
                "a number only where it is used once."
            )
        if any(isinstance(each, Held) for each in subject.findings.values()):
            raise ModelError(
                "Held probabilities are fitted anew whenever a number changes, so this analysis "
                "cannot follow them. Retract them, or enter them as unreliable reports."
            )
        plain, origins = _with_plain_tables(subject.bearing_on([node]))
        try:
            self.probability, found = log_derivatives(
                plain, node.name, place_of(node, state), subject.findings, subject.do
            )
        except LimitError:
            raise too_dense() from None
        self.slopes: list[_Slopes] = []
        for name, (owner, part, table) in origins.items():
            values = table.probabilities()
            gain, drift = _covaried(values, found[name].reshape(2, *values.shape))
            self.slopes.append(_Slopes(owner, part, table, values, gain, drift))

    def probability_at(self, gain: ArrayLike, drift: ArrayLike, move: Floats) -> Floats:
        """NaN where the findings would be impossible."""
        evidence = 1 + np.multiply(drift, move)
        with np.errstate(divide="ignore", invalid="ignore"):
            found = np.clip((self.probability + np.multiply(gain, move)) / evidence, 0, 1)
        return np.where(evidence > NOTHING, found, np.nan)

    def typed(self) -> Iterator[_Slopes]:
        """A formula's table, or a deterministic one, holds no number that was chosen freely."""
        return (s for s in self.slopes if isinstance(s.node.distribution, Tabular | NoisyMax))

    def entry(self, slopes: _Slopes, at: int) -> Entry:
        family = [self.network.nodes[axis.node] for axis in slopes.table.axes]
        places = np.unravel_index(at, slopes.values.shape)
        value, gain, drift = (each[places] for each in slopes[3:])
        row = {node.name: node.states[place] for node, place in zip(family, places, strict=True)}
        # Denser towards the ends, where such curves bend.
        grid = np.union1d(np.sin(np.linspace(0, np.pi / 2, 41)) ** 2, [value])
        heights = as_list(self.probability_at(gain, drift, grid - value))
        state = row.pop(slopes.node.name)
        return Entry(
            node=slopes.node.name,
            part=slopes.part,
            row=row,
            state=state,
            value=value,
            derivative=gain - self.probability * drift,
            curve=[(x, None if np.isnan(y) else y) for x, y in zip(grid, heights, strict=True)],
        )


def derivatives(
    model: Model,
    target: str,
    state: str | None = None,
    findings: Findings | None = None,
    do: Findings | None = None,
) -> dict[str | tuple[str, str], Floats]:
    """Of P(target = state) by every table entry, with the rest of its row varying in proportion.

    Each array has its table's shape: the parents' axes and then the node's. Keys are names, or
    for the small tables of a noisy-MAX (name, "leak") and (name, "cause:" + the parent's id).
    """
    analysis = _Analysis(Subject(model, findings, do), target, state)
    found = {(s.node.id, s.part): s.gain - analysis.probability * s.drift for s in analysis.slopes}
    return {
        node.name if part == MAIN else (node.name, part): found.get(
            (node.id, part), np.zeros(table.values.shape)
        )
        for node in analysis.network
        for part, table in _parts(analysis.network, node).items()
    }


def sensitivity(
    model: Model,
    target: str,
    state: str | None = None,
    findings: Findings | None = None,
    do: Findings | None = None,
    *,
    spread: float = 0.1,
    absolute: bool = False,
    wanted: float | None = None,
    count: int = 15,
) -> Sensitivity:
    """A tornado of the `count` numbers that matter most, and single changes that give `wanted`.

    Each number moves either way by `spread` times its distance from 0 or 1, whichever is nearer,
    or if `absolute` by `spread` itself, which also moves zeros.
    """
    if not (0 < spread <= 1 and 0 <= (wanted or 0) <= 1 and count > 0):
        raise ModelError("The spread and the wanted probability must lie between 0 and 1.")
    analysis = _Analysis(Subject(model, findings, do), target, state)
    tables = list(analysis.typed())
    if not tables:
        return Sensitivity(probability=analysis.probability, bars=[], swings={}, remedies=[])
    values, gain, drift = np.hstack([np.reshape(each[3:], (3, -1)) for each in tables])
    distinct = np.concatenate([_distinct(each.values).ravel() for each in tables])
    starts = np.cumsum([0, *(each.values.size for each in tables)])
    floor = NOTHING * analysis.probability

    def best(scores: Floats) -> Iterator[tuple[int, _Slopes, int]]:
        for cell in np.argsort(-scores, kind="stable")[:count].tolist():
            if scores[cell] > -np.inf:
                table = int(np.searchsorted(starts, cell, "right")) - 1
                yield cell, tables[table], cell - starts[table]

    reach = spread if absolute else spread * np.minimum(values, 1 - values)
    ends = np.clip([values - reach, values + reach], 0, 1)
    heights = analysis.probability_at(gain, drift, ends - values)
    # Up to an end that makes the findings impossible, the curve is flat.
    heights = np.nan_to_num(heights, nan=analysis.probability)
    swings = np.where(distinct, abs(heights[1] - heights[0]), 0)
    bars = [
        Bar(
            **dict(analysis.entry(table, at)),
            values=tuple(ends[:, cell]),
            probabilities=tuple(heights[:, cell]),
        )
        for cell, table, at in best(np.where(swings > floor, swings, -np.inf))
    ]
    widest: dict[str, float] = {}
    for table, swing in zip(tables, np.maximum.reduceat(swings, starts[:-1]), strict=True):
        if swing > max(floor, widest.get(table.node.name, 0)):
            widest[table.node.name] = swing

    remedies = []
    # In proportion, or every change would seem to reach one tiny probability from another.
    miss = 0.0 if wanted is None else 1e-9 * min(wanted, 1 - wanted) + floor
    if wanted is not None and abs(wanted - analysis.probability) > miss:
        with np.errstate(divide="ignore", invalid="ignore"):
            solved = values + (wanted - analysis.probability) / (gain - wanted * drift)
        new = np.clip(solved, 0, 1)
        works = distinct & (
            abs(analysis.probability_at(gain, drift, new - values) - wanted) <= miss
        )
        remedies = [
            Remedy(
                **dict(analysis.entry(table, at)),
                new_value=new[cell],
                new_row=_row_with(table.values, at, new[cell]),
            )
            for cell, table, at in best(np.where(works, -abs(new - values), -np.inf))
        ]
    return Sensitivity(
        probability=analysis.probability, bars=bars, swings=widest, remedies=remedies
    )


def _parts(network: Network, node: Node) -> dict[str, Table]:
    if isinstance(node.distribution, NoisyMax):
        return dict(kinds.parts_of(network.family(node), network.tables))
    return {MAIN: network.table(node)}


def _with_plain_tables(network: Network) -> tuple[Network, dict[str, tuple[Node, str, Table]]]:
    """Each small table of a noisy-MAX gets a node of its own, and so derivatives of its own."""
    extension, origins = Extension(network), {}
    for node in network:
        noisy, parts = node.distribution, _parts(network, node)
        if not isinstance(noisy, NoisyMax):
            origins[node.name] = node, MAIN, parts[MAIN]
            continue
        sure = np.eye(len(node.domain))
        stronger = strongest(sure[:, None], sure, noisy, node)
        so_far: list[Node] = []
        for part, table in parts.items():
            parents = [network.nodes[axis.node] for axis in table.axes[:-1]]
            own = extension.define(extension.blank(node.domain), parents, table.probabilities())
            origins[own.name] = node, part, table
            link = extension.blank(node.domain)
            so_far = [extension.define(link, [*so_far, own], stronger) if so_far else own]
        extension.define(node, so_far, sure)
    return extension.network(), origins


def _of_others(numbers: Floats) -> Floats:
    """The sum of the rest of each entry's row. Subtracting would lose a tiny rest."""
    total = np.zeros_like(numbers)
    total[..., 1:] += numbers[..., :-1].cumsum(axis=-1)
    total[..., :-1] += numbers[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return total


def _covaried(values: Floats, partials: Floats) -> Floats:
    """From moving an entry alone to moving it at the cost of its row. Zeros share equally."""
    if (others := values.shape[-1] - 1) == 0:
        return np.zeros_like(partials)
    rest, equally = _of_others(values), _of_others(partials) / others
    np.divide(_of_others(values * partials), rest, out=equally, where=rest > 0)
    return np.asarray(partials - equally)


def _distinct(values: Floats) -> NDArray[np.bool_]:
    """In a row of two, moving either is the same change, so only the smaller is told."""
    if values.shape[-1] != 2:
        return np.ones(values.shape, np.bool_)
    return np.asarray(np.arange(2) == values.argmin(axis=-1, keepdims=True))


def _row_with(values: Floats, at: int, value: float) -> list[float]:
    row, place = divmod(at, values.shape[-1])
    rest = np.delete(values.reshape(-1, values.shape[-1])[row], place)
    rest = rest if rest.any() else np.ones_like(rest)
    new = np.insert(rest / rest.sum() * (1 - value), place, value)
    # It is meant for a table that people read, where 0.2 should not be 0.20000000000000004.
    return [float(f"{each:.13g}") for each in new]
