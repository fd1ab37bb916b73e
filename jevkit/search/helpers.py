"""The short functions that a hit calls, found in the search index so that a search never pays for the graph."""

import re

from jevkit.index.documents import ChunkEntry, definition_term
from jevkit.index.terms import split_identifier
from jevkit.records import Record
from jevkit.search.area import Area
from jevkit.syntax.languages import language_of

HELPER_BYTES = 700
HELPERS_PER_HIT = 2
# A call on any other receiver could be to anything, and a wrong helper misleads.
_CALL = re.compile(r"(\b(?:self|this|cls|Self)(?:\.|->|::)|(?<![\w.>:$]))([A-Za-z_]\w+)\(")


def short_helpers(area: Area, hit: ChunkEntry, text: str) -> list[Record]:
    helpers: list[ChunkEntry] = []
    for receiver, name in dict.fromkeys(_CALL.findall(text)):
        if name in hit.defines or not (helper := _definition(area, hit, name, on_self=bool(receiver))):
            continue
        if helper.size <= HELPER_BYTES and not helper.whole and helper not in helpers:
            helpers.append(helper)
            if len(helpers) == HELPERS_PER_HIT:
                break
    return [fragment for helper in helpers if (fragment := area.fragment(helper))]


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
