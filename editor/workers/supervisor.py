"""Takes requests from the channel layer, and routes each to a child process."""

import asyncio
import zlib
from typing import get_args

from cachetools import LRUCache
from django.conf import settings

from editor.relay import Message, relay
from editor.workers.lane import Lane
from editor.workers.questions import Answer, Kind, Request


class Supervisor:
    def __init__(self) -> None:
        self._lanes = {
            kind: [Lane(kind, self._deliver) for _ in range(settings.WORKERS)]
            for kind in get_args(Kind)
        }
        self._all = [lane for lanes in self._lanes.values() for lane in lanes]
        # Small networks that turned out to have large plans.
        self._heavy: LRUCache[str, bool] = LRUCache(10_000)

    async def run(self) -> None:
        relay.on("job", self._take)
        relay.on("cancel", self._cancel)
        relay.every_tick(self._beat)
        async with asyncio.TaskGroup() as tasks:
            for at, lane in enumerate(self._all):
                tasks.create_task(lane.serve(after=self._all[at - 1].ready if at else None))

    def _beat(self) -> None:
        ready = all(lane.ready.is_set() for lane in self._lanes["light"])
        relay.broadcast({"type": "heartbeat", "address": relay.address, "ready": ready})

    def _take(self, request: Request) -> None:
        for lane in self._all:
            if held := lane.holding(request):
                # Its sender has repeated it, and may have moved to another address.
                held["reply"] = request["reply"]
                relay.send(request["reply"], {"type": "held", "slot": request["slot"]})
                return
        self._route(request)

    def _route(self, request: Request) -> None:
        heavy = request["kind"] == "light" and request["digest"] in self._heavy
        lanes = self._lanes["heavy" if heavy else request["kind"]]
        # A model keeps to one child, which holds it compiled.
        chosen = lanes[zlib.crc32(request["model"].encode()) % len(lanes)]
        self._cancel(request, but=chosen)
        chosen.add(request)

    def _cancel(self, message: Message, but: Lane | None = None) -> None:
        for lane in self._all:
            if lane is not but:
                lane.cancel(message["slot"])

    def _deliver(self, request: Request, answer: Answer) -> None:
        if answer["outcome"] == "heavy":
            self._heavy[request["digest"]] = True
            self._route(request)
        else:
            about = {"slot": request["slot"], "ticket": request["ticket"]}
            relay.send(request["reply"], {"type": "answer", **about, "answer": answer})
