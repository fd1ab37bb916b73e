"""Every program's click object, for the man pages and for shell completion."""

from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import distribution

import click

# The module named after jev-grep must start without click.
_ELSEWHERE = {"jev-grep": "grep_commands"}


def programs() -> dict[str, click.Command]:
    found = {}
    for entry in distribution("jevkit-pipes").entry_points:
        module = _ELSEWHERE.get(entry.name, entry.name.removeprefix("jev-"))
        members = vars(import_module(f"jevkit.cli.{module}")).values()
        found[entry.name] = next(it for it in members if isinstance(it, click.Command) and it.name == entry.name)
    return found


def subcommands(command: click.Command) -> Iterator[tuple[str, click.Command]]:
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if subcommand := command.get_command(context, name):
                yield name, subcommand
