"""The commands that jev-grep adds to grep. Each is another program's, run in this process."""

import sys
from typing import NoReturn

import click

from jevkit.cli.runner import Command, run

_UNCUT = ("--budget-bytes", "10000000")

# For the man page and --jev-help; the options are grep's, or those of the program that does the work.
grep = Command(
    "jev-grep",
    add_help_option=False,
    options_metavar="",
    params=[click.Argument(["arguments"], nargs=-1, metavar="GREP_ARGUMENT... | COMMAND [ARGUMENT]...")],
    help="""Run grep, or navigate code.

    Any ordinary invocation, --help and --version too, becomes the system's grep: it streams the same bytes and exits
    with the same status. This program may be installed under the name grep. --jev-help shows this text.

    The commands who-calls, callees, find-usages, overrides, brief, impact, path and search-symbols are those of
    jev-graph; semantic-search is jev-search; expand is jev expand. The word is a pattern for grep when nothing follows
    it, when an existing file does, or when the first option is not one of ours. Add --root . to insist on the command.
    """,
    examples=[
        ("Plain grep", "jev-grep -rn TODO ."),
        ("Who calls a function", "jev-grep who-calls parse_config --code"),
        ("Find code by what it does", 'jev-grep semantic-search "restrict a value to a range"'),
    ],
)
grep.params = grep.params[:1]


def run_command(arguments: list[str]) -> NoReturn:
    name, *rest = arguments
    if name == "--jev-help":
        click.echo(grep.get_help(click.Context(grep, info_name=grep.name)))
        sys.exit(0)
    if name == "semantic-search":
        from jevkit.cli.search import search_command

        sys.argv[1:] = _without_graph_options(rest)
        run(search_command)
    if name == "expand":
        from jevkit.cli.jev import jev

        # A pack knows its own root.
        sys.argv[1:] = [name, *_without_graph_options(rest, "--root")]
        run(jev)
    from jevkit.cli.graph import graph

    run(graph)


def _without_graph_options(arguments: list[str], *unneeded: str) -> list[str]:
    """Every command here takes the graph's common options. Excerpts have their source, so --code changes nothing."""
    reader = click.Command(None, add_help_option=False)
    reader.params = [click.Option([flag], is_flag=True) for flag in ("--code", "--all")]
    reader.params += [click.Option([flag]) for flag in unneeded]
    context = reader.make_context(
        None, arguments, ignore_unknown_options=True, allow_extra_args=True, resilient_parsing=True
    )
    return [*_UNCUT, *context.args] if context.params["all"] else context.args
