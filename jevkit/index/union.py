"""Several roots' indexes ranked as one, so that their scores compare."""

from collections.abc import Collection, Mapping, Sequence

from jevkit.index.corpus import Corpus, idf
from jevkit.index.documents import ChunkEntry


class Union:
    """Stands in for a `Corpus`. Each path starts with the number of its corpus, as in `0/src/app.py`."""

    def __init__(self, corpora: Sequence[Corpus]) -> None:
        self._corpora = corpora

    def holders(self, term: str) -> int:
        return sum(corpus.holders(term) for corpus in self._corpora)

    def idf(self, term: str) -> float:
        return idf(self.holders(term), sum(corpus.documents for corpus in self._corpora))

    def terms_starting(self, prefix: str, longest: int) -> set[str]:
        return {term for corpus in self._corpora for term in corpus.terms_starting(prefix, longest)}

    def defined_in(self, path: str) -> str:
        number, path = split_path(path)
        return self._corpora[number].defined_in(path)

    def best_matches(
        self, weights: Mapping[str, float], wanted: int, per_file: int, paths: Collection[str] | None = None
    ) -> list[tuple[float, ChunkEntry]]:
        matches = []
        for number, corpus in enumerate(self._corpora):
            own = None if paths is None else [path for owner, path in map(split_path, paths) if owner == number]
            found = corpus.best_matches(weights, wanted, per_file, own)
            matches += [(score, entry._replace(path=join_path(number, entry.path))) for score, entry in found]
        return matches


def join_path(number: int, path: str) -> str:
    return f"{number}/{path}"


def split_path(joined: str) -> tuple[int, str]:
    number, _, path = joined.partition("/")
    return int(number), path
