"""Asking the workers."""

import asyncio
import secrets
import zlib
from collections.abc import Callable, Sequence

import numpy as np

from editor.documents import store
from editor.documents.threads import reading
from editor.workers import dispatch, questions
from editor.workers.questions import Answer, Job, Kind, Question, Request
from inference import ImpossibleFindings, ModelError, Network
from inference.formats import native
from inference.network.findings import Finding, evidence, resolve
from inference.network.table import Floats

# Beyond these, merely sending and reading a network would hold up other people's clicks.
MOST_LIGHT_NODES = 300
MOST_LIGHT_DECIDING = 20
MOST_LIGHT_CELLS = 200_000


class WorkerFailed(RuntimeError):
    pass


class NoWorker(WorkerFailed):
    """The same request may well succeed later."""


def job_for(network: Network, question: Question, findings: Sequence[Finding]) -> Job:
    """Checks every name here, since a worker deals only in ids. Raises ModelError."""
    if isinstance(question, questions.AboutNodes) and question.nodes:
        chosen = [network.unrolled.node(reference) for reference in question.nodes]
        nodes = [node.with_states().id for node in chosen]
        if len(set(nodes)) < len(nodes):
            raise ModelError("Choose each node only once.")
        question = question.model_copy(update={"nodes": nodes})
    compared = question.scenarios if isinstance(question, questions.Scenarios) else []
    scenarios = [resolve(network, network.scenario(each).findings) for each in compared]
    return Job(question=question, findings=resolve(network, findings), scenarios=scenarios)


def _kind(network: Network, question: Question) -> Kind:
    if isinstance(question, questions.Analysis | questions.Marginal):
        return "analysis"
    nodes = len(network) * (network.properties.horizon + 1)
    # The policies of a few nodes can already have millions of cells.
    most = MOST_LIGHT_DECIDING if network.has_decisions else MOST_LIGHT_NODES
    return "light" if nodes <= most and network.cells <= MOST_LIGHT_CELLS else "heavy"


def request_for(slot: str, model_id: str, network: Network, job: Job) -> Request:
    kind = _kind(network, job.question)
    return {
        "type": "job",
        "kind": kind,
        "slot": slot,
        "ticket": next(dispatch.tickets),
        "job": job.model_dump_json(),
        "model": model_id,
        "digest": questions.digest_for(kind, network),
        "network": None,
    }


async def enclosing(request: Request, network: Network) -> Request:
    """The request with its network inside, so that it cannot be outdated."""
    packed = await reading(lambda: zlib.compress(native.write(network).encode(), 1))
    return {**request, "ticket": next(dispatch.tickets), "network": packed}


async def _call(request: Request) -> Answer:
    answered: asyncio.Future[Answer] = asyncio.Future()
    dispatch.ask(request, lambda answer: None if answered.done() else answered.set_result(answer))
    try:
        answer = await answered
    finally:
        dispatch.cancel(request["slot"])
    if answer["outcome"] == "refused":
        raise ModelError(answer["message"])
    if answer["outcome"] == "failed":
        raise WorkerFailed(answer["message"])
    if answer["outcome"] == "unreachable":
        raise NoWorker(answer["message"])
    return answer


async def call(
    model_id: str, question: Question, findings_in: Callable[[Network], Sequence[Finding]]
) -> tuple[Network, bytes]:
    """A model as it stands, and the answer's payload."""
    network = (await reading(store.head, model_id)).network
    job = job_for(network, question, findings_in(network))
    request = request_for(secrets.token_hex(), model_id, network, job)
    if (answer := await _call(request))["outcome"] == "outdated":
        answer = await _call(await enclosing(request, network))
    if answer["outcome"] == "impossible":
        placed = {network.id_at(network.nodes[f.node], f.step): f for f in job.findings}
        clash = evidence(network, (f for id_, f in placed.items() if id_ in answer["nodes"]))
        raise ImpossibleFindings.among(*clash)
    return network, answer["payload"]


async def call_unstored(network: Network, job: Job) -> Answer:
    """For a network that a worker cannot read from the database, such as one in mid-edit."""
    request = request_for(secrets.token_hex(), network.digest, network, job)
    return await _call(await enclosing(request, network))


async def joints(network: Network, groups: Sequence[Sequence[str]]) -> list[Floats]:
    """The prior joint distribution of each group of nodes."""
    question = questions.PriorJoints(groups=[list(group) for group in groups])
    answer = await call_unstored(network, Job(question=question))
    shapes = [[len(network.unrolled.nodes[id_].domain) for id_ in group] for group in groups]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    parts = np.split(np.frombuffer(answer["payload"], "<f8"), ends[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
