"""What a worker process remembers between jobs: compiled models, and unfinished sampling."""

import gc
import logging
from collections.abc import Iterator

from cachetools import LRUCache

from editor.workers import questions
from editor.workers.answers import Compiled
from editor.workers.handover import Handover
from editor.workers.questions import JOB, Answer, Job, Kind
from inference import ModelError, Network, limits
from inference.analysis.decisions import solve
from inference.engine.reasoner import Reasoner, cost
from inference.errors import FormulaError
from inference.network import commands
from inference.network.edits import apply
from inference.network.findings import OneState, resolve

logger = logging.getLogger(__name__)

MOST_MODELS = 200
MOST_SAMPLINGS = 50
# A plan of this many cells compiles in a few tens of milliseconds.
MOST_LIGHT_CELLS = 500_000


class Worker:
    def __init__(self, engine_name: str, kind: Kind) -> None:
        self._engine_name = engine_name
        self._kind = kind
        self._handed = Network()
        self._models: dict[str, Compiled] = {}
        self._samplings: LRUCache[tuple[str, str], Iterator[Answer]] = LRUCache(MOST_SAMPLINGS)

    def run(self, slot: str, digest: str, job: str, handover: Handover | None) -> Answer:
        """Outcome "unknown" asks for the network, and "heavy" for another kind of worker."""
        if handover:
            self._handed = handover.network(self._handed)
        try:
            answers = self._samplings.pop((slot, digest + job), None)
            if answers is None:
                if digest not in self._models:
                    if handover is None:
                        return {"outcome": "unknown"}
                    if self._kind == "light" and cost(self._handed) > MOST_LIGHT_CELLS:
                        return {"outcome": "heavy"}
                    self._make_room()
                    self._models[digest] = Compiled(self._handed, self._engine_name)
                # The dictionary keeps the order of use.
                compiled = self._models[digest] = self._models.pop(digest)
                answers = compiled.answers(JOB.validate_json(job))
            answer = next(answers)
            if answer.get("more"):
                self._samplings[slot, digest + job] = answers
            return answer
        except FormulaError as error:
            return {"outcome": "refused", "message": str(error), "place": [*error.place]}
        except ModelError as error:
            return {"outcome": "refused", "message": str(error)}
        except Exception as error:
            logger.exception("A job failed")
            self._models.clear()
            return {"outcome": "failed", "message": f"Inference failed ({type(error).__name__})."}

    def _make_room(self) -> None:
        sizes = {digest: model.nbytes for digest, model in self._models.items()}
        while len(sizes) >= MOST_MODELS or sum(sizes.values()) > limits.WORKER_BYTES.value / 4:
            oldest = next(iter(sizes))
            del sizes[oldest], self._models[oldest]

    def warm(self) -> None:
        """Load the kernels before the first job needs them."""
        steps: list[commands.Edit] = [
            commands.AddNode(name="A"),
            commands.AddNode(name="B", parents=["A"]),
            commands.AddNode(name="C", parents=["B"]),
        ]
        network = apply(Network(), commands.Batch(commands=steps)).network
        findings = resolve(network, [OneState(node="C", state="yes")])
        asked: list[questions.Question] = [questions.Click()]
        # The first bars wait for a light worker, which finds the other kernels on disk later.
        if self._kind != "light":
            asked += [questions.Joint(nodes=[network["A"].id]), questions.Explanations(count=2)]
            solve(apply(network, commands.SetKind(node="A", kind="decision")).network)
            Reasoner(network, sample=True).beliefs({"C": "yes"})
        for question in asked:
            job = Job(question=question, findings=findings)
            self.run("", network.digest, job.model_dump_json(), Handover.of(network, Network()))
        # Libraries hold a million objects that the collector would otherwise keep walking through.
        gc.freeze()
