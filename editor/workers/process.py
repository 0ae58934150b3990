"""One child process, as the server sees it: a call that ends even if the child hangs or dies."""

import asyncio
import multiprocessing
import pickle
import socket
import time
from collections.abc import Callable
from typing import Any

import psutil
from django.conf import settings

from editor.workers import child
from editor.workers.questions import Answer, Kind
from inference import Network, limits

WATCH_SECONDS = 0.25
STALL_SECONDS = 5
"""A child that owes an answer, yet uses no processor time for this long, is hung."""
START_SECONDS = 600
GRACE_SECONDS = 2
"""Waiting this long for an unwanted answer is quicker than starting another child."""
STOPPED = "The inference worker stopped unexpectedly."


class Lost(RuntimeError):
    """The child died or hung. The job may well succeed on another."""


class Overrun(RuntimeError):
    """The job passed a limit on time or memory, and would do so again."""


class Abandoned(RuntimeError):
    """A slow job's answer is no longer wanted."""


class ChildProcess:
    def __init__(self, kind: Kind) -> None:
        # Unlike a pipe, a socket can be awaited on every system, with no thread in between.
        self._socket, theirs = socket.socketpair()
        # Spawning works on every system, and copies none of the server's threads or sockets.
        self._process = multiprocessing.get_context("spawn").Process(
            target=child.main, args=(theirs, settings.ENGINE, kind), daemon=True
        )
        with theirs:
            self._process.start()
        self._writer: asyncio.StreamWriter | None = None
        self._length: int | None = None
        # The last one that it was handed.
        self.network = Network()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    async def started(self) -> None:
        self._reader, self._writer = await asyncio.open_connection(sock=self._socket)
        await self._receive(START_SECONDS, 60, abandoned=lambda: False)

    async def call(self, pickled: bytes, abandoned: Callable[[], bool]) -> Answer:
        if self._writer is None or self._writer.is_closing():
            raise Lost(STOPPED)
        self._writer.write(child.framed(pickled))
        answer: Answer = await self._receive(settings.WORKER_SECONDS, STALL_SECONDS, abandoned)
        return answer

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        (self._writer or self._socket).close()

    async def _receive(
        self, seconds: float, stall_seconds: float, abandoned: Callable[[], bool]
    ) -> Any:
        began = time.monotonic()
        worked, stalled = 0.0, 0.0
        try:
            while (pickled := await self._next_message()) is None:
                usage = psutil.Process(self._process.pid)
                if usage.memory_info().rss > limits.WORKER_BYTES.value:
                    raise Overrun(
                        f"Inference needs more than {limits.WORKER_BYTES.value:,} bytes of memory "
                        f"({limits.WORKER_BYTES.setting})."
                    )
                if time.monotonic() - began > GRACE_SECONDS and abandoned():
                    raise Abandoned
                if time.monotonic() - began > seconds:
                    raise Overrun(
                        f"Inference took more than {seconds:g} seconds "
                        "(BELIEFBOARD_MAX_WORKER_SECONDS)."
                    )
                before, worked = worked, sum(usage.cpu_times()[:2])
                stalled = stalled + WATCH_SECONDS if worked == before else 0
                if stalled >= stall_seconds:
                    raise Lost("The inference worker stopped answering.")
            return pickle.loads(pickled)
        except (EOFError, OSError, psutil.Error):
            raise Lost(STOPPED) from None

    async def _next_message(self) -> bytes | None:
        """None if it has not come by the time that the child is due to be looked at."""
        try:
            async with asyncio.timeout(WATCH_SECONDS):
                if self._length is None:
                    self._length = int.from_bytes(await self._reader.readexactly(child.HEADER))
                pickled = await self._reader.readexactly(self._length)
        except TimeoutError:
            return None
        self._length = None
        return pickled
