"""Chow-Liu trees, naive Bayes, and naive Bayes with a tree among its features."""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np

from inference.engine.kernel import Floats
from inference.learning.progress import Progress
from inference.learning.structure.counting import Data
from inference.learning.structure.dependence import dependence
from inference.learning.structure.rules import Graph, Parents, Rules

# More than any mutual information, so that a node goes without a parent only if it must.
ORPHAN = 100.0


def naive_bayes(rules: Rules, target: int) -> Graph:
    graph = Graph(rules)
    for node in range(len(rules.cards)):
        graph.add(target, node)
    return graph


def chow_liu(data: Data, rules: Rules, root: int | None, progress: Progress) -> Parents:
    return _with_tree(Graph(rules), _information(data, rules, []), [], root, progress)


def tan(data: Data, rules: Rules, target: int, progress: Progress) -> Parents:
    information = _information(data, rules, [target])
    return _with_tree(naive_bayes(rules, target), information, [target], None, progress)


def sure_forest(data: Data, rules: Rules, progress: Progress) -> Parents:
    """A Chow-Liu tree of only those arcs that BIC supports in the rows that have both ends."""

    def gain(one: int, other: int) -> float:
        found = dependence(data, one, other)
        free = (rules.cards[one] - 1) * (rules.cards[other] - 1)
        net = found.gain - free * math.log(max(found.cases, 2)) / 2
        return net / data.total if net > 0 else -math.inf

    return _with_tree(Graph(rules), gain, [], None, progress)


def _information(data: Data, rules: Rules, given: list[int]) -> Callable[[int, int], float]:
    def information(one: int, other: int) -> float:
        if math.prod(rules.cards[node] for node in (one, other, *given)) > rules.largest:
            return -math.inf
        found = dependence(data, one, other, given)
        # Less what chance alone would give beyond that in whole columns, which flatters few rows.
        luck = found.freedom / 2 * (1 - found.cases / data.total)
        return (found.gain - luck) / found.cases if found.cases else -math.inf

    return information


def _with_tree(
    graph: Graph,
    worth: Callable[[int, int], float],
    apart: list[int],
    root: int | None,
    progress: Progress,
) -> Parents:
    """Give one more parent to each node that has none but those `apart`."""
    allowed, count = graph.rules.allowed, len(graph.parents)
    weights = np.full((count + 1, count + 1), -np.inf)
    pairs = combinations([node for node in range(count) if node not in apart], 2)
    for done, (one, other) in enumerate(pairs):
        progress(2 * done / count**2, "Measuring each pair")
        if allowed[one, other] or allowed[other, one]:
            weights[one, other] = weights[other, one] = worth(one, other)
    weights[:count, :count][~allowed] = -np.inf
    # The last node stands for having no parent. Among equal trees, the first node is the root.
    weights[:count, count] = -ORPHAN - 1e-10 * np.arange(count)
    for node, parents in enumerate(graph.parents):
        own = [parent for parent in parents if parent not in apart and graph.rules.seen[parent]]
        if own or node == root:
            weights[node] = -np.inf
            weights[node, own[0] if own else count] = 0
    for child, parent in enumerate(best_arborescence(weights)):
        if parent < count:
            graph.add(parent, child)
    return graph.parents


def best_arborescence(weights: Floats) -> list[int]:
    """Each node's parent in the heaviest tree that hangs from the last node, by Chu-Liu-Edmonds.

    `weights[child, parent]` is used up. NetworkX's version is too slow for a hundred nodes.
    """
    count = len(weights) - 1
    # A cycle is merged into its first node. `ends` tells which node of a group an arc enters.
    groups, ends = np.arange(count + 1), np.repeat(np.arange(count), count + 1).reshape(count, -1)
    chosen: dict[int, tuple[int, int]] = {}
    merges, settled = [], {count}
    for start in range(count):
        path: list[int] = []
        group = int(groups[start])
        while group not in settled:
            if group in path:
                cycle = path[path.index(group) :]
                del path[-len(cycle) :]
                members = {each: np.flatnonzero(groups == each) for each in cycle}
                merges.append((group, members, {each: chosen[each] for each in cycle}))
                best = weights[cycle].argmax(axis=0)
                weights[group] = weights[cycle].max(axis=0)
                ends[group] = ends[cycle][best, np.arange(count + 1)]
                groups[np.isin(groups, cycle)] = group
                weights[group, groups == group] = -np.inf
            parent = int(weights[group].argmax())
            weights[group] -= weights[group, parent]
            chosen[group] = parent, int(ends[group, parent])
            path.append(group)
            group = int(groups[parent])
        settled.update(path)
    for group, members, arcs in reversed(merges):
        entering = chosen[group]
        for each, arc in arcs.items():
            chosen[each] = entering if entering[1] in members[each] else arc
    return [chosen[node][0] for node in range(count)]
