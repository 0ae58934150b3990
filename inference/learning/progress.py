"""Telling how far long work has come."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Is told the share that is done, and what is being done, many times a second. It may raise."""


def quietly(share: float, stage: str) -> None:
    pass


def within(progress: Progress, start: float, end: float, prefix: str = "") -> Progress:
    """For a part of the work, which takes it from `start` to `end`."""
    return lambda share, stage: progress(start + (end - start) * share, prefix + stage)
