"""Findings by name, as the API takes them."""

from pydantic import Field, StrictFloat

from inference import ModelError, Network
from inference.network.fields import Keyed, Many, Name, Value
from inference.network.findings import Finding, Measured, OneState, RuledOut, Weight, Weighted
from inference.network.records import Node
from inference.network.scales import state_at


class Not(Value):
    states: Many[Name] = Field(validation_alias="not", serialization_alias="not")


class Hold(Value):
    hold: Many[Weight]


Given = Name | StrictFloat | Many[Weight] | Not | Hold


class Findings(Value):
    evidence: Keyed[Name, Given] = Field(
        default={}, description="A state, a number, a likelihood, {not: states} or {hold: shares}."
    )
    do: Keyed[Name, Name | StrictFloat] = Field(default={}, description="Interventions.")
    scenario: Name | None = Field(default=None, description="Adds a stored scenario's findings.")

    def on(self, network: Network) -> list[Finding]:
        named = network.unrolled.node_named
        found = [_finding(named(name).with_states(), each) for name, each in self.evidence.items()]
        for name, given in self.do.items():
            node = named(name)
            state = node.state_named(given) if isinstance(given, str) else state_at(node, given)
            found.append(OneState(kind="do", node=node.id, state=state.id))
        return [*found, *(network.scenario(self.scenario).findings if self.scenario else ())]


def _finding(node: Node, given: Given) -> Finding:
    if isinstance(given, str):
        return OneState(node=node.id, state=node.state_named(given).id)
    if isinstance(given, float):
        return Measured(node=node.id, value=given)
    if isinstance(given, Not):
        return RuledOut(node=node.id, states=[node.state_named(each).id for each in given.states])
    numbers = given.hold if isinstance(given, Hold) else given
    if len(numbers) != len(node.domain):
        raise ModelError(f"The finding on '{node.name}' needs {len(node.domain)} numbers.")
    weights = dict(zip(node.state_ids, numbers, strict=True))
    return Weighted(
        node=node.id, kind="likelihood" if numbers is given else "held", weights=weights
    )
