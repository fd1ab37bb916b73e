"""The measurements that a chunk's score is a weighted sum of. docs/ranking.md describes each."""

import math
from collections.abc import Sequence

from jevkit.index.corpus import K1, Corpus
from jevkit.index.documents import ChunkEntry, path_terms
from jevkit.index.terms import Needles, needles_of, split_identifier, stem, terms
from jevkit.index.union import Union
from jevkit.rank.question import Question
from jevkit.tree import kinds

type Signals = dict[str, list[float]]

# Such a file goes by the name of its folder.
_FOLDER_FILES = ("index", "mod", "__init__", "init")


def measure(question: Question, corpus: Corpus | Union, matches: Sequence[tuple[float, ChunkEntry]]) -> Signals:
    """Each signal's value for each match."""
    entries, words = [entry for _, entry in matches], _scaled([score for score, _ in matches])
    scores_in_file: dict[str, dict[int, float]] = {}
    for entry, score in zip(entries, words, strict=True):
        scores_in_file.setdefault(entry.path, {})[entry.number] = score
    names = _Names(question)
    signals = {"words": words} | _text_signals(question, entries) | _symbol_signals(question, names, entries)
    position = {path: index for index, path in enumerate(scores_in_file)}
    owners = [position[entry.path] for entry in entries]
    for name, values in _file_signals(question, names, corpus, scores_in_file).items():
        signals[name] = [values[owner] for owner in owners]
    signals["best_in_file"] = [own / (best or 1) for own, best in zip(words, signals["file_best"], strict=True)]
    signals["neighbour"] = [
        max(scores_in_file[entry.path].get(entry.number + step, 0) for step in (-1, 1)) for entry in entries
    ]
    return signals


def _scaled(values: list[float]) -> list[float]:
    best = max(values) or 1
    return [value / best for value in values]


def _held(needles: Needles, text: str) -> float:
    return sum([weight for needle, weight in needles if needle in text]) if text else 0


def _bm25(needles: Needles, text: str, usual_length: int) -> float:
    if not text:
        return 0
    damping = K1 * (0.25 + 0.75 * len(text) / usual_length)
    return sum([weight * seen / (seen + damping) for needle, weight in needles if (seen := text.count(needle))])


class _Names(dict[str, float]):
    """How surely each word of a name is one that was asked for. Names run words together, as in `connpool`."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._long_stems = [term for term in question.stems if len(term) >= 4]

    def __missing__(self, word: str) -> float:
        if (term := stem(word)) in self._question.relatives:
            self[word] = 0.8
        elif term in self._question.weights:
            self[word] = 1
        else:
            self[word] = 0.6 * any(asked in word for asked in self._long_stems)
        return self[word]

    def share_asked(self, name: str) -> float:
        words = [word for word in split_identifier(name) if len(word) > 1]
        return sum(map(self.__getitem__, words)) / (len(words) or 1)


def _text_signals(question: Question, entries: list[ChunkEntry]) -> Signals:
    needles, asked = needles_of(question.weights), needles_of(question.asked)
    everything = sum(question.asked.values()) or 1
    pairs = [
        (f" {first}  {second} ", min(question.weights[first], question.weights[second]))
        for first, second in question.pairs
    ]
    # An identifier's last term is the whole of it.
    whole = [own[-1] for name in sorted(question.identifiers) if (own := terms(name))]
    identifiers = needles_of(dict.fromkeys(whole, 1 / (len(whole) or 1)))
    return {
        "coverage": [_held(asked, entry.terms) / everything for entry in entries],
        "phrases": [_held(pairs, entry.terms) / everything for entry in entries],
        "identifiers": [_held(identifiers, entry.terms) for entry in entries],
        "comments": _scaled([_bm25(needles, entry.terms[: entry.comment_length], 300) for entry in entries]),
        "comment_share": [entry.comment_length / (entry.body_length + 1) for entry in entries],
        "size": [math.log(entry.size + 1) / 7.5 for entry in entries],
    }


def _symbol_signals(question: Question, names: _Names, entries: list[ChunkEntry]) -> Signals:
    symbols = [entry.symbol.rpartition(".") for entry in entries]
    sought = question.identifiers if question.is_identifier else set()
    return {
        "name": [names.share_asked(name) for _, _, name in symbols],
        "owner": [names.share_asked(owner) for owner, _, _ in symbols],
        "defines": [not sought.isdisjoint(entry.defines) for entry in entries],
    }


def _file_signals(
    question: Question, names: _Names, corpus: Corpus | Union, scores_in_file: dict[str, dict[int, float]]
) -> Signals:
    needles, paths = needles_of(question.weights), list(scores_in_file)
    titles = [_title(path) for path in paths]
    shares = [names.share_asked(title) for title in titles]
    first = "".join(question.stems[:1])
    firsts = {first, *(relative for relative, term in question.relatives.items() if term == first)}
    against_tests = -1 if question.wants_tests else 0 if question.mentions_tests else 1
    return {
        "path": _scaled([_held(needles, path_terms(path)) for path in paths]),
        "path_share": [names.share_asked(path.rpartition(".")[0] or path) for path in paths],
        "file_name": list(shares),
        "file_name_partly": [0 < share < 1 for share in shares],
        "file_name_leads": [not firsts.isdisjoint(terms(title)) for title in titles],
        "file_symbols": _scaled([_bm25(needles, corpus.defined_in(path), 600) for path in paths]),
        "file_chunks": _scaled([sum(scores.values()) for scores in scores_in_file.values()]),
        "file_best": [max(scores.values()) for scores in scores_in_file.values()],
        "test": [against_tests * kinds.is_test(path) for path in paths],
        "prose": [kinds.is_prose(path) and not question.wants_docs for path in paths],
        "data": [kinds.is_data(path) for path in paths],
        "side_code": [kinds.is_side_code(path) for path in paths],
        "depth": [path.count("/") / 5 for path in paths],
    }


def _title(path: str) -> str:
    folder, _, name = path.rpartition("/")
    title = name.partition(".")[0] or name
    return folder.rpartition("/")[2] if folder and title in _FOLDER_FILES else title
