"""Shell completion: click's, plus file names and the programs that `jev NAME` runs."""

import re

import click

from jevkit.cli.catalogue import programs, subcommands

VARIABLE = "_JEVKIT_COMPLETE"


def complete(command: click.Command) -> None:
    """Answer the shell, and exit."""
    name = command.name
    if name == "jev":
        others = {other.removeprefix("jev-"): it for other, it in programs().items() if other != name}
        command = click.Group(name, others | dict(subcommands(command)), params=command.params)
    _offer_paths(command)
    command.main(prog_name=name, complete_var=VARIABLE)


def _offer_paths(command: click.Command) -> None:
    # Commands take paths as plain text, so as to report a bad one in their own words.
    context = click.Context(command)
    for parameter in command.params:
        if parameter.type is click.STRING and re.search("PATH|FILE|DIR|FOLDER", parameter.make_metavar(context)):
            parameter.type = click.Path()
    for _, subcommand in subcommands(command):
        _offer_paths(subcommand)
