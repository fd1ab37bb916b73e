"""Words and meaning in one score."""

from collections.abc import Sequence

import numpy as np

from jevkit.index.union import join_path, split_path
from jevkit.rank.scores import REPEAT_PENALTY, Hit, Matches, best_hits
from jevkit.rank.semantic.encoder import load_encoder
from jevkit.rank.semantic.nearness import Nearness
from jevkit.rank.semantic.readings import Column, blend, scores_of, with_lexical
from jevkit.rank.semantic.space import Space
from jevkit.rank.semantic.supply import supply
from jevkit.rank.semantic.weights import BY_MEANING, BY_WORDS, STRENGTH
from jevkit.rank.signals import measure
from jevkit.rank.weights import WEIGHTS
from jevkit.rank.words import WordSearch
from jevkit.records import Summary

_QUERY_TOKENS = 128


def mixed_hits(words: WordSearch, spaces: Sequence[Space], is_asked_for: bool, summary: Summary) -> list[Hit]:
    """Empty when no chunk has a vector."""
    likeliest = [entry.path for _, entry in words.matches]
    supply(spaces, summary, is_asked_for, likeliest if len(spaces) == 1 else [split_path(p)[1] for p in likeliest])
    matches, signals = candidates(words, spaces)
    if not matches:
        return []
    by_words = with_lexical(BY_WORDS, WEIGHTS)
    mix = blend(signals["coverage"], scores_of(signals, by_words), scores_of(signals, BY_MEANING), STRENGTH)
    # A signal of the reading by meaning has two weights, so its column holds the share itself.
    columns = {name: signals[name] * ~mix.is_by_meaning for name in by_words} | {
        name: signals[name] * np.where(mix.is_by_meaning, weight, by_words.get(name, 0))
        for name, weight in BY_MEANING.items()
    }
    columns["by_meaning"] = mix.offset * mix.is_by_meaning
    weights = by_words | dict.fromkeys([*BY_MEANING, "by_meaning"], 1)
    # Meaning finds a function, not a file, so it is only as far as words lead that results are spread over files.
    penalty = REPEAT_PENALTY * mix.strength
    return best_hits(
        matches, {name: columns[name].tolist() for name in weights}, weights, words.top, "semantic", penalty
    )


def candidates(words: WordSearch, spaces: Sequence[Space]) -> tuple[Matches, dict[str, Column]]:
    """The chunks that words found and those nearest in meaning, each with the signals of both."""
    (query,) = load_encoder(spaces[0].model).embed([" ".join(words.query.split())], _QUERY_TOKENS)
    roots = [space.cosines(query) for space in spaces]
    if len(roots) > 1:
        roots = [
            root._replace(paths=[join_path(number, path) for path in root.paths]) for number, root in enumerate(roots)
        ]
    nearness = Nearness(roots)
    if not (nearest := nearness.nearest(words.top or 0)):
        return [], {}
    matches = [*words.matches, *words.others(nearest)]
    meaning = nearness.signals([(entry.path, entry.number) for _, entry in matches])
    signals = measure(words.question, words.corpus, matches)
    return matches, {name: np.array(values, np.float64) for name, values in signals.items()} | meaning
