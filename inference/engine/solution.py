"""A solved decision network, by name. Each part is worked out when it is first asked for."""

import math
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from inference.engine.deciding import Decider
from inference.engine.findings import Findings
from inference.engine.kernel import Floats
from inference.engine.sightings import totals_with_each_seen
from inference.errors import ImpossibleFindings
from inference.network.kinds import axes_of
from inference.network.network import Network
from inference.network.policies import following
from inference.network.records import Node
from inference.network.table import Table, shape_of

NOTHING_TO_DECIDE = "This model has no decision or utility nodes."


class Solution:
    """`optimal` is false if no single policy can be improved, but several together might be."""

    def __init__(self, decider: Decider, findings: Findings, do: Findings | None) -> None:
        self._decider, self.findings, self.do = decider, dict(findings), dict(do or {})
        self._solved = decider.solve(findings, do)
        self._strategy = self._solved.strategy
        self.expected_utility = self._strategy.expected_utility
        self.optimal = self._strategy.optimal

    @cached_property
    def utilities(self) -> dict[str, float]:
        """Each utility's expected value, before its weight."""
        names = (node.name for node in self._decider.utilities)
        return dict(zip(names, self._strategy.expectations(self._solved.utilities), strict=True))

    @cached_property
    def options(self) -> dict[str, Floats]:
        """The total if an option is taken now, whatever is seen later; NaN if it is impossible."""
        nodes = self._decider.nodes
        return {
            nodes[each].name: np.array(
                [self._value(each, at) for at in range(len(nodes[each].domain))]
            )
            for each in self._decider.known
        }

    def _value(self, decision: int, option: int) -> float:
        if decision not in self._solved.taken:
            allowed = self._solved.allowed[decision][option]
            return self._strategy.value_of(decision, option) if allowed else math.nan
        if option == self._solved.taken[decision]:
            return self.expected_utility
        node = self._decider.nodes[decision]
        findings = {**self.findings, node.name: node.states[option]}
        do = {name: state for name, state in self.do.items() if name != node.name}
        with suppress(ImpossibleFindings):
            return self._decider.solve(findings, do).strategy.expected_utility
        return math.nan

    def situations(self) -> Iterator[tuple[list[Node], Floats, Floats, list[int]]]:
        """For each open decision: its family, and for each row its chance, totals and choice."""
        for decision in filter(self._strategy.sees.__contains__, self._decider.known):
            family = [
                self._decider.nodes[each] for each in (*self._strategy.sees[decision], decision)
            ]
            policy = self._strategy.policies[decision].ravel().tolist()
            yield family, *self._strategy.situations(decision), policy

    @cached_property
    def network(self) -> Network:
        """A network of chance nodes alone, in which each decision follows its policy."""
        nodes, tables = self._decider.nodes, {}
        taken = {each: np.array([option]) for each, option in self._solved.taken.items()}
        for decision, policy in (self._strategy.policies | taken).items():
            family = (*self._strategy.sees.get(decision, ()), decision)
            axes = axes_of(tuple(nodes[each] for each in family))
            rows = policy[..., None] == np.arange(len(axes[-1].states))
            tables[nodes[decision].id] = Table(axes, 1.0 * rows.reshape(shape_of(axes)))
        return following(self._decider.network, tables)

    def with_each_seen(self, observed: Container[str]) -> Iterator[tuple[Node, Node, float, bool]]:
        """Each chance node, the first decision that could see it, the total, and if optimal."""
        solved, decider = self._solved, self._decider
        later = {each: solved.diagram.below(each) for each in solved.problem.allowed}
        # With the auxiliary nodes of any noisy-MAX, without which a node would lack a parent.
        upstream = set(solved.problem.families).difference(later, *later.values())
        totals = totals_with_each_seen(solved.problem, decider.known, upstream) if later else {}
        for place, node in enumerate(decider.nodes):
            able = [each for each, below in later.items() if place not in below]
            if place in solved.allowed or node.name in observed or not able:
                continue
            first, found = decider.nodes[able[0]], self._strategy
            if place in totals:
                yield node, first, totals[place], True
                continue
            if any(place not in decider.known[each] for each in able):
                found = decider.solve(self.findings, self.do, seen=place).strategy
            yield node, first, found.expected_utility, found.optimal
