"""Folds the nodes that combine utilities, `mau` and `maux`, into a weighted sum of tables."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from inference.errors import LimitError, ModelError
from inference.formats import markup
from inference.formats.reading import aligned, numbers, shorten
from inference.formats.xdsl.elements import words
from inference.formats.xdsl.equations import translate
from inference.network.builder import Builder
from inference.network.fields import listing
from inference.network.formulas import functions
from inference.network.formulas.syntax import Expression, parse
from inference.network.table import Floats

COMBINERS = ("mau", "maux")
# In steps of array arithmetic, of which about a billion take a second.
MOST_WORK = 2_000_000_000
_VISIT = 1_000

Weights = dict[str, float]
_OPERATIONS: dict[str, Callable[..., Floats]] = {
    **functions.ARITHMETIC,
    **functions.COMPARE,
    **functions.LOGIC,
    **{name: function.make for name, function in functions.FUNCTIONS.items()},
    "if": functions.choose,
}


class Utility(NamedTuple):
    name: str
    parents: list[str]
    # None if it has no table, or looks back in time.
    values: Floats | None


class Combiner:
    """`utilities` are by identifier. `add_utility` makes a node of an element, and names it."""

    def __init__(
        self, builder: Builder, utilities: dict[str, Utility], add_utility: Callable[[Element], str]
    ) -> None:
        self._builder = builder
        self._utilities = utilities
        self._add_utility = add_utility
        # Those that are weighted sums, parents first.
        self._sums: dict[str, Weights] = {}
        self._work = 0

    def fold(self, elements: Mapping[str, Element]) -> None:
        parents = {id_: words(element, "parents") for id_, element in elements.items()}
        try:
            order = [id_ for id_ in TopologicalSorter(parents).static_order() if id_ in elements]
        except CycleError as error:
            raise ModelError(f"Arcs may not form a cycle: {listing(error.args[1])}.") from None
        for id_ in order:
            with markup.blaming(elements[id_]), np.errstate(all="ignore"):
                self._combine(id_, elements[id_], parents[id_])
        used = {parent for each in parents.values() for parent in each}
        last = [id_ for id_ in (*self._utilities, *elements) if id_ not in used]
        weights = self._flattened(dict.fromkeys(last, 1.0))
        for id_, utility in self._utilities.items():
            self._builder.update_node(utility.name, weight=weights.get(id_, 0))
        if self._sums:
            self._builder.notices.append(
                f"{listing(self._sums)} became the weights of the utilities that are added up."
            )

    def _combine(self, id_: str, element: Element, parents: list[str]) -> None:
        for parent in parents:
            if parent not in self._utilities and parent not in self._sums:
                raise ModelError(
                    f"'{id_}' can combine only utilities, and '{shorten(parent)}' is not one."
                )
        if len(set(parents)) < len(parents):
            raise ModelError(f"'{id_}' has the same parent twice.")
        if element.tag == "mau":
            given = numbers(
                element.findtext("weights", ""), len(parents), f"the weights of '{id_}'"
            )
            self._sums[id_] = dict(zip(parents, given.tolist(), strict=True))
            return
        try:
            tree = parse(translate(element.findtext("expression", ""), dict.fromkeys(parents)))
            weights = _linear(tree)
        except ModelError as error:
            raise ModelError(f"The expression of '{id_}' cannot be read. {error}") from None
        if weights is None:
            self._tabulate(id_, element, parents, tree)
            return
        if constant := weights.pop("", 0):
            name = self._add_utility(element)
            self._builder.set_parents(name, [])
            self._builder.set_table(name, [constant])
            self._utilities[id_] = Utility(name, [], np.array(constant))
            self._builder.tell("{}: only the constant of the expression is held here.", name)
        self._sums[id_] = weights

    def _flattened(self, start: Weights) -> Weights:
        """In terms of the utilities that have tables."""
        weights = defaultdict(float, start)
        for id_, terms in reversed(self._sums.items()):
            self._spend(_VISIT * (1 + len(terms)))
            if id_ in weights:
                for parent, weight in terms.items():
                    weights[parent] += weights[id_] * weight
        return {id_: weight for id_, weight in weights.items() if id_ in self._utilities}

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            raise LimitError("The utilities are combined in a way that takes too long to work out.")

    def _tabulate(self, id_: str, element: Element, operands: list[str], tree: Expression) -> None:
        sums = {each: self._flattened({each: 1}) for each in operands}
        parts = [self._utilities[each] for terms in sums.values() for each in terms]
        parents = list(dict.fromkeys(parent for part in parts for parent in part.parents))
        name = self._add_utility(element)
        shape = self._builder.set_parents(name, parents)[:-1]
        self._spend(int(np.prod(shape)) * (2 * len(parts) + tree.end))
        values = {
            operand: sum(
                (w * _aligned(self._utilities[each], parents, name) for each, w in terms.items()),
                np.zeros(()),
            )
            for operand, terms in sums.items()
        }
        table = np.broadcast_to(_evaluated(tree, values), shape)
        if not np.isfinite(table).all():
            raise ModelError(f"The expression of '{name}' is undefined for some outcomes.")
        self._builder.set_table(name, table)
        self._utilities[id_] = Utility(name, parents, table)
        self._builder.tell(
            "{}: what is not a weighted sum became one table over the parents of its "
            "utilities. It will not follow changes to them.",
            name,
        )


def _aligned(utility: Utility, parents: list[str], combiner: str) -> Floats:
    if utility.values is None:
        raise ModelError(f"'{combiner}' needs '{utility.name}' to have one table for all steps.")
    return aligned(utility.values, utility.parents, parents)


def _evaluated(tree: Expression, values: Mapping[str, Floats]) -> Floats:
    if tree.kind != "call":
        return values[tree.text] if tree.kind == "name" else np.array(float(tree.text))
    if tree.text not in _OPERATIONS:
        raise ModelError(f"Utilities cannot be combined by '{tree.text}', which is random.")
    return _OPERATIONS[tree.text](*(_evaluated(each, values) for each in tree.arguments))


def _linear(tree: Expression) -> Weights | None:
    """Each name's weight, and under "" any constant. None if it is no such sum."""
    if tree.kind != "call":
        return {tree.text: 1} if tree.kind == "name" else {"": float(tree.text)}
    terms = [found for each in tree.arguments if (found := _linear(each)) is not None]
    if len(terms) < len(tree.arguments) or tree.text not in _OPERATIONS:
        return None
    varying = [at for at, term in enumerate(terms) if term.keys() != {""}]
    operation = _OPERATIONS[tree.text]
    if not varying or tree.is_call("+", "-", "negate"):
        keys = dict.fromkeys(key for term in terms for key in term)
        return {k: float(operation(*(np.float64(t.get(k, 0)) for t in terms))) for k in keys}
    if (tree.is_call("*") and len(varying) == 1) or (tree.is_call("/") and varying == [0]):
        scaled = terms.pop(varying[0])
        factors = [np.float64(term[""]) for term in terms]
        return {key: float(operation(weight, *factors)) for key, weight in scaled.items()}
    return None
