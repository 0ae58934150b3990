"""The worker process. It knows nothing of Django: jobs and networks arrive on a socket."""

import logging.config
import multiprocessing
import os
import pickle
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from editor import logs
from editor.workers.questions import Kind

HEADER = 8


def framed(pickled: bytes) -> bytes:
    return len(pickled).to_bytes(HEADER) + pickled


def end_with_parent(tidy: Callable[[], None] = lambda: None) -> None:
    """A busy child would otherwise outlive a server that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        tidy()
        os._exit(0)


def main(server: socket.socket, engine_name: str, kind: Kind) -> None:
    # Ctrl+C reaches every process on the terminal, but it is for the server to end its children.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.config.dictConfig(logs.configuration("WARNING"))
    threading.Thread(target=end_with_parent, daemon=True).start()
    # This loads Numba, which the web process must not when it imports this module.
    from editor.workers.worker import Worker

    worker = Worker(engine_name, kind)
    worker.warm()
    with suppress(EOFError, OSError, pickle.UnpicklingError), server.makefile("rb") as jobs:
        server.sendall(framed(pickle.dumps("ready")))
        while length := int.from_bytes(jobs.read(HEADER)):
            answer = worker.run(*pickle.loads(jobs.read(length)))
            server.sendall(framed(pickle.dumps(answer)))
