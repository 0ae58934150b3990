import math
import re
from argparse import ArgumentParser
from decimal import Decimal
from typing import Any, Literal

import inference
from editor.api.beliefs import Beliefs
from editor.management.files import FileCommand, printable
from editor.workers.jobs import Marginals
from inference.network.findings import Evidence, OneState, evidence, resolve
from inference.network.scales import state_at


class Command(FileCommand):
    help = "Print every node's probabilities in a model file, given some findings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", metavar="MODEL", help="a model file")
        add_findings(parser)
        parser.add_argument(
            "--filtered", action="store_true", help="give each time step only the findings up to it"
        )
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, model: str, json: bool, **options: Any) -> None:
        from inference.engine.reasoner import Reasoner

        network = inference.load(model)
        given = evidence_from(network, options)
        engine = Reasoner(network)
        compute = engine.filtered if options["filtered"] else engine.beliefs
        found = Marginals.of(network, compute(*given))
        beliefs = Beliefs.of(network, found)
        self.stdout.write(beliefs.model_dump_json(ensure_ascii=True) if json else as_text(beliefs))


def add_findings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-e", "--evidence", action="append", default=[], metavar="NODE=STATE", help="a finding"
    )
    parser.add_argument(
        "--do", action="append", default=[], metavar="NODE=STATE", help="an intervention"
    )
    parser.add_argument("--scenario", metavar="NAME", help="add a stored scenario's findings")


def evidence_from(network: inference.Network, options: dict[str, Any]) -> Evidence:
    scenario = options["scenario"]
    findings = [*network.scenario(scenario).findings] if scenario else []
    findings += [parse_finding(network.unrolled, text, "state") for text in options["evidence"]]
    findings += [parse_finding(network.unrolled, text, "do") for text in options["do"]]
    return evidence(network, resolve(network, findings))


def parse_finding(network: inference.Network, text: str, kind: Literal["state", "do"]) -> OneState:
    """Names may hold "=" themselves, as in `age=>=65`, so each place to split is tried."""
    splits = [(text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == "="]
    splits += [(node.strip(), state.strip()) for node, state in splits]
    splits = [(node, state) for node, state in splits if node and state]
    if not splits:
        raise inference.ModelError(f"The finding '{text}' is not of the form NODE=STATE.")
    known = [(node, state) for node, state in splits if node in network]
    valid = [(node, state) for node, state in known if state in network[node].states]
    name, state = (valid or known or splits)[0]
    node = network.node_named(name)
    if node.numeric and not valid and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", state):
        return OneState(kind=kind, node=node.id, state=state_at(node, float(state)).id)
    return OneState(kind=kind, node=node.id, state=node.state_named(state).id)


def as_text(beliefs: Beliefs) -> str:
    lines = []
    for node, marginal in beliefs.marginals.items():
        width = max(map(len, marginal))
        lines.append(node)
        for state, p in marginal.items():
            error = f" +/- {beliefs.errors[node][state]:.2g}" if beliefs.errors else ""
            value = (beliefs.options or {}).get(node, {}).get(state)
            worth = "" if value is None else f"  (expected utility {value:.6g})"
            lines.append(f"  {state:{width}}  {p:.6g}{error}{worth}")
    lines += [f"{node} = {value:.6g}" for node, value in (beliefs.utilities or {}).items()]
    if beliefs.expected_utility is not None:
        local = "" if beliefs.optimal else " (a local optimum)"
        lines.append(f"Expected utility = {beliefs.expected_utility:.6g}{local}")
    log = beliefs.log_evidence or 0.0
    # Many findings together are less likely than the smallest float.
    lines.append(f"P(findings) = {Decimal(log).exp() if log < -700 else math.exp(log):.6g}")
    if not beliefs.exact:
        lines.append("These are sampled, with 95% intervals: the model is too large to be exact.")
    return printable("\n".join(lines))
