"""Lists of names in BIF, where commas and quotes are both optional."""

import re
from collections.abc import Container, Iterator
from itertools import islice

from inference.formats.scanner import STRING, unquote

_BY_COMMA = re.compile(rf'{STRING}|[^,"\s][^,"]*+')
_BY_SPACE = re.compile(rf'{STRING}|[^"\s]++')
_BY_INTERVAL = re.compile(rf"[(\[][^,()\[\]]++,[^,()\[\]]++[)\]]|{_BY_COMMA.pattern}")
_BY_BAR = re.compile(rf'{STRING}|[^,|"\s][^,|"]*+')


def split_names(text: str, count: int) -> list[str] | None:
    """The names in a list of states, or None if there are not `count` of them."""
    if '"' not in text:
        names = [name.strip() for name in text.split(",", count)]
        if len(names) == count and all(names):
            return names
    # pgmpy writes intervals such as (0, 5] without quotes.
    for pattern in (_BY_COMMA, _BY_INTERVAL) if "," in text else (_BY_COMMA, _BY_SPACE):
        names = [unquote(found[0].strip()) for found in islice(pattern.finditer(text), count + 1)]
        if len(names) == count:
            return names
    return None


def split_family(text: str, declared: Container[str]) -> Iterator[str]:
    """The names in a table's heading. A space separates two, unless it is in a declared name."""
    for found in _BY_BAR.finditer(text):
        piece = found[0].strip()
        if piece in declared:
            yield piece
        else:
            yield from (unquote(word[0]) for word in _BY_SPACE.finditer(piece))
