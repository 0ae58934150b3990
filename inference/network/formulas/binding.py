"""Gives a formula's tree its meaning: finds the nodes and states named, and checks types."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from inference.network import scales
from inference.network.fields import listing
from inference.network.formulas import functions
from inference.network.formulas.syntax import Expression
from inference.network.records import Node, State
from inference.network.table import Floats

MOST_TERMS = 20_000

Named = TypeVar("Named", Node, State)


class Cases(NamedTuple):
    """Where a formula is evaluated: a row for each case, and a column for each sample point."""

    states: Mapping[str, NDArray[np.intp]]
    # One row of numbers between 0 and 1 for each interval node and each nested distribution.
    uniforms: Floats


Evaluate = Callable[[Cases], Floats]


class Mention(NamedTuple):
    start: int
    end: int
    node: str
    state: str | None


def find(candidates: Iterable[Named], text: str) -> Named | None:
    """By name, else by title, else by either in another case if only one fits."""
    listed = list(candidates)
    for fits in (
        [each for each in listed if each.name == text],
        [each for each in listed if each.title == text],
        [
            each
            for each in listed
            if text.casefold() in (each.name.casefold(), each.label.casefold())
        ],
    ):
        if len(fits) == 1:
            return fits[0]
    return None


def suggestion(text: str, names: Iterable[str]) -> str:
    return "".join(f"; did you mean '{name}'?" for name in get_close_matches(text, list(names), 1))


def constant(number: float) -> Evaluate:
    return lambda cases: np.full((1, 1), number)


class Binder:
    """Turns expressions over `nodes` into functions of arrays, noting what they mention."""

    def __init__(self, nodes: Sequence[Node], truths: Mapping[str, str], role: str) -> None:
        self._nodes = nodes
        self._truths = truths
        self._role = role
        self.mentions: set[Mention] = set()
        self.used: dict[str, Node] = {}
        self.taken_as_truths: set[Mention] = set()
        self.dimensions: dict[object, int] = {}
        self.steps = 0
        self._terms = 0

    def node_named(self, expression: Expression) -> Node | None:
        return find(self._nodes, expression.text) if expression.kind == "name" else None

    def use(self, expression: Expression) -> Node:
        node = self.node_named(expression)
        if node is None:
            hint = suggestion(expression.text, (each.label for each in self._nodes))
            raise expression.error(f"'{expression.text}' is not {self._role}{hint}")
        if node.kind == "utility":
            raise expression.error(f"'{node.label}' is a utility, which has no states to ask about")
        self.mentions.add(Mention(expression.start, expression.end, node.id, None))
        return self.used.setdefault(node.id, node)

    def state_named(self, node: Node, expression: Expression) -> State | None:
        """A numeral names a state too, unless the node is numeric."""
        if expression.kind == "call" or (expression.kind == "number" and node.numeric):
            return None
        if state := find(node.domain, expression.text):
            self.mentions.add(Mention(expression.start, expression.end, node.id, state.id))
        return state

    def true_state(self, node: Node) -> int | None:
        return node.state_ids.index(self._truths[node.id]) if node.id in self._truths else None

    def truth(self, expression: Expression) -> Evaluate:
        self._count(expression)
        name, arguments = expression.text, expression.arguments
        if expression.kind == "name":
            if name.lower() in ("true", "false") and not self.node_named(expression):
                return constant(name.lower() == "true")
            node = self.use(expression)
            if (true := self.true_state(node)) is None:
                raise expression.error(
                    f"'{node.label}' is not simply true or false; compare it with one of its states"
                )
            self.taken_as_truths.add(
                Mention(expression.start, expression.end, node.id, node.state_ids[true])
            )
            return _is_in(node, true)
        if expression.is_call(*functions.LOGIC):
            return _applying(functions.LOGIC[name], [self.truth(each) for each in arguments])
        if expression.is_call(*functions.COMPARE):
            return self._comparison(expression)
        if expression.is_call("if"):
            parts = [self.truth(each) for each in self.arguments(expression)]
            return _applying(functions.choose, parts)
        if expression.is_call("bernoulli"):
            return self.number(expression)
        # An unknown name inside is the better thing to report.
        self.number(expression)
        raise expression.error("This is a number, where true or false is needed")

    def number(self, expression: Expression) -> Evaluate:
        self._count(expression)
        name = expression.text
        if expression.kind == "number":
            return constant(float(name.removesuffix("%")) / (100 if name.endswith("%") else 1))
        if expression.kind == "name":
            return self._value(expression)
        if expression.is_call(*functions.LOGIC, *functions.COMPARE):
            return self.truth(expression)
        arguments = self.arguments(expression)
        if name == "if":
            branches = [self.number(each) for each in arguments[1:]]
            return _applying(functions.choose, [self.truth(arguments[0]), *branches])
        operands = [self.number(each) for each in arguments]
        if name in functions.DISTRIBUTIONS:
            at = self._dimension(expression.start)
            self.steps += 3 * functions.DISTRIBUTIONS[name].steps
            return lambda cases: functions.quantiles(
                name, [operand(cases) for operand in operands], cases.uniforms[at][None]
            )
        function = functions.ARITHMETIC.get(name) or functions.FUNCTIONS[name].make
        return _applying(function, operands)

    def arguments(self, call: Expression) -> tuple[Expression, ...]:
        """A call's arguments, once it is known to exist and to have the right number of them."""
        # "negate" is only the tree's word for a minus sign.
        if call.text in functions.ARITHMETIC and (
            call.text != "negate" or len(call.arguments) == 1
        ):
            return call.arguments
        function = functions.CALLABLE.get(call.text)
        if function is None:
            hint = suggestion(call.text, functions.CALLABLE)
            raise call.error(f"There is no function '{call.text}'{hint}")
        if len(call.arguments) not in function.counts:
            raise call.error(f"This should be {call.text}({function.parameters})")
        return call.arguments

    def _count(self, expression: Expression) -> None:
        self.steps += 1
        self._terms += 1
        # A chained comparison repeats its middle, so nesting them doubles the terms each time.
        if self._terms > MOST_TERMS:
            raise expression.error("This is too intricate; write chained comparisons with 'and'")

    def _dimension(self, source: object) -> int:
        # Numbered as they appear in the text, so the parents' order and ids change nothing.
        return self.dimensions.setdefault(source, len(self.dimensions))

    def _value(self, expression: Expression) -> Evaluate:
        node = self.node_named(expression)
        if node is None or (node.id in self._truths and _counts_as_one_or_zero(node)):
            return self.truth(expression)
        self.use(expression)
        if not node.numeric:
            raise expression.error(f"The states of '{node.label}' have no numbers or intervals")
        low, high = scales.extents(node)
        if not node.domain[0].interval:
            return lambda cases: low[cases.states[node.id]]
        at, width = self._dimension(node.id), high - low
        return lambda cases: (
            low[cases.states[node.id]] + width[cases.states[node.id]] * cases.uniforms[at]
        )

    def _comparison(self, expression: Expression) -> Evaluate:
        left, right = expression.arguments
        if expression.text in ("=", "!="):
            same = self._same_state(left, right) or self._same_state(right, left)
            if same:
                return same if expression.text == "=" else _applying(functions.LOGIC["not"], [same])
        return _applying(
            functions.COMPARE[expression.text], [self.number(left), self.number(right)]
        )

    def _same_state(self, subject: Expression, other: Expression) -> Evaluate | None:
        if (node := self.node_named(subject)) is None:
            return None
        if state := self.state_named(node, other):
            return _is_in(self.use(subject), node.domain.index(state))
        peer = self.node_named(other)
        if peer and not (node.numeric or peer.numeric) and set(node.states) & set(peer.states):
            self.use(subject), self.use(other)
            place = {name: at for at, name in enumerate(peer.states)}
            twins = np.array([place.get(name, -1) for name in node.states])
            return lambda cases: 1.0 * (twins[cases.states[node.id]] == cases.states[peer.id])
        truth_word = other.text.lower() in ("true", "false") and node.id in self._truths
        if other.kind == "name" and not peer and not truth_word:
            states = listing(state.label for state in node.domain)
            raise other.error(f"'{node.label}' has no state '{other.text}'; it has {states}")
        return None


def _counts_as_one_or_zero(node: Node) -> bool:
    """Not if its states are named 10 and 20, which a reader would take for their values."""
    numerals = {name for name in node.states if name.lstrip("-.")[:1].isdecimal()}
    return not node.numeric and numerals <= {"0", "1"}


def _is_in(node: Node, state: int) -> Evaluate:
    return lambda cases: 1.0 * (cases.states[node.id] == state)


def _applying(function: Callable[..., Floats], operands: Sequence[Evaluate]) -> Evaluate:
    def applied(cases: Cases) -> Floats:
        result = function(*(operand(cases) for operand in operands))
        return np.where(np.isfinite(result), result, np.nan)

    return applied
