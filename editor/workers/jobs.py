"""What a worker can be asked, and the packing of its answers. Both processes import this."""

import math
import struct
from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict

import numpy as np
from pydantic import Field, TypeAdapter

from editor.workers.analyses import Worded
from inference import Network
from inference.engine.beliefs import Beliefs
from inference.network.fields import Name, Value
from inference.network.findings import Resolved
from inference.network.table import Floats

MOST_JOINT_NODES = 30
MOST_EXPLANATIONS = 100
MOST_SCENARIOS = 50


class Click(Value):
    """Every marginal. With `refine`, sampled ones are sent again as they tighten."""

    type: Literal["click"] = "click"
    seq: int = 0
    priors: bool = False
    refine: bool = False
    filtered: bool = False


class PriorJoints(Value):
    type: Literal["prior_joints"] = "prior_joints"
    groups: list[list[str]]


class Preview(Value):
    """A few marginals, for findings that the viewer has not entered yet."""

    type: Literal["preview"] = "preview"
    nodes: list[Name]


class Joint(Value):
    type: Literal["joint"] = "joint"
    nodes: list[Name] = Field(min_length=1, max_length=MOST_JOINT_NODES)


class Explanations(Value):
    type: Literal["explanations"] = "explanations"
    count: int = Field(default=1, ge=1, le=MOST_EXPLANATIONS)
    nodes: list[Name] | None = Field(default=None, min_length=1)


class Check(Value):
    """How far pgmpy's own elimination is from our marginals."""

    type: Literal["check"] = "check"


class Scenarios(Value):
    """Marginals under each of several stored scenarios, and then under the viewer's findings."""

    type: Literal["scenarios"] = "scenarios"
    scenarios: list[Name] = Field(max_length=MOST_SCENARIOS)
    nodes: list[Name]


class Marginal(Value):
    """Of one node in a past revision, which must not take a click's place in any cache."""

    type: Literal["marginal"] = "marginal"
    node: str


Analysis = Joint | Explanations | Check | Scenarios | Worded
AboutNodes = Preview | Joint | Explanations | Scenarios
Question = Click | PriorJoints | Preview | Marginal | Analysis
Findings = list[Annotated[Resolved, Field(discriminator="kind")]]


class Job(Value):
    question: Annotated[Question, Field(discriminator="type")]
    findings: Findings = Field(default_factory=list)
    scenarios: list[Findings] = Field(default_factory=list)


JOB = TypeAdapter(Job)

Kind = Literal["light", "heavy", "analysis"]
"""Each kind of work has its own processes, so that a quick click never waits for slow work."""


def digest_for(kind: Kind, network: Network) -> str:
    """Clicks share a compiled model across renames, but an analysis may read and give names."""
    return network.worded_digest if kind == "analysis" else network.digest


class Request(TypedDict):
    """A job on the channel layer. It is complete in itself, so it can be repeated anywhere."""

    type: Literal["job"]
    kind: Kind
    # Of the requests in one slot, only the newest is run. Each has a ticket of its own.
    slot: str
    ticket: int
    reply: NotRequired[str]
    job: str
    model: str
    digest: str
    # A network that is not stored comes along, as compressed JSON.
    network: bytes | None


class Answer(TypedDict, total=False):
    """Outside analyses it holds no names: a worker may be using a twin with other names."""

    outcome: Literal[
        "done", "impossible", "outdated", "refused", "failed", "unreachable", "unknown", "heavy"
    ]
    payload: bytes
    # Asking again will give a tighter answer.
    more: bool
    nodes: list[str]
    message: str
    # The span at fault in a sentence.
    place: list[int]


_HEADER = struct.Struct("<II8sd")
_EXACT, _PRIORS, _MORE, _UTILITIES, _LOCAL = 1, 2, 4, 8, 16


class Marginals(NamedTuple):
    flat: Floats
    log_evidence: float | None
    errors: Floats | None
    # The total expected utility, then that of each option and each utility in the nodes' order.
    utilities: Floats | None = None
    optimal: bool = True

    @classmethod
    def of(cls, network: Network, beliefs: Beliefs) -> "Marginals":
        found, solution = cls(beliefs.flat, beliefs.log_evidence, beliefs.errors), beliefs.solution
        if solution is None:
            return found
        numbers = solution.options | solution.utilities
        own = [numbers[node.name] for node in network.unrolled if node.name in numbers]
        utilities = np.hstack([solution.expected_utility, *own])
        return found._replace(utilities=utilities, optimal=solution.optimal)


def pack_beliefs(
    seq: int, digest: str, marginals: Marginals, priors: Floats | None, more: bool
) -> bytes:
    """The layout is in docs/architecture/protocol.md."""
    flat, log_evidence, errors, utilities, optimal = marginals
    flags = _EXACT * (errors is None) + _PRIORS * (priors is not None) + _MORE * more
    flags += _UTILITIES * (utilities is not None) + _LOCAL * (not optimal)
    log_evidence = math.nan if log_evidence is None else log_evidence
    arrays = (each for each in (flat, priors, errors, utilities) if each is not None)
    header = _HEADER.pack(seq, flags, bytes.fromhex(digest), log_evidence)
    return header + b"".join(array.astype("<f8", copy=False).tobytes() for array in arrays)


def unpack_beliefs(payload: bytes, network: Network) -> Marginals:
    """For an answer without priors."""
    _, flags, _, log_evidence = _HEADER.unpack_from(payload)
    size = sum(len(node.domain) * network.steps_of(node) for node in network)
    numbers = np.frombuffer(payload, "<f8", offset=_HEADER.size)
    flat, errors, utilities = np.split(numbers, [size, size if flags & _EXACT else 2 * size])
    return Marginals(
        flat,
        None if math.isnan(log_evidence) else log_evidence,
        None if flags & _EXACT else errors,
        utilities if flags & _UTILITIES else None,
        not flags & _LOCAL,
    )
