"""jev"""

import os
import shutil
import sys
from importlib import import_module

import click

from jevkit.cli.runner import Group, run

# Each is imported only when it runs, as "module:command" under jevkit.cli.manage.
SUBCOMMANDS = {
    "init": "init:init",
    "doctor": "doctor:doctor",
    "inspect": "inspect:inspect",
    "setup": "setup:setup",
    "cache": "cache:cache",
    "list": "packs:list_pack",
    "open": "packs:open_item",
    "expand": "packs:expand",
    "backup": "backup:backup",
    "restore": "backup:restore",
}


class LazyGroup(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        module, _, name = SUBCOMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"jevkit.cli.manage.{module}"), name)
        return command


@click.group(
    "jev",
    cls=LazyGroup,
    examples=[("See what is set up", "jev doctor"), ("Run jev-search", 'jev search "retry with backoff"')],
)
def jev() -> None:
    """Set up and look after jevkit.

    Any other NAME runs the program jev-NAME, as in `jev search` or `jev graph`.
    """


def main() -> None:
    name = sys.argv[1] if sys.argv[1:] else "-"
    if name not in SUBCOMMANDS and name.replace("-", "").isalnum() and not name.startswith("-"):
        folders = [os.path.dirname(sys.executable), *filter(os.path.isabs, os.get_exec_path())]
        if program := shutil.which(f"jev-{name}", path=os.pathsep.join(folders)):
            os.execv(program, [program, *sys.argv[2:]])
    run(jev)
