"""A query is read in two ways: as in the code's own words, and as a description in others. Each chunk takes its best.

One set of weights for both, however it slid with the word match, lost right lines on queries that lay in between.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Column = NDArray[np.float64]
type Weights = Mapping[str, float]


class Blend(NamedTuple):
    # The chance that the query is in the code's own words.
    strength: float
    # What makes a score by meaning compare with one by words.
    offset: float
    is_by_meaning: NDArray[np.bool_]
    scores: Column


def with_lexical(weights: Weights, lexical: Weights) -> dict[str, float]:
    """The weight named `lexical` scales all of those."""
    own = dict(weights)
    scale = own.pop("lexical")
    return {name: scale * weight for name, weight in lexical.items()} | own


def scores_of(signals: Mapping[str, Column], weights: Weights) -> Column:
    return sum((weight * signals[name] for name, weight in weights.items()), np.zeros(1))


def log_chances(scores: Column) -> Column:
    return scores - float(np.logaddexp.reduce(scores))


def evidence(coverage: Column, by_words: Column, by_meaning: Column) -> dict[str, float]:
    """How much of the query each reading expects its answer to spell out."""
    words, meaning = (float(np.exp(log_chances(scores)) @ coverage) for scores in (by_words, by_meaning))
    return {"base": 1, "words_coverage": words, "meaning_coverage": meaning}


def blend(coverage: Column, by_words: Column, by_meaning: Column, strength: Weights) -> Blend:
    odds = sum(strength[name] * value for name, value in evidence(coverage, by_words, by_meaning).items())
    offset = float(np.logaddexp.reduce(by_words) - np.logaddexp.reduce(by_meaning)) - odds
    moved = by_meaning + offset
    return Blend(1 / (1 + math.exp(-odds)), offset, moved > by_words, np.maximum(moved, by_words))
