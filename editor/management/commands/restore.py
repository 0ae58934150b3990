from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from editor import startup
from editor.documents import backups
from editor.documents.models import Document
from editor.management.base import PlainCommand
from editor.management.commands.backup import back_up


class Command(PlainCommand):
    help = "Replace every model with those in a backup. The server can run on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            backups.check(file)
        except (backups.BadBackup, OSError) as error:
            raise CommandError(error) from None
        startup.prepare_database()
        with startup.storage_errors():
            if Document.objects.exists():
                kept = (
                    settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.backup"
                )
                back_up(kept)
                self.stdout.write(f"The models as they were are kept in {kept}")
            self.stdout.write(f"Models restored from {file}: {backups.restore(file):,}")
