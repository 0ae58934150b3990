"""What every command has in common."""

from django.core.management import BaseCommand


class PlainCommand(BaseCommand):
    """Its help leaves out Django's own options, which mean nothing to our users."""

    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }
