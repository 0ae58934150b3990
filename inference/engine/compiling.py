"""Tells a waiting user that kernels are being compiled, as they are after an installation."""

from collections.abc import Callable

from numba.core import event


def report_to(announce: Callable[[str], None]) -> None:
    # Numba raises this event only for a kernel that is not in its cache.
    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            announce("Compiling, which is needed only the first time")

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())
