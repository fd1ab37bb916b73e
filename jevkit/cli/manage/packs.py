"""jev list, jev open and jev expand"""

import click

from jevkit.cli.output import Output, output_options
from jevkit.cli.runner import Console, command
from jevkit.records import Record
from jevkit.render.escape import visible
from jevkit.search.packs import Pack, in_pieces, save_pack

_FORMATS = ("text", "markdown", "json", "jsonl", "vimgrep")
# For the examples: puts the id that ends an answer in place of PACK.
_SEARCH = "jev-search retry --budget-bytes 300 | sed -n 's/.*jev expand //p' | xargs -I PACK"


@command("list", examples=[("List the places behind an answer", f"{_SEARCH} jev list PACK")])
@click.argument("pack_id", metavar="PACK")
def list_pack(console: Console, pack_id: str) -> None:
    """List the items of an evidence pack.

    An answer that leaves something out ends with the id of a pack. Each line gives an item's number, place and symbol,
    and says whether the answer showed it and whether its file has changed since.
    """
    pack = Pack(pack_id)
    for item in pack.items:
        words = [f"{item['item']:>3}", f"{item['path']}:{item['start']}-{item['end']}", item.get("symbol")]
        words += ["(shown)" * item.get("shown", False), "(changed)" * (not pack.is_current(item["path"]))]
        console.write(visible("  ".join(filter(None, words)), single_line=True) + "\n")


@command("open", examples=[("Read around the first item", f"{_SEARCH} jev open PACK 1 --before 20 --after 20")])
@click.argument("pack_id", metavar="PACK")
@click.argument("item", type=int)
@click.option("--before", type=click.IntRange(0), default=0, metavar="N", help="Add N lines before it.")
@click.option("--after", type=click.IntRange(0), default=0, metavar="N", help="Add N lines after it.")
@output_options(formats=_FORMATS)
def open_item(console: Console, output: Output, pack_id: str, item: int, before: int, after: int) -> None:
    """Show one item of an evidence pack, with the lines around it.

    Reads local files only, and refuses a file that has changed since the pack was made.
    """
    _show(output, Pack(pack_id).read([item], console.summary, before, after))


@command("expand", examples=[("Read what an answer left out", f"{_SEARCH} jev expand PACK")])
@click.argument("pack_id", metavar="PACK")
@click.argument("items", type=int, nargs=-1, metavar="[ITEM]...")
@output_options(formats=_FORMATS)
def expand(console: Console, output: Output, pack_id: str, items: tuple[int, ...]) -> None:
    """Show what an answer left out, or the items that you name.

    Reads local files only, and refuses a file that has changed since the pack was made. What does not fit in the
    budget goes into a new pack.
    """
    _show(output, Pack(pack_id).read(items, console.summary))


def _show(output: Output, fragments: list[Record]) -> None:
    if output.is_budgeted:
        fragments = list(in_pieces(fragments, output.budget_bytes))
    if fragments or output.console.summary.complete:
        output.show(fragments, save_pack=save_pack)
