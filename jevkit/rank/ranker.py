"""The local ranking, the same for a stored index and for fragments in a pipe."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from jevkit.index.corpus import Corpus, in_memory
from jevkit.index.documents import ChunkEntry, FileDocuments, file_documents
from jevkit.index.union import Union
from jevkit.parallel import ordered_map
from jevkit.rank.question import Question
from jevkit.rank.signals import measure
from jevkit.rank.weights import WEIGHTS
from jevkit.records import NOTHING_FOUND, Record, Summary

CANDIDATES = 150
CANDIDATES_PER_FILE = 12
# Taken off for each better chunk of the same file. More would flatter file-level figures and find fewer right lines.
REPEAT_PENALTY = 1.5
# The match is weak when no leading hit holds this share of the query's idf.
WEAK_COVERAGE = 0.45


class Hit(NamedTuple):
    score: float
    entry: ChunkEntry
    # What each signal added to the score.
    shares: dict[str, float]
    coverage: float

    def scored(self, fragment: Record, explain: bool) -> Record:
        fields: Record = {"score": self.score, "judge": "lexical"}
        if explain:
            fields["explain"] = {name: round(share, 3) for name, share in self.shares.items() if abs(share) >= 0.0005}
        return fragment | fields


def rank_corpus(
    query: str,
    corpus: Corpus | Union,
    top: int | None,
    extra_terms: Sequence[str] = (),
    paths: Collection[str] | None = None,
) -> list[Hit]:
    """The best chunks, of `paths` alone if given. Ties go by path and line."""
    question = Question(query, corpus, extra_terms)
    matches = corpus.best_matches(question.weights, max(CANDIDATES, top or 0), CANDIDATES_PER_FILE, paths)
    if not matches:
        return []
    signals = measure(question, corpus, matches)
    weights = list(WEIGHTS.values())
    rows = list(zip(*(signals[name] for name in WEIGHTS), strict=True))
    order = sorted((-math.sumprod(weights, row), matches[index][1], index) for index, row in enumerate(rows))
    repeats: Counter[str] = Counter()
    spread = []
    for cost, entry, index in order:
        penalty = REPEAT_PENALTY * repeats[entry.path]
        spread.append((round(cost + penalty, 4), entry, index, penalty))
        repeats[entry.path] += 1
    return [
        Hit(
            -cost,
            entry,
            {name: weight * value for (name, weight), value in zip(WEIGHTS.items(), rows[index], strict=True)}
            | {"repeat": -penalty},
            signals["coverage"][index],
        )
        for cost, entry, index, penalty in sorted(spread)[:top]
    ]


def note_ranking(hits: Sequence[Hit], summary: Summary) -> None:
    summary.details["judge"] = "lexical"
    if not hits:
        summary.worsen(NOTHING_FOUND)
    elif max(hit.coverage for hit in hits[:3]) < WEAK_COVERAGE:
        summary.details["match"] = "weak"


def rank_fragments(
    query: str,
    fragments: Iterable[Record],
    summary: Summary,
    top: int | None = None,
    extra_terms: Sequence[str] = (),
    explain: bool = False,
) -> list[Record]:
    """Scored copies of the best fragments, best first. One that shares no term with the query is left out."""
    by_path: dict[str, list[Record]] = {}
    for fragment in fragments:
        by_path.setdefault(fragment["path"], []).append(fragment)
    for group in by_path.values():
        group.sort(key=lambda fragment: (fragment["start"], fragment.get("offset", 0)))
    corpus = in_memory(ordered_map(_documents, by_path.values(), batch_size=64))
    hits = rank_corpus(query, corpus, top, extra_terms)
    note_ranking(hits, summary)
    return [hit.scored(by_path[hit.entry.path][hit.entry.number], explain) for hit in hits]


def _documents(fragments: list[Record]) -> FileDocuments:
    from jevkit.syntax.chunks import Chunk

    chunks = [
        Chunk(f["start"], f["end"], f["text"], f.get("symbol", ""), tuple(map(str, f.get("defines", ()))))
        for f in fragments
    ]
    return file_documents(fragments[0]["path"], chunks)
