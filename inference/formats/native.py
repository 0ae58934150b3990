"""Beliefboard's own JSON format, which holds everything that a network can."""

import re

from pydantic import BaseModel, ValidationError

from inference import limits
from inference.errors import ModelError
from inference.formats.format import Format
from inference.formats.losses import EVERYTHING
from inference.network.builder import Imported
from inference.network.network import Network
from inference.network.stored_network import StoredNetwork
from inference.network.validation import explain, validate

VERSION = 1
_NODE = re.compile(r'"distribution"\s*+:\s*+\{')
_CELLS = re.compile(r'"values"\s*+:\s*+\[\s*+(?!")[^]]*+')


class _Header(BaseModel):
    format: str = ""
    version: int = 0


def write(network: Network) -> str:
    return StoredNetwork.of(network).model_dump_json() + "\n"


def parse(text: str | bytes) -> Network:
    """Read what we wrote ourselves, without validating it again."""
    return StoredNetwork.model_validate_json(text).network()


def _check_sizes(text: str) -> None:
    """Parsing takes a hundred bytes a cell. These patterns cannot match inside a string."""
    limits.NODES.check(sum(1 for _ in _NODE.finditer(text)), "The model has")
    sizes = [text.count(",", *each.span()) + 1 for each in _CELLS.finditer(text)]
    limits.TABLE_CELLS.check(max(sizes, default=0), "A table has")
    # The tables of the first time steps do not count towards this limit.
    if '"first:' not in text:
        limits.MODEL_CELLS.check(sum(sizes), "The model's tables have")


def read(text: str) -> Imported:
    _check_sizes(text)
    try:
        return Imported(validate(parse(text)), [])
    except ValidationError as error:
        raise _refusal(text, error) from None


def _refusal(text: str, error: ValidationError) -> ModelError:
    try:
        header = _Header.model_validate_json(text)
    except ValidationError as broken:
        return ModelError(f"This is not a Beliefboard model. {explain(broken)}.")
    if header.format != "beliefboard":
        return ModelError('This JSON is not a Beliefboard model: it lacks "format": "beliefboard".')
    if header.version > VERSION:
        return ModelError(
            f"This model is in format version {header.version}, and this Beliefboard reads up to "
            f"version {VERSION}. Upgrade Beliefboard to open it."
        )
    return ModelError(f"This model is broken at {explain(error)}.")


_MARK = re.compile(r'"format"\s*+:\s*+"beliefboard"')
FORMAT = Format(("json",), "Beliefboard JSON", _MARK, read, write, EVERYTHING)
