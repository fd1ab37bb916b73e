"""The code tools. Each calls a command's own function, and answers with the text that the command shows.

They import late, so that the list of tools is ready at once.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from jevkit.config.settings import BUDGET_BYTES
from jevkit.errors import JevError
from jevkit.judge.options import Mode, RemoteOptions
from jevkit.records import FAILED, Record, Summary
from jevkit.render.escape import visible
from jevkit.render.report import Report, render
from jevkit.search.packs import Pack, in_pieces, save_pack
from jevkit.tree.roots import Paths
from jevkit.tree.walk import Sources, find_scopes

_NOTICES, _NOTICE_CHARACTERS = 4, 240


class Judging(NamedTuple):
    """Fixed when the server starts: no argument can send more to a provider than the user allowed."""

    remote: RemoteOptions
    mode: Mode = "auto"


class Call(NamedTuple):
    paths: Paths
    judging: Judging
    summary: Summary
    budget_bytes: int


class CodeTool(NamedTuple):
    description: str
    schema: Record
    # Takes the `Call`, then the arguments by name.
    run: Callable[..., list[Record]]


def _search(
    call: Call, query: str, path: str = ".", terms: tuple[str, ...] = (), globs: tuple[str, ...] = ()
) -> list[Record]:
    from jevkit.search.find import Request, search

    root = call.paths.root
    request = Request(
        query,
        find_scopes([path], [root], root),
        terms=terms,
        globs=globs,
        budget_bytes=call.budget_bytes,
        mode=call.judging.mode,
        remote=call.judging.remote,
    )
    return search(request, call.summary)


def _open(
    call: Call,
    pack: str = "",
    items: tuple[int, ...] = (),
    locations: tuple[str, ...] = (),
    trace: str = "",
    before: int = 0,
    after: int = 0,
) -> list[Record]:
    from jevkit.agents.locations import location_fragments
    from jevkit.sources.trace import trace_fragments

    if not (pack or locations or trace) or (items and not pack):
        raise JevError("give locations, a trace, or the pack id that ended an answer")
    root, sources = call.paths.root, Sources(call.paths)
    fragments = (
        Pack(pack.strip().rpartition(" ")[2], root, root).read(items, call.summary, before, after) if pack else []
    )
    for location in locations:
        try:
            fragments += location_fragments(location, sources, before, after)
        except JevError as error:
            call.summary.fail(str(error))
    if trace:
        fragments += trace_fragments(trace, call.summary, root, sources)
    return list(in_pieces(fragments, call.budget_bytes))


def _text(description: str, longest: int = 4000) -> Record:
    return {"type": "string", "maxLength": longest, "description": description}


def _texts(description: str) -> Record:
    return {"type": "array", "items": {"type": "string", "maxLength": 4000}, "maxItems": 50, "description": description}


def _number(description: str, least: int = 0) -> Record:
    return {"type": "integer", "minimum": least, "description": description}


def _schema(*required: str, **properties: Record) -> Record:
    common = {
        "budget_bytes": _number("Size of the answer. Default 8000.", 1000) | {"maximum": 100_000},
        "root": _text("Only when several roots are served: which one."),
    }
    schema = {"type": "object", "properties": properties | common, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


CODE_TOOLS = {
    "semantic_search_code": CodeTool(
        "Find code by what it does. Returns the best whole functions as exact, numbered lines, which need no second "
        "read. Use it first when you do not know the names; use grep for an exact string or every occurrence.",
        _schema(
            "query",
            query=_text("A question or description in plain words, or an identifier."),
            path=_text("Search only this folder or file."),
            terms=_texts("Identifiers that the code is likely to hold."),
            globs=_texts("Only files that match, as *.py; !tests/** excludes."),
        ),
        _search,
    ),
    "open_code": CodeTool(
        "Read more: what an earlier answer left out (pack), several places at once (locations), or the functions "
        "that a pasted traceback or compiler output names (trace).",
        _schema(
            pack=_text("The id that ended an answer."),
            items={"type": "array", "items": {"type": "integer"}, "description": "Of the pack; default: the rest."},
            locations=_texts("path, path:12 (the function around the line) or path:12-40."),
            trace=_text("A traceback or compiler output.", 1_000_000),
            before=_number("More lines before each item or location."),
            after=_number("More lines after."),
        ),
        _open,
    ),
}


@cache
def _validator(name: str) -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(CODE_TOOLS[name].schema)


def check_arguments(name: str, arguments: Record) -> Record:
    """The arguments that are set. Some models send null for those that they leave out."""
    given = {key: value for key, value in arguments.items() if value is not None}
    for error in _validator(name).iter_errors(given):
        where = "/".join(map(str, error.path)) or "arguments"
        cause = error.message if len(error.message) < 200 else f"fails {error.validator} = {error.validator_value}"
        raise JevError(f"{where}: {cause}. {name} takes {', '.join(CODE_TOOLS[name].schema['properties'])}")
    return given


def answer(name: str, arguments: Record, root: str, judging: Judging, heading: str) -> str:
    """Notices, then the records as text; with `heading` they fit the budget. A failure is raised with all of that."""
    budget = BUDGET_BYTES.get(arguments.get("budget_bytes")) - len(heading.encode())
    judging = judging._replace(remote=judging.remote._replace(roots=(root,)))
    call = Call(Paths(root, root), judging, summary := Summary(), budget)
    own = {key: value for key, value in arguments.items() if key not in ("budget_bytes", "root")}
    records = CODE_TOOLS[name].run(call, **own)
    notices = [visible(notice, single_line=True)[:_NOTICE_CHARACTERS] for notice in summary.notices[:_NOTICES]]
    text = "".join(f"note: {notice}\n" for notice in notices)
    if records or summary.status != FAILED:
        keep = partial(save_pack, base=root)
        text += render(
            Report(records, summary.record(), budget - len(text.encode()), base=root, save_pack=keep), "text"
        )
    if summary.status == FAILED:
        raise JevError(text)
    return text
