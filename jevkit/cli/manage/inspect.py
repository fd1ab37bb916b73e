"""jev inspect"""

import os
from collections.abc import Iterator, Sequence

import click

from jevkit.cli.manage.table import Row, json_option, show, size
from jevkit.cli.remote import CAPS, PROVIDER, some_remote_options
from jevkit.cli.runner import Console, command
from jevkit.judge.caps import dollars
from jevkit.judge.options import RemoteOptions, why_local
from jevkit.judge.survey import survey
from jevkit.records import Record
from jevkit.render.plural import counted
from jevkit.search.find import SHORTLIST
from jevkit.sources.files import file_fragments
from jevkit.tree.roots import Paths, find_root
from jevkit.tree.secrets import HIDDEN, mask_fragments
from jevkit.tree.text import Skipped
from jevkit.tree.walk import Sources, find_scopes

SAMPLE_QUERY = "where is session expiry handled"
_NAMED = 5
_UNDOABLE = ("dependency", "lock_file", "minified", "generated", "binary")


@command(
    "inspect",
    examples=[
        ("See what a search covers, and what Jev would cost", "jev inspect"),
        ("Ask why one file is in or out", "jev inspect package-lock.json"),
    ],
)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--query", default=SAMPLE_QUERY, metavar="TEXT", help="The query to estimate for.  [default: a sample]")
@click.option("--all", "name_all", is_flag=True, help=f"Name every excluded file, not only {_NAMED} for each reason.")
@json_option
@some_remote_options(*PROVIDER, *CAPS)
def inspect(
    console: Console, paths: tuple[str, ...], query: str, name_all: bool, as_json: bool, remote: RemoteOptions
) -> None:
    """Show what is searched, what is excluded and why, and what asking Jev would take.

    It sends nothing. Given files, it says for each why it is in or out. Files that git ignores are not listed.
    """
    if paths and all(os.path.islink(path) or (os.path.exists(path) and not os.path.isdir(path)) for path in paths):
        files = [_about_file(path, remote) for path in paths]
        show(console, {"files": files}, map(_file_row, files), as_json)
        return
    facts = survey(find_scopes(paths), query, SHORTLIST, remote, console.summary)
    facts["why_local"] = why_local(remote._replace(roots=tuple(facts["roots"])))
    show(console, facts, _tree_rows(facts, None if name_all else _NAMED), as_json)


def _about_file(path: str, remote: RemoteOptions) -> Record:
    try:
        if os.path.islink(path):
            raise Skipped("link", "links are not followed")
        # A folder that git ignores is a root only to one who names it, so the file is judged from here if it can be.
        here = Paths(find_root())
        root = here.root if os.path.realpath(path).startswith(here.root + "/") else find_root(path)
        fragments = mask_fragments(file_fragments(path, Sources(Paths(root)).read(path)))
    except Skipped as skipped:
        return {"path": path, "included": False, "reason": skipped.reason, "detail": skipped.detail}
    masked_lines = [
        fragment["start"] + index
        for fragment in fragments
        for index, line in enumerate(fragment["text"].split("\n"))
        if "masked" in fragment and HIDDEN in line
    ]
    facts = {"path": path, "included": True, "fragments": len(fragments), "masked_lines": masked_lines}
    return facts | {"why_local": why_local(remote._replace(roots=(root,)))}


def _file_row(file: Record) -> Row:
    if not file["included"]:
        undo = "" if file["reason"] not in _UNDOABLE else "; a !pattern in .jevignore brings it back"
        return "out", f"{file['path']}: {file['detail']} ({file['reason']}){undo}"
    parts = [f"no rule excludes it; {counted(file['fragments'], 'fragment')}"]
    if lines := file["masked_lines"]:
        parts.append(f"secrets are masked on line{'s' * (len(lines) > 1)} {_some(list(map(str, lines)), 10)}")
    parts.append(f"not sent: {file['why_local']}" if file["why_local"] else "may be sent to Jev")
    return "in", f"{file['path']}: {'; '.join(parts)}"


def _tree_rows(facts: Record, most: int | None) -> Iterator[Row]:
    yield from (("root", root) for root in facts["roots"])
    fragments = counted(facts["full_scan"]["fragments"], "fragment")
    yield "eligible", f"{counted(facts['files'], 'file')}, {size(facts['bytes'])}, {fragments}"
    if masked := facts["masked"]:
        yield "masked", f"secret-like text in {counted(len(masked), 'file')}: {_some(masked, most)}"
    yield "excluded", f"{len(facts['excluded']):,}, besides what git ignores"
    by_cause: dict[str, list[str]] = {}
    for skip in facts["excluded"]:
        by_cause.setdefault(f"{skip['reason']} ({skip['detail']})", []).append(skip["path"])
    yield from (("", f"{len(paths):,} {cause}: {_some(paths, most)}") for cause, paths in sorted(by_cause.items()))
    for label, estimate in (("search", facts["search"]), ("full scan", facts["full_scan"])):
        work = f"{counted(estimate['fragments'], 'fragment')} in {counted(estimate['requests'], 'request')}"
        price = f"about {estimate['tokens']:,} tokens and {dollars(estimate['cost'])} at {facts['provider']}"
        yield label, f"{work}, {price}" + (f"; {estimate['over_cap']}" if estimate["over_cap"] else "")
    yield "judge", f"local: {facts['why_local']}" if facts["why_local"] else "Jev"


def _some(names: Sequence[str], most: int | None) -> str:
    shown = names[:most]
    return ", ".join(shown) + (f" and {len(names) - len(shown):,} more" if len(shown) < len(names) else "")
