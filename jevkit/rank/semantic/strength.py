"""How well the query's words matched, which decides how much meaning counts and whether the model runs at all."""

from collections.abc import Sequence

from jevkit.rank.question import Question
from jevkit.rank.scores import Hit

# Shares of the query's idf in the best of the leading hits. Between the two, the mix moves from one end to the other.
_WEAK_COVERAGE, _STRONG_COVERAGE = 0.2, 0.6
_CLEAR_COVERAGE = 0.9


def word_strength(leading: Sequence[Hit]) -> float:
    """From 0, where the words say next to nothing, to 1."""
    coverage = max((hit.coverage for hit in leading), default=0)
    return min(max((coverage - _WEAK_COVERAGE) / (_STRONG_COVERAGE - _WEAK_COVERAGE), 0), 1)


def words_suffice(question: Question, leading: Sequence[Hit]) -> bool:
    """A single word is looked up, and is either there or not; and meaning adds little to a hit that has every word."""
    return question.is_identifier or (bool(leading) and leading[0].coverage >= _CLEAR_COVERAGE)
