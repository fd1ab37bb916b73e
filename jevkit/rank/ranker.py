"""The local ranking, the same for a stored index and for fragments in a pipe."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from jevkit.errors import JevError
from jevkit.index.corpus import in_memory
from jevkit.index.documents import FileDocuments, file_documents
from jevkit.parallel import ordered_map
from jevkit.rank.asked import query_details
from jevkit.rank.scores import Hit
from jevkit.rank.semantic.model import Model, fetch_model, installed_model
from jevkit.rank.semantic.strength import is_weak, words_suffice
from jevkit.rank.words import WordSearch
from jevkit.records import NOTHING_FOUND, Record, Summary
from jevkit.tree.roots import find_root

if TYPE_CHECKING:
    from jevkit.rank.semantic.space import Space

# One for each corpus. It is called only when the model is used.
type Spaces = Callable[[Model], Sequence[Space]]


def rank(words: WordSearch, spaces: Spaces, mode: str, summary: Summary) -> list[Hit]:
    """The best chunks by their words, and by their meaning too where `mode` asks for that or allows it and it helps."""
    hits = words.hits
    if model := _model_for(mode, words, summary):
        try:
            from jevkit.rank.semantic.mix import mixed_hits

            hits = mixed_hits(words, spaces(model), mode == "semantic", summary) or hits
        except (JevError, OSError, ImportError) as error:
            if mode == "semantic":
                raise JevError(f"--mode semantic cannot run: {error}") from None
            summary.notice(f"ranked by words alone: {error}")
    summary.details |= query_details(words) | {"judge": hits[0].judge if hits else "lexical"}
    if not hits:
        summary.worsen(NOTHING_FOUND)
    elif is_weak(words):
        summary.details["match"] = "weak"
    return hits


def _model_for(mode: str, words: WordSearch, summary: Summary) -> Model | None:
    if mode == "semantic":
        return installed_model() or fetch_model(summary, replace=False)
    return None if mode == "lexical" or words_suffice(words) else installed_model()


def rank_fragments(
    query: str,
    fragments: Iterable[Record],
    summary: Summary,
    top: int | None = None,
    extra_terms: Sequence[str] = (),
    explain: bool = False,
    mode: str = "lexical",
    base: str = ".",
) -> list[Record]:
    """Scored copies of the best fragments, best first. One that is like the query in no way is left out."""
    by_path: dict[str, list[Record]] = {}
    for fragment in fragments:
        by_path.setdefault(fragment["path"], []).append(fragment)
    for group in by_path.values():
        group.sort(key=lambda fragment: (fragment["start"], fragment.get("offset", 0)))

    def spaces(model: Model) -> list[Space]:
        from jevkit.rank.semantic.space import given_space

        files = {path: [(f.get("symbol", ""), f["text"]) for f in group] for path, group in by_path.items()}
        return [given_space(find_root(".", base), model, files)]

    corpus = in_memory(ordered_map(_documents, by_path.values(), batch_size=64))
    hits = rank(WordSearch(query, [corpus], top, extra_terms), spaces, mode, summary)
    return [hit.scored(by_path[hit.entry.path][hit.entry.number], explain) for hit in hits]


def _documents(fragments: list[Record]) -> FileDocuments:
    from jevkit.syntax.chunks import Chunk

    chunks = [
        Chunk(f["start"], f["end"], f["text"], f.get("symbol", ""), tuple(map(str, f.get("defines", ()))))
        for f in fragments
    ]
    return file_documents(fragments[0]["path"], chunks)
