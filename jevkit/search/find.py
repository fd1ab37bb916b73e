"""A search from start to end: refresh the index, rank locally, and let Jev judge where that is allowed."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from jevkit.errors import JevError
from jevkit.index.store import Index, with_indexes
from jevkit.index.terms import terms
from jevkit.index.union import join_path, split_path
from jevkit.judge.options import RemoteOptions, why_local
from jevkit.rank.question import check_query
from jevkit.rank.ranker import rank
from jevkit.rank.scores import Hit
from jevkit.rank.semantic.model import Model
from jevkit.rank.words import WordSearch
from jevkit.records import FOUND, NOTHING_FOUND, Record, Summary
from jevkit.search.area import Area, path_filter
from jevkit.search.helpers import short_helpers
from jevkit.tree.walk import Scope

if TYPE_CHECKING:
    from jevkit.rank.semantic.space import Space

# Recall rose from 0.72 to 0.82 between 30 and 60.
SHORTLIST = 60
HITS_WITH_HELPERS = 2


class Request(NamedTuple):
    query: str
    scopes: Sequence[Scope]
    top: int = 20
    mode: str = "auto"
    terms: Sequence[str] = ()
    languages: Sequence[str] = ()
    globs: Sequence[str] = ()
    explain: bool = False
    # Set when the answer will be text of this size. The best hits then carry `helpers` for the renderer.
    budget_bytes: int | None = None
    remote: RemoteOptions = RemoteOptions()
    full_scan: bool = False


def search(request: Request, summary: Summary) -> list[Record]:
    """The best fragments, best first."""
    check_query(request.query)
    keep = path_filter(request.languages, request.globs)
    base = request.scopes[0].paths.base
    remote = request.remote._replace(roots=tuple(scope.paths.root for scope in request.scopes))
    why = _why_local(request.mode, remote, base)
    wanted = request.top if why else max(request.top, SHORTLIST)

    def rank_locally(indexes: list[Index]) -> tuple[list[Area], list[Record]]:
        areas = [Area(scope, index, keep) for scope, index in zip(request.scopes, indexes, strict=True)]
        return areas, _fragments(request, _rank(request, areas, wanted, summary))

    areas, fragments = with_indexes(remote.roots, summary, rank_locally)
    if not fragments and not terms(request.query):
        summary.notice("the query has no word that is indexed; for punctuation or a single letter, use grep")
    for area in areas:
        area.note_coverage(summary)
    if why:
        summary.details["why"] = why
        return fragments[: request.top]

    from jevkit.judge.rerank import judge_fragments

    if summary.status == NOTHING_FOUND and request.full_scan:
        summary.status = FOUND
    judged = _everything(fragments, areas) if request.full_scan else fragments
    return judge_fragments(
        request.query, judged, remote, summary, base, request.mode, budget_bytes=request.budget_bytes
    )[: request.top]


def _why_local(mode: str, remote: RemoteOptions, base: str) -> str | None:
    if mode in ("lexical", "semantic"):
        return f"--mode {mode}"
    if (why := why_local(remote, base)) and mode == "jev":
        raise JevError(f"--mode jev cannot run: {why}")
    return why


def _rank(request: Request, areas: list[Area], wanted: int, summary: Summary) -> list[tuple[Area, Hit]]:
    def spaces(model: Model) -> list[Space]:
        from jevkit.rank.semantic.space import indexed_space

        return [indexed_space(area.index, model, area.paths) for area in areas]

    words = WordSearch(request.query, [area.index.corpus for area in areas], wanted, request.terms, _paths(areas))
    hits = rank(words, spaces, request.mode, summary)
    if len(areas) == 1:
        return [(areas[0], hit) for hit in hits]
    located = ((split_path(hit.entry.path), hit) for hit in hits)
    return [(areas[number], hit._replace(entry=hit.entry._replace(path=path))) for (number, path), hit in located]


def _paths(areas: list[Area]) -> list[str] | None:
    if len(areas) == 1 or all(area.paths is None for area in areas):
        return areas[0].paths
    return [
        join_path(number, path) for number, area in enumerate(areas) for path in filter(area.covers, area.index.files)
    ]


def _fragments(request: Request, hits: list[tuple[Area, Hit]]) -> list[Record]:
    fragments: dict[str, Record] = {}
    for area, hit in hits:
        if fragment := area.fragment(hit.entry):
            if request.budget_bytes and len(fragments) < HITS_WITH_HELPERS:
                fragment["helpers"] = short_helpers(area, hit.entry, fragment["text"], [each.entry for _, each in hits])
            fragments.setdefault(fragment["id"], hit.scored(fragment, request.explain))
    return list(fragments.values())


def _everything(promising: list[Record], areas: list[Area]) -> Iterator[Record]:
    """Every fragment, the most promising first."""
    from jevkit.sources.files import chunk_files

    yield from promising
    seen = {fragment["id"] for fragment in promising}
    files = (
        {"kind": "file", "path": area.scope.paths.shown(path)}
        for area in areas
        for path in filter(area.covers, area.index.files)
    )
    yield from (
        fragment for fragment in chunk_files(files, Summary(), areas[0].scope.paths.base) if fragment["id"] not in seen
    )
