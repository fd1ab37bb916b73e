"""A search by words: the whole of the lexical ranking, and the start of the one by meaning."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from jevkit.index.corpus import Corpus
from jevkit.index.documents import ChunkEntry
from jevkit.index.terms import needles_of
from jevkit.index.union import Union, split_path
from jevkit.rank.question import Question
from jevkit.rank.scores import best_hits
from jevkit.rank.signals import measure
from jevkit.rank.weights import WEIGHTS

CANDIDATES = 150
CANDIDATES_PER_FILE = 24
# How well the words matched is read from this many hits, however few were asked for.
_LEADING_HITS = 3


class WordSearch:
    """With several corpora, each path starts with the number of its own. `paths` limits the search to those files."""

    def __init__(
        self,
        query: str,
        corpora: Sequence[Corpus],
        top: int | None,
        extra_terms: Sequence[str] = (),
        paths: Collection[str] | None = None,
    ) -> None:
        self.query = query
        self.top = top
        self._corpora = corpora
        self.corpus = corpora[0] if len(corpora) == 1 else Union(corpora)
        self.question = Question(query, self.corpus, extra_terms)
        wanted = max(CANDIDATES, top or 0)
        self.matches = self.corpus.best_matches(self.question.weights, wanted, CANDIDATES_PER_FILE, paths)
        signals = measure(self.question, self.corpus, self.matches) if self.matches else {}
        hits = best_hits(self.matches, signals, WEIGHTS, top and max(top, _LEADING_HITS))
        self.hits, self.leading = hits[:top], hits[:_LEADING_HITS]

    def others(self, chunks: Mapping[str, Sequence[int]]) -> Iterator[tuple[float, ChunkEntry]]:
        """Those of some files' numbered chunks that are no matches yet, scored as matches are."""
        matched = {(entry.path, entry.number) for _, entry in self.matches}
        needles = needles_of(self.question.weights)
        for path, numbers in chunks.items():
            if unmatched := [number for number in numbers if (path, number) not in matched]:
                owner, own_path = split_path(path) if len(self._corpora) > 1 else (0, path)
                entries = (corpus := self._corpora[owner]).chunks_at(own_path, unmatched)
                yield from ((corpus.bm25(entry, needles), entry._replace(path=path)) for entry in entries)
