from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError, call_command

from editor.management.base import PlainCommand


class Command(PlainCommand):
    help = "The same as serve. Django's own runserver has no websockets and starts no workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("addrport", nargs="?", default="8000", help="PORT or HOST:PORT")
        parser.add_argument("--noreload", action="store_true", help="this server never reloads")

    def handle(self, *args: Any, addrport: str, **options: Any) -> None:
        host, _, port = addrport.rpartition(":")
        if not port.isdecimal():
            raise CommandError(f"'{addrport}' is not PORT or HOST:PORT.")
        # Django users write 0:8000 for every interface.
        host = {"": "127.0.0.1", "0": "0.0.0.0"}.get(host, host.strip("[]"))
        call_command("serve", host=host, port=int(port))
