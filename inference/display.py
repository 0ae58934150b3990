"""How the library's objects look at a prompt and in a notebook."""

from collections.abc import Iterable
from itertools import islice

ROWS_SHOWN = 40


def columns(heading: str, rows: Iterable[tuple[str, str]], count: int) -> str:
    """Names and texts under a heading. Only the first few of the `count` rows are read."""
    shown = list(islice(rows, ROWS_SHOWN))
    width = max((len(name) for name, _ in shown), default=0)
    rest = [f"  … and {count - len(shown):,} more"] if count > len(shown) else []
    return "\n".join([heading, *(f"  {name:{width}}  {text}" for name, text in shown), *rest])


def node_count(count: int) -> str:
    return "1 node" if count == 1 else f"{count:,} nodes"
