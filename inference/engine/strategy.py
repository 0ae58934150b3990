"""The best policy for each open decision, by backward induction where that is exact."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from inference.engine.kernel import Flags, Floats, Ints
from inference.engine.payoffs import Payoffs, checked_joints, payoffs
from inference.engine.relevance import Diagram, Stage
from inference.engine.slopes import Family

# Options that differ by less than this share of their gains and losses are equally good.
TIE = 1e-12
# To let them all take turns again for every option takes time in the cube of their number.
MOST_TANGLED_TO_REVISE = 12


class Problem(NamedTuple):
    families: Mapping[int, Family]
    utilities: Mapping[int, Family]
    # The options of each open decision.
    allowed: Mapping[int, Flags]
    sizes: Mapping[int, int]
    # Each variable's place in an order in which arcs lead forwards.
    depth: Mapping[int, int]


class Strategy:
    """Decisions that are `tangled` take turns to improve, and then it may not be `optimal`.

    The diagram has been taken apart. The total is NaN if the findings are impossible.
    """

    def __init__(
        self, problem: Problem, diagram: Diagram, ready: list[Stage], tangled: list[Stage]
    ) -> None:
        self._families, self._utilities, self._allowed, self._sizes, self._depth = problem
        self._ready, self._tangled = ready, tangled
        self.optimal = not tangled
        self.sees = {stage.decision: stage.sees for stage in (*ready, *tangled)}
        self._stakes = sorted(diagram.utilities)
        self._bearing = sorted(diagram.above(self._stakes) - diagram.utilities)
        # The utilities, and what each decision that is ready brings in each of its situations.
        self._values = dict(self._utilities)
        self.policies: dict[int, Ints] = {}
        self.expected_utility = self._search(ready, self._allowed, self._values, self.policies)

    def value_of(self, decision: int, option: int) -> float:
        """The total expected utility if it takes this option whatever it sees."""
        if (self.policies[decision] == option).all():
            return self.expected_utility
        only = np.arange(self._sizes[decision]) == option
        if len(self._tangled) > MOST_TANGLED_TO_REVISE:
            families = {**self._acted, decision: ((), 1.0 * only)}
            return float(self._payoffs(families, self._utilities.values(), []).expected())
        allowed = {**self._allowed, decision: only}
        # Policies that were found before its own are best whatever it does.
        order = [*(stage.decision for stage in self._ready), decision]
        return self._search(self._ready[order.index(decision) :], allowed, dict(self._values), {})

    def expectations(self, utilities: Sequence[Family]) -> list[float]:
        found = checked_joints(self._acted, self._sizes, [parents for parents, _ in utilities])
        pairs = zip(found, utilities, strict=True)
        return [float(joint.ravel() @ numbers.ravel()) for joint, (_, numbers) in pairs]

    def situations(self, decision: int) -> tuple[Floats, Floats]:
        """Each situation's probability, and in it each option's total expected utility."""
        families, options = dict(self._acted), self._allowed[decision]
        del families[decision]
        found = self._payoffs(families, self._utilities.values(), [*self.sees[decision], decision])
        chances = found.chances.reshape(-1, len(options))[:, 0]
        totals = np.where(options, found.expected().reshape(-1, len(options)), np.nan)
        return chances / chances.sum(), totals

    def payoffs_given(self, node: int) -> Payoffs:
        return self._payoffs(self._acted, self._utilities.values(), [node])

    @cached_property
    def _acted(self) -> dict[int, Family]:
        acts = {each: self._following(each, policy) for each, policy in self.policies.items()}
        return {**self._families, **acts}

    def _following(self, decision: int, policy: Ints) -> Family:
        return self.sees[decision], 1.0 * (policy[..., None] == np.arange(self._sizes[decision]))

    def _search(
        self,
        ready: Sequence[Stage],
        allowed: Mapping[int, Flags],
        values: dict[int, Family],
        policies: dict[int, Ints],
    ) -> float:
        """The best total. Fills in `values` and `policies` on the way."""
        for stage in ready:
            found = self._weigh(stage, self._families, values)
            best = policies[stage.decision] = _best(found, allowed[stage.decision])
            values[stage.decision] = (
                stage.sees,
                np.take_along_axis(found.expected(), best[..., None], -1),
            )
        families = dict(self._families)
        for stage in self._tangled:
            families[stage.decision] = (), allowed[stage.decision] / allowed[stage.decision].sum()
        improving = bool(self._tangled)
        while improving:
            improving = False
            for stage in self._tangled:
                decision, was = stage.decision, policies.get(stage.decision)
                now = _best(self._weigh(stage, families, values), allowed[decision], was)
                policies[decision], families[decision] = now, self._following(decision, now)
                improving |= was is None or bool((was != now).any())
        bearing = {node: families[node] for node in self._bearing}
        total = self._payoffs(bearing, (values[each] for each in self._stakes), [])
        return float(total.expected()) if total.chances else math.nan

    def _weigh(
        self, stage: Stage, families: Mapping[int, Family], values: Mapping[int, Family]
    ) -> Payoffs:
        own = {node: families[node] for node in stage.tables}
        stakes = (values[each] for each in stage.stakes)
        return self._payoffs(own, stakes, [*stage.sees, stage.decision])

    def _payoffs(
        self, families: Mapping[int, Family], utilities: Iterable[Family], given: list[int]
    ) -> Payoffs:
        def latest(utility: Family) -> int:
            return -max((self._depth[each] for each in utility[0]), default=0)

        return payoffs(families, self._sizes, sorted(utilities, key=latest), given)


def _best(found: Payoffs, options: Flags, was: Ints | None = None) -> Ints:
    """A tie goes to the first option, or to the one that was taken, so that the search ends."""
    totals = np.where(options, found.gains - found.losses, -math.inf)
    slack = TIE * (found.gains + found.losses)
    good = totals + slack >= (totals - slack).max(axis=-1, keepdims=True)
    best: Ints = good.argmax(axis=-1)
    if was is None:
        return best
    return np.where(np.take_along_axis(good, was[..., None], -1)[..., 0], was, best)
