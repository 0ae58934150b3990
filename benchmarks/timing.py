"""Timing one call."""

import time
from collections.abc import Callable
from typing import Any


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    """The seconds that it took, and its result."""
    began = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - began, result
