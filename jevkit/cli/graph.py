"""jev-graph"""

import gc
from collections.abc import Callable
from typing import Any

import click

from jevkit.cli.output import Output, output_options
from jevkit.cli.runner import Console, Example, Group, run
from jevkit.graph.questions import IMPACT_DEPTH, KINDS, MOST_RESULTS, PATH_DEPTH, Question, answer
from jevkit.render.report import FORMATS
from jevkit.search.packs import save_pack
from jevkit.tree.walk import find_scopes

_DRAWN_FORMATS = (*FORMATS, "mermaid", "dot")
_UNLIMITED_BYTES = 2**62
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


@click.group(
    "jev-graph",
    cls=Group,
    examples=[
        ("Find definitions by part of their name", "jev-graph search-symbols config"),
        ("See who calls a method", "jev-graph who-calls Session.expired"),
        ("See what a change reaches, and which tests", "git diff | jev-graph impact"),
    ],
)
def graph() -> None:
    """Show how definitions connect.

    A SYMBOL is a name, a qualified name such as Session.expired, or PATH:LINE. A name with several definitions shows
    each apart. A site that cannot be settled is marked as a guess, after the sure ones. The answer is written when it
    is whole.
    """


def _question(
    name: str, example: Example, formats: tuple[str, ...] = FORMATS
) -> Callable[[Callable[..., Question]], None]:
    """Declare a subcommand whose function makes the question from its own arguments."""

    def declare(make: Callable[..., Question]) -> None:
        @output_options(formats=formats)
        @click.option("--code", is_flag=True, help="Show each result's source.")
        @click.option("--all", "everything", is_flag=True, help=f"Give every result, not only {MOST_RESULTS}.")
        @click.option("--root", metavar="DIR", help="Ask about this folder, not the one around the working directory.")
        def ask(console: Console, output: Output, code: bool, everything: bool, root: str | None, **own: Any) -> None:
            # Nearly all that a question allocates lives until its answer, so frequent collections only cost time.
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            paths = find_scopes((), [root] if root else ())[0].paths
            # Text is cut by its budget, and the rest goes into a pack.
            is_whole = everything or output.is_budgeted
            question = make(**own)._replace(code=code, limit=None if is_whole else MOST_RESULTS)
            records = answer(question, paths, console.summary)
            (output._replace(budget_bytes=_UNLIMITED_BYTES) if everything else output).show(
                records, save_pack=save_pack
            )

        command = graph.command(name, help=make.__doc__, examples=[example])(click.pass_obj(ask))
        command.params[:0] = click.command()(make).params

    return declare


@_question("who-calls", ("List the callers of a function", "jev-graph who-calls parse_config"))
@click.argument("symbol")
def who_calls(symbol: str) -> Question:
    """List the definitions that call SYMBOL."""
    return Question("who-calls", symbol)


@_question("callees", ("List what a function calls", "jev-graph callees main"))
@click.argument("symbol")
def callees(symbol: str) -> Question:
    """List the definitions that SYMBOL calls."""
    return Question("callees", symbol)


@_question("find-usages", ("List every reference to a class", "jev-graph find-usages Session"))
@click.argument("symbol")
def find_usages(symbol: str) -> Question:
    """List calls, uses, type references, imports and inheritance of SYMBOL."""
    return Question("find-usages", symbol)


@_question("overrides", ("List the implementations of a method", "jev-graph overrides Store.load"))
@click.argument("symbol")
def overrides(symbol: str) -> Question:
    """List what overrides or derives from SYMBOL, and what it overrides or derives from."""
    return Question("overrides", symbol)


@_question("brief", ("Get to know a function", "jev-graph brief parse_config"))
@click.argument("symbol")
def brief(symbol: str) -> Question:
    """Show SYMBOL's definition, its callers and its callees."""
    return Question("brief", symbol)


@_question("impact", ("Draw what depends on a class", "jev-graph impact Session --format mermaid"), _DRAWN_FORMATS)
@click.argument("symbol", required=False)
@click.option(
    "--direction",
    type=click.Choice(("incoming", "outgoing")),
    default="incoming",
    show_default=True,
    help="Walk to what depends on SYMBOL, or to what it depends on.",
)
@click.option(
    "--depth", type=click.IntRange(1), default=IMPACT_DEPTH, show_default=True, help="How many edges to walk."
)
@click.pass_obj
def impact(console: Console, symbol: str | None, direction: str, depth: int) -> Question:
    """List the code and the tests that a change to SYMBOL reaches.

    Without SYMBOL, it starts from the definitions that a diff on standard input changes.
    """
    changes = None
    if symbol in (None, "-"):
        from jevkit.sources.diff import diff_fragments

        changes = list(diff_fragments(console.stdin("a diff, when it has no SYMBOL,"), console.summary))
    return Question("impact", symbol or "", direction=direction, depth=depth, changes=changes)


@_question(
    "path", ("Find how one function leads to another", "jev-graph path --from main --to connect"), _DRAWN_FORMATS
)
@click.option("--from", "source", required=True, metavar="SYMBOL", help="Where the chain starts.")
@click.option("--to", required=True, metavar="SYMBOL", help="Where it ends.")
@click.option("--depth", type=click.IntRange(1), default=PATH_DEPTH, show_default=True, help="The most calls in it.")
def path(source: str, to: str, depth: int) -> Question:
    """Find a shortest chain of calls from one definition to another."""
    return Question("path", source, to, depth=depth)


@_question("search-symbols", ("List classes with a word in their name", "jev-graph search-symbols cache --kind class"))
@click.argument("name")
@click.option("--kind", "kinds", type=click.Choice(KINDS), multiple=True, help="Only this kind; may be repeated.")
def search_symbols(name: str, kinds: tuple[str, ...]) -> Question:
    """List the definitions whose name holds NAME, in any case."""
    return Question("search-symbols", name, kinds=kinds)


def main() -> None:
    run(graph)
