"""The code tools. Each calls a command's own function, and answers with the text that the command shows.

They import late, so that the list of tools is ready at once.
"""

import gc
from collections.abc import Callable, Sequence
from functools import partial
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


def _search(
    call: Call, query: str, path: str = ".", terms: Sequence[str] = (), globs: Sequence[str] = ()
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


def _graph(call: Call, command: str, symbol: str, **options: Any) -> list[Record]:
    from jevkit.graph import questions

    if (command == "path") != ("to" in options):
        raise JevError("the command path needs `to`, and no other takes it")
    # The budget cuts the answer, and its pack holds all the rest.
    records = questions.answer(questions.Question(command, symbol, limit=None, **options), call.paths, call.summary)
    # A resolver is full of cycles, which would keep its index open, with a thread and caches, for many calls.
    gc.collect()
    return records


def _open(
    call: Call,
    pack: str = "",
    items: Sequence[int] = (),
    locations: Sequence[str] = (),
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


def _check(call: Call, **request: Any) -> list[Record]:
    from jevkit.check.claims import CheckOptions, check_requests

    remote = call.judging.remote if call.judging.mode in ("auto", "jev") else None
    options = CheckOptions(remote, find=not request.get("evidence"), root=call.paths.root)
    return check_requests([request], call.summary, call.paths.root, options)


# Each takes the `Call`, then the arguments of its entry in the catalogue.
WORK: dict[str, Callable[..., list[Record]]] = {
    "semantic_search_code": _search,
    "code_graph": _graph,
    "open_code": _open,
    "check_claims": _check,
}


def answer(name: str, arguments: Record, root: str, judging: Judging, heading: str) -> str:
    """Notices, then the records as text; with `heading` they fit the budget. A failure is raised with all of that."""
    budget = BUDGET_BYTES.get(arguments.get("budget_bytes")) - len(heading.encode())
    judging = judging._replace(remote=judging.remote._replace(roots=(root,)))
    call = Call(Paths(root, root), judging, summary := Summary(), budget)
    own = {key: value for key, value in arguments.items() if key not in ("budget_bytes", "root")}
    records = WORK[name](call, **own)
    notices = [visible(notice, single_line=True)[:_NOTICE_CHARACTERS] for notice in summary.notices[:_NOTICES]]
    if unsaid := len(summary.notices) - len(notices):
        notices.append(f"and {unsaid} more")
    text = "".join(f"note: {notice}\n" for notice in notices)
    if records or summary.status != FAILED:
        keep = partial(save_pack, base=root)
        text += render(
            Report(records, summary.record(), budget - len(text.encode()), base=root, save_pack=keep), "text"
        )
    if summary.status == FAILED:
        raise JevError(text)
    return text
