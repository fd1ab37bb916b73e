"""The short functions that a hit calls, found in the search index so that a search never pays for the graph."""

import re
from collections.abc import Container

from jevkit.index.documents import ChunkEntry, definition_term
from jevkit.index.terms import split_identifier
from jevkit.records import Record, fragment
from jevkit.search.area import Area
from jevkit.syntax.languages import language_of
from jevkit.syntax.outline import descendants, outline

HELPER_BYTES = 700
HELPERS_PER_HIT = 2
# A call on any other receiver could be to anything, and a wrong helper misleads.
_CALL = re.compile(r"(\b(?:self|this|cls|Self)(?:\.|->|::)|(?<![\w.>:$]))([A-Za-z_]\w+)\(")


def short_helpers(area: Area, hit: ChunkEntry, text: str, all_hits: Container[ChunkEntry]) -> list[Record]:
    helpers: dict[str, ChunkEntry] = {}
    for receiver, name in dict.fromkeys(_CALL.findall(text)):
        if name in hit.defines or not (helper := _definition(area, hit, name, on_self=bool(receiver))):
            continue
        if helper.size <= HELPER_BYTES and not helper.whole:
            helpers[name] = helper
            if len(helpers) == HELPERS_PER_HIT:
                break
    chunks = ((area.fragment(helper), name, helper in all_hits) for name, helper in helpers.items())
    return [_as_called(chunk, name, is_hit) for chunk, name, is_hit in chunks if chunk]


def _as_called(chunk: Record, name: str, is_hit: bool) -> Record:
    """Small definitions share a chunk, which is named after the largest. A hit stays whole, or it would show twice."""
    owner, dot, _ = chunk.get("symbol", "").rpartition(".")
    lines, first = chunk["text"].split("\n"), chunk["start"]
    parts = () if is_hit else descendants(outline(chunk["text"], language_of(chunk["path"])))
    start, end = next(((part.start, part.end) for part in parts if part.name == name), (1, len(lines)))
    text = "\n".join(lines[start - 1 : end])
    return fragment(chunk["path"], first + start - 1, first + end - 1, text, symbol=owner + dot + name)


def _definition(area: Area, hit: ChunkEntry, name: str, on_self: bool) -> ChunkEntry | None:
    """The only definition in the hit's own file, or else the only one of a distinctive name in the whole root."""
    corpus, term = area.index.corpus, definition_term(name)
    if not (everywhere := corpus.holders(term)):
        return None
    owner = hit.symbol.rpartition(".")[0]
    if nearby := corpus.chunks_holding(term, hit.path):
        fitting = [
            entry for entry in nearby if entry.symbol.rpartition(".")[0] in ((owner,) if on_self else ("", owner))
        ]
        return fitting[0] if len(fitting) == 1 else None
    if everywhere == 1 and len(split_identifier(name)) > 1:
        (entry,) = corpus.chunks_holding(term)
        if area.covers(entry.path) and language_of(entry.path) == language_of(hit.path):
            return entry
    return None
