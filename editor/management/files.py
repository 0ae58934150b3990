"""What the commands that work on files have in common."""

import logging
import re
from typing import Any

from django.core.management import CommandError

from editor.management.base import PlainCommand
from inference import ImpossibleFindings, ModelError


def printable(text: object) -> str:
    """A name in a file must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], str(text))


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


class FileCommand(PlainCommand):
    """Import reports go to standard error, and so does a refusal, as one message."""

    def explain(self, error: Exception) -> str:
        return str(error)

    def execute(self, *args: Any, **options: Any) -> Any:
        logger, handler = logging.getLogger("inference"), logging.StreamHandler()
        handler.setFormatter(_Plain())
        logger.addHandler(handler)
        logger.propagate = False
        try:
            return super().execute(*args, **options)
        except (ModelError, ImpossibleFindings) as error:
            raise CommandError(printable(self.explain(error))) from None
        finally:
            logger.removeHandler(handler)
            logger.propagate = True
