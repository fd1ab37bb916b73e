"""The measurements that a chunk's score is a weighted sum of."""

import math
from collections.abc import Sequence

from jevkit.index.corpus import K1, Corpus
from jevkit.index.documents import ChunkEntry, path_terms
from jevkit.index.terms import split_identifier, stem
from jevkit.index.union import Union
from jevkit.rank.question import Question
from jevkit.tree import kinds

type Signals = dict[str, list[float]]
type Needles = list[tuple[str, float]]


def measure(question: Question, corpus: Corpus | Union, matches: Sequence[tuple[float, ChunkEntry]]) -> Signals:
    """Each signal's value for each match."""
    entries = [entry for _, entry in matches]
    signals = _chunk_signals(question, entries) | {"words": _scaled([score for score, _ in matches])}
    scores_in_file: dict[str, list[float]] = {}
    for entry, score in zip(entries, signals["words"], strict=True):
        scores_in_file.setdefault(entry.path, []).append(score)
    position = {path: index for index, path in enumerate(scores_in_file)}
    owners = [position[entry.path] for entry in entries]
    for name, values in _file_signals(question, corpus, scores_in_file).items():
        signals[name] = [values[owner] for owner in owners]
    return signals


def _scaled(values: list[float]) -> list[float]:
    best = max(values) or 1
    return [value / best for value in values]


def _needles(weights: dict[str, float]) -> Needles:
    return [(f" {term} ", weight) for term, weight in weights.items()]


def _held(needles: Needles, text: str) -> float:
    return sum([weight for needle, weight in needles if needle in text]) if text else 0


def _bm25(needles: Needles, text: str, usual_length: int) -> float:
    if not text:
        return 0
    damping = K1 * (0.25 + 0.75 * len(text) / usual_length)
    return sum([weight * seen / (seen + damping) for needle, weight in needles if (seen := text.count(needle))])


def _chunk_signals(question: Question, entries: list[ChunkEntry]) -> Signals:
    needles, asked = _needles(question.weights), _needles(question.asked)
    everything = sum(question.asked.values()) or 1
    pairs = [
        (f" {first}  {second} ", min(question.weights[first], question.weights[second]))
        for first, second in question.pairs
    ]
    names, folded = question.identifiers, {name.lower() for name in question.identifiers}
    return {
        "name": _scaled([_bm25(needles, entry.name_terms, 40) for entry in entries]),
        "comments": _scaled([_bm25(needles, entry.comment_terms, 300) for entry in entries]),
        "coverage": [_held(asked, entry.terms) / everything for entry in entries],
        "phrases": [_held(pairs, entry.terms) / everything for entry in entries],
        "defines": [not names.isdisjoint(entry.defines) for entry in entries],
        "defines_folded": [not folded.isdisjoint(map(str.lower, entry.defines)) for entry in entries],
        "size": [math.log(entry.size + 1) / 7.5 for entry in entries],
        "is_definition": [bool(entry.symbol) for entry in entries],
    }


def _file_signals(question: Question, corpus: Corpus | Union, scores_in_file: dict[str, list[float]]) -> Signals:
    needles, everything = _needles(question.weights), sum(question.asked.values()) or 1
    paths = list(scores_in_file)
    files = [corpus.file(path) for path in paths]
    stems = [[stem(word) for word in split_identifier(path.rpartition("/")[2].partition(".")[0])] for path in paths]
    whole_file, coverage = [], []
    for file in files:
        counts = {term: seen for term in question.weights if (seen := _count(file.vocabulary, term))}
        damping = K1 * (0.25 + 0.75 * file.term_count / 1500)
        whole_file.append(sum([question.weights[term] * seen / (seen + damping) for term, seen in counts.items()]))
        coverage.append(sum([question.asked.get(term, 0) for term in counts]) / everything)
    return {
        "path": _scaled([_held(needles, path_terms(path)) for path in paths]),
        "file_words": _scaled(whole_file),
        "file_coverage": coverage,
        "file_names": _scaled([_bm25(needles, file.name_terms, 600) for file in files]),
        "file_chunks": _scaled([sum(scores) for scores in scores_in_file.values()]),
        "file_name_asked": [sum(word in question.weights for word in words) / (len(words) or 1) for words in stems],
        "file_size": [math.log(file.term_count + 1) / 10 for file in files],
        "test": [kinds.is_test(path) and not question.wants_tests for path in paths],
        "prose": [kinds.is_prose(path) and not question.wants_docs for path in paths],
        "depth": [path.count("/") / 5 for path in paths],
    }


def _count(vocabulary: str, term: str) -> int:
    if (at := vocabulary.find(f" {term}:")) < 0:
        return 0
    at += len(term) + 2
    return int(vocabulary[at : vocabulary.index(" ", at)])
