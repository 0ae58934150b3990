"""One child process, and the requests that wait for it."""

import asyncio
import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress

from editor.documents import store
from editor.documents.threads import reading
from editor.workers.handover import Handover
from editor.workers.process import Abandoned, ChildProcess, Lost, Overrun
from editor.workers.questions import Answer, Kind, Request, digest_for
from inference import Network
from inference.formats import native

logger = logging.getLogger(__name__)

IDLE_CHECK_SECONDS = 1
# A child remembers only so many unfinished samplings, and starts a forgotten one afresh. If more
# than that took turns, none would ever end.
TAKING_TURNS = 20


def _network_for(request: Request) -> Network | None:
    """None if the model's numbers, or its link, have changed since the request was made."""
    if (packed := request["network"]) is not None:
        network = native.parse(zlib.decompress(packed))
        # A formula's last digits may differ between machines, and the asker's digest counts.
        vars(network)["digest"] = request["digest"]
        return network
    try:
        network = store.head(request["model"]).network
    except store.NoSuchModel:
        return None
    return network if digest_for(request["kind"], network) == request["digest"] else None


class Lane:
    def __init__(self, kind: Kind, deliver: Callable[[Request, Answer], None]) -> None:
        self._kind = kind
        self._deliver = deliver
        self._waiting: dict[str, Request] = {}
        # Answered roughly, and to be tightened when nothing else waits.
        self._sampling: list[Request] = []
        # The running request, for as long as its sender still wants the answer.
        self._wanted: Request | None = None
        self._arrived = asyncio.Event()
        self._child: ChildProcess | None = None
        self.ready = asyncio.Event()

    def holding(self, request: Request) -> Request | None:
        for held in (self._wanted, self._waiting.get(request["slot"]), *self._sampling):
            if held and (held["slot"], held["ticket"]) == (request["slot"], request["ticket"]):
                return held
        return None

    def add(self, request: Request) -> None:
        # A viewer's newer click replaces the older one, and keeps its place in line.
        self._forget_begun(request["slot"])
        self._waiting[request["slot"]] = request
        self._arrived.set()

    def cancel(self, slot: str) -> None:
        self._forget_begun(slot)
        self._waiting.pop(slot, None)

    def _forget_begun(self, slot: str) -> None:
        self._sampling = [each for each in self._sampling if each["slot"] != slot]
        if self._wanted and self._wanted["slot"] == slot:
            self._wanted = None

    async def serve(self, after: asyncio.Event | None) -> None:
        """Starting `after` another lane lets that one be ready sooner, and compile for both."""
        try:
            while True:
                self._arrived.clear()
                while self._waiting or self._sampling:
                    await self._run(self._next())
                if after is None or after.is_set():
                    await self._keep_warm()
                with suppress(TimeoutError):
                    async with asyncio.timeout(IDLE_CHECK_SECONDS):
                        await self._arrived.wait()
        finally:
            self._drop_child()

    def _next(self) -> Request:
        if self._waiting:
            return self._waiting.pop(next(iter(self._waiting)))
        return self._sampling.pop(0)

    async def _run(self, request: Request) -> None:
        self._wanted = request
        answer = await self._answer(request)
        wanted, self._wanted = self._wanted, None
        if wanted and answer:
            if answer.get("more"):
                self._sampling.insert(TAKING_TURNS, request)
            self._deliver(request, answer)

    async def _keep_warm(self) -> None:
        try:
            await self._living_child()
        except (Lost, Overrun, OSError) as error:
            logger.error("A worker could not start. %s", error)
            self._drop_child()

    async def _living_child(self) -> ChildProcess:
        if self._child is None or not self._child.alive:
            self._drop_child()
            self._child = ChildProcess(self._kind)
            await self._child.started()
            self.ready.set()
        return self._child

    def _drop_child(self) -> None:
        if self._child:
            self._child.end()
        self._child = None
        self.ready.clear()

    def _abandoned(self) -> bool:
        # A click is never broken off, since that would lose every model that the child holds.
        return self._kind == "analysis" and self._wanted is None

    async def _answer(self, request: Request, *, retry: bool = True) -> Answer | None:
        job = (request["slot"], request["digest"], request["job"])
        try:
            child = await self._living_child()
            answer = await child.call(pickle.dumps((*job, None)), self._abandoned)
            if answer["outcome"] == "unknown":
                if (network := await reading(_network_for, request)) is None:
                    return {"outcome": "outdated"}
                whole = await reading(pickle.dumps, (*job, Handover.of(network, child.network)))
                child.network = network
                answer = await child.call(whole, self._abandoned)
            return answer
        except Abandoned:
            self._drop_child()
            return None
        except (Lost, Overrun) as error:
            logger.warning("Replacing a worker. %s", error)
            self._drop_child()
            if retry and isinstance(error, Lost):
                return await self._answer(request, retry=False)
            return {"outcome": "failed", "message": str(error)}
        except Exception:
            logger.exception("A job could not be given to a worker")
            return {"outcome": "failed", "message": "The model could not be given to a worker."}
