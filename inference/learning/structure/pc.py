"""The PC algorithm in its stable form. Ties are broken by name, so column order never matters."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from inference.learning.progress import Progress, within
from inference.learning.structure.counting import Data
from inference.learning.structure.dependence import dependence
from inference.learning.structure.rules import Graph, Parents, Rules

Pair = tuple[int, int]
# The largest sets that are tried again to tell whether a triple is a collider.
COLLIDER_DEPTH = 3


def pc(data: Data, rules: Rules, significance: float, progress: Progress) -> Parents:
    search = _Search(data, rules, significance)
    search.thin(within(progress, 0, 0.8))
    return search.oriented(search.colliders(within(progress, 0.8, 1)))


class _Search:
    def __init__(self, data: Data, rules: Rules, significance: float) -> None:
        self._data, self._rules, self._significance = data, rules, significance
        self._cards: list[int] = data.cards.tolist()
        self._order = sorted(range(len(rules.nodes)), key=lambda at: rules.nodes[at].name)
        self._open = rules.allowed | rules.allowed.T
        joined = self._open.copy()
        for child, parents in enumerate(rules.required):
            joined[child, parents] = joined[parents, child] = True
        self._near = {
            node: [other for other in self._order if joined[node, other]] for node in self._order
        }
        self._ties = np.zeros(joined.shape)
        self._separators: dict[Pair, tuple[float, tuple[int, ...]]] = {}

    def _edges(self) -> list[Pair]:
        """Those that the search may choose."""
        rank = {node: at for at, node in enumerate(self._order)}
        pairs = ((one, other) for one in self._order for other in self._near[one])
        return [pair for pair in pairs if rank[pair[0]] < rank[pair[1]] and self._open[pair]]

    def _tests(self, pair: Pair, size: int) -> Iterator[tuple[float, tuple[int, ...]]]:
        """The p-value given each set of this size among the neighbours of either end."""
        tried, rules, ties = set(), self._rules, self._ties
        for end in pair:
            near = [n for n in self._near[end] if n not in pair and rules.seen[n]] if size else []
            # What is tied closely to both ends is likeliest to separate them.
            near.sort(key=lambda node: -min(ties[node, pair[0]], ties[node, pair[1]]))
            for given in combinations(near, size):
                if frozenset(given) not in tried:
                    tried.add(frozenset(given))
                    cells = math.prod([self._cards[node] for node in (*pair, *given)])
                    if given and cells > self._data.most_cells:
                        yield 0, given
                        continue
                    found = dependence(self._data, *pair, given)
                    if not given:
                        ties[pair] = ties[pair[::-1]] = found.gain
                    yield found.p_value, given

    def thin(self, progress: Progress) -> None:
        """Neighbours change only between sizes. A node's parents are enough to separate it."""
        for size in range(self._rules.most_parents + 1):
            edges, gone = self._edges(), set()
            for done, pair in enumerate(edges):
                for test in self._tests(pair, size):
                    progress(1 - (1 - done / len(edges) / 2) / 2**size, "Testing independence")
                    if test[0] >= self._significance:
                        self._separators[pair] = test
                        gone |= {pair, pair[::-1]}
                        break
            for node, near in self._near.items():
                near[:] = [other for other in near if (node, other) not in gone]

    def colliders(self, progress: Progress) -> list[tuple[int, int, int]]:
        """Surest first. The set that separates two ends best decides (Ramsey's PC-Max)."""
        middles: dict[Pair, list[int]] = {}
        for middle, near in self._near.items():
            for one, other in combinations([node for node in near if self._rules.seen[node]], 2):
                if self._rules.seen[middle] and other not in self._near[one]:
                    middles.setdefault((one, other), []).append(middle)
        found = []
        for done, (pair, between) in enumerate(middles.items()):
            best = self._separators.get(pair, (0.0, ()))
            for size in range(min(COLLIDER_DEPTH, self._rules.most_parents) + 1):
                for test in self._tests(pair, size):
                    progress(done / len(middles), "Finding directions")
                    best = test if test[0] > best[0] else best
            if best[0] >= self._significance:
                found += [(best[0], (*pair, each)) for each in between if each not in best[1]]
        return [triple for _, triple in sorted(found, key=lambda each: -each[0])]

    def oriented(self, colliders: list[tuple[int, int, int]]) -> Parents:
        """An edge is left out only if the rules allow it in neither direction."""
        graph, allowed = Graph(self._rules), self._rules.allowed
        for one, other in self._edges():
            if allowed[one, other] != allowed[other, one]:
                _join(graph, one, other)
        for *ends, middle in colliders:
            if not any(middle in graph.parents[end] for end in ends):
                for end in ends:
                    graph.add(end, middle)
        # Dor and Tarsi: take away a sink that makes no new collider or, failing that, fewest.
        left = {node: list(near) for node, near in self._near.items()}
        while left:
            above = {parent for node in left for parent in graph.parents[node]}
            sinks = [node for node in left if node not in above]
            sink = min(sinks, key=lambda node: _new_colliders(graph, left, node))
            for other in left.pop(sink):
                left[other].remove(sink)
                _join(graph, other, sink)
        return graph.parents


def _join(graph: Graph, parent: int, child: int) -> None:
    if not graph.add(parent, child):
        graph.add(child, parent)


def _new_colliders(graph: Graph, near: dict[int, list[int]], sink: int) -> int:
    known = graph.parents[sink]
    return sum(
        other not in near[one] and not (one in known and other in known)
        for one, other in combinations(near[sink], 2)
    )
