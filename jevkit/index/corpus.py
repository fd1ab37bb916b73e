"""Documents in tantivy, on disk or in memory, and the best matches for a set of terms.

tantivy's scores count deleted documents, so it only proposes. Candidates are scored again from live counts, which makes
an index that was refreshed answer as one that was rebuilt.
"""

import marshal
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import tantivy
from tantivy import Occur, Query

from jevkit.index.documents import ChunkEntry, FileDocuments, file_key
from jevkit.index.terms import Needles, needles_of

K1, B = 1.2, 0.75  # tantivy's own.
_WRITER_HEAP_BYTES = 48_000_000
# No text gives this term. It finds the one document that describes the whole index.
_MANIFEST = "#manifest"


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    builder.add_unsigned_field("chunk_of", indexed=True, fast=True)
    builder.add_unsigned_field("file", indexed=True)
    builder.add_bytes_field("entry", stored=True)
    return builder.build()


SCHEMA = _schema()


def _term(term: str) -> Query:
    return Query.term_query(SCHEMA, "terms", term, index_option="freq")


def idf(holders: int, documents: int) -> float:
    return math.log(1 + (documents - holders + 0.5) / (holders + 0.5))


def _stored_length(length: int) -> int:
    """tantivy keeps a length in one byte: four significant bits of what is over 24."""
    spare = max((length - 24).bit_length() - 4, 0) if length > 24 else 0
    return ((length - 24) >> spare << spare) + 24


class Writer:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def add(self, documents: FileDocuments) -> None:
        self._add(documents.file, "file", documents.key)
        for terms, entry in documents.chunks:
            self._add(entry, "chunk_of", documents.key, terms)

    def remove(self, path: str) -> None:
        for field in ("file", "chunk_of"):
            self._writer.delete_documents_by_query(Query.term_query(SCHEMA, field, file_key(path)))

    def set_manifest(self, term_count: int, manifest: Any) -> None:
        """It is a document, so that it is committed together with those that it describes."""
        self._writer.delete_documents_by_term("terms", _MANIFEST)
        self._add(marshal.dumps((term_count, manifest)), "file", 0, _MANIFEST)

    def _add(self, entry: bytes, field: str, key: int, terms: str = "") -> None:
        document = tantivy.Document()
        document.add_bytes("entry", entry)
        document.add_unsigned(field, key)
        document.add_text("terms", terms)
        self._writer.add_document(document)


@contextmanager
def writing(index: tantivy.Index) -> Iterator[Writer]:
    """Everything that is written is committed at the end, or nothing is."""
    writer = index.writer(_WRITER_HEAP_BYTES, 1)
    # A writer that was killed leaves files whose names the next commit needs.
    writer.garbage_collect_files()
    try:
        yield Writer(writer)
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()


def in_memory(files: Iterable[FileDocuments]) -> Corpus:
    index, term_count = tantivy.Index(SCHEMA), 0
    with writing(index) as writer:
        for documents in files:
            writer.add(documents)
            term_count += documents.term_count
        writer.set_manifest(term_count, None)
    return Corpus(index)


class Corpus:
    """One committed state of an index."""

    def __init__(self, index: tantivy.Index) -> None:
        self._searcher = index.searcher()
        (address,) = self._addresses(_term(_MANIFEST), 2)
        term_count, self.manifest = self._entry(address)
        self.documents = self._searcher.num_docs
        self.average_length: float = (term_count + 1) / self.documents
        self._holders: dict[str, int] = {}
        self._defined: dict[str, str] = {}
        self._manifest_address = address

    def _addresses(self, query: Query, limit: int) -> list[tantivy.DocAddress]:
        return [address for _, address in self._searcher.search(query, max(limit, 1), count=False).hits]

    def _entry(self, address: tantivy.DocAddress) -> Any:
        return marshal.loads(self._searcher.doc(address)["entry"][0])

    def _count(self, query: Query) -> int:
        count: int = self._searcher.search(query, 1, count=True).count  # type: ignore[attr-defined]
        return count

    def holders(self, term: str) -> int:
        """How many chunks hold a term."""
        if term not in self._holders:
            self._holders[term] = self._searcher.doc_freq("terms", term) and self._count(_term(term))
        return self._holders[term]

    def idf(self, term: str) -> float:
        return idf(self.holders(term), self.documents)

    def terms_starting(self, prefix: str, longest: int) -> set[str]:
        known = self._searcher.terms_with_prefix("terms", prefix)
        return {term for term, _ in known if len(term) <= longest and self.holders(term)}

    def defined_in(self, path: str) -> str:
        """The `spaced_terms` of the names that a file defines."""
        if path not in self._defined:
            (address,) = self._addresses(Query.term_query(SCHEMA, "file", file_key(path)), 2)
            self._defined[path] = self._entry(address)
        return self._defined[path]

    def chunks_of(self, path: str) -> list[ChunkEntry]:
        query = Query.term_query(SCHEMA, "chunk_of", file_key(path))
        return sorted(ChunkEntry(*self._entry(address)) for address in self._addresses(query, self._count(query)))

    def chunks_at(self, path: str, numbers: list[int]) -> list[ChunkEntry]:
        """A file's chunks lie in order unless a segment ended among them, so as a rule only these are read."""
        query = Query.term_query(SCHEMA, "chunk_of", file_key(path))
        addresses = sorted(self._addresses(query, self._count(query)), key=lambda address: address.doc)
        entries = [ChunkEntry(*self._entry(addresses[number])) for number in numbers]
        if [entry.number for entry in entries] == numbers:
            return entries
        return list(map(self.chunks_of(path).__getitem__, numbers))

    def chunks_holding(self, term: str, path: str | None = None) -> list[ChunkEntry]:
        query = _term(term)
        if path:
            query = query.and_must_match(Query.term_query(SCHEMA, "chunk_of", file_key(path)))
        return [ChunkEntry(*self._entry(address)) for address in self._addresses(query, self.holders(term))]

    def keys_holding(self, terms: Collection[str]) -> set[object]:
        """The `file_key` of each file in which one chunk holds all the terms."""
        query = Query.boolean_query([(Occur.Must, _term(term)) for term in terms])
        return set(self._searcher.fast_field_values("chunk_of", self._addresses(query, self._count(query))))

    def best_matches(
        self, weights: Mapping[str, float], wanted: int, per_file: int, paths: Collection[str] | None = None
    ) -> list[tuple[float, ChunkEntry]]:
        """The best chunks by BM25, with `weights` for idf. A file gives more than `per_file` only to fill up."""
        if not weights or (paths is not None and not paths):
            return []
        documents, average_length = self._tantivy_statistics()
        query = Query.boolean_query(
            [
                (
                    Occur.Should,
                    Query.boost_query(_term(term), weight / idf(self._searcher.doc_freq("terms", term), documents)),
                )
                for term, weight in weights.items()
            ]
        )
        if paths is not None:
            inside = Query.term_set_query(SCHEMA, "chunk_of", list(map(file_key, paths)))
            query = Query.boolean_query([(Occur.Must, query), (Occur.Must, Query.const_score_query(inside, 0))])
        # Only the average length now differs, and it moves no score by more than its own ratio.
        drift = average_length / self.average_length
        needles = needles_of(weights)
        entries = [
            ChunkEntry(*self._entry(address))
            for address in self._propose(query, wanted, per_file, 0.9999 * min(drift, 1 / drift))
        ]
        matches = sorted(
            ((self.bm25(entry, needles), entry) for entry in entries), key=lambda match: (-match[0], match[1])
        )
        within, beyond = _split_by_cap([entry.path for _, entry in matches], per_file)
        return [matches[index] for index in sorted((within + beyond)[:wanted])]

    def bm25(self, entry: ChunkEntry, needles: Needles) -> float:
        damping = K1 * (1 - B + B * _stored_length(entry.term_count) / self.average_length)
        count = entry.terms.count
        return (K1 + 1) * sum(
            [weight * seen / (seen + damping) for needle, weight in needles if (seen := count(needle))]
        )

    def _tantivy_statistics(self) -> tuple[int, float]:
        """The number of documents and their average length, deleted ones included. Only an explanation tells them."""
        explanation = _term(_MANIFEST).explain(self._searcher, self._manifest_address).to_json()
        values = {
            name: float(value)
            for value, name in re.findall(r'"value": ?([^,]+),\s*"description": ?"(\w+),', explanation)
        }
        return round(values["N"]), values["avgdl"]

    def _propose(self, query: Query, wanted: int, per_file: int, margin: float) -> list[tantivy.DocAddress]:
        """Every hit that could be among the wanted ones if scores were off by the factor `margin`."""
        limit = 3 * wanted
        while True:
            hits = self._searcher.search(query, limit, count=False).hits
            keys = self._searcher.fast_field_values("chunk_of", [address for _, address in hits])
            within, beyond = _split_by_cap(keys, per_file)
            if len(hits) < limit or (len(within) >= wanted and hits[-1][0] < hits[within[wanted - 1]][0] * margin):
                break
            limit *= 4
        chosen = (within + beyond)[:wanted]
        last_score = hits[chosen[-1]][0] if chosen else 0
        weakest_in_file = {keys[index]: hits[index][0] for index in within}
        # A hit must make its file's cap and the overall cut; when the caps leave room, either is enough.
        bar = max if len(within) >= wanted else min
        return [
            address
            for (score, address), key in zip(hits, keys, strict=True)
            if score >= margin * bar(last_score, weakest_in_file[key])
        ]


def _split_by_cap(files: Iterable[object], cap: int) -> tuple[list[int], list[int]]:
    """The positions of each file's first `cap` items, and those of the rest."""
    seen: Counter[object] = Counter()
    within: list[int] = []
    beyond: list[int] = []
    for position, file in enumerate(files):
        seen[file] += 1
        (within if seen[file] <= cap else beyond).append(position)
    return within, beyond
