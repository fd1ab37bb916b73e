"""How well the query's words matched, which decides how much meaning counts and whether the model runs at all."""

from jevkit.rank.words import WordSearch

# Shares of the query's idf in the best of the leading hits. Between the two, the mix moves from one end to the other.
_WEAK_COVERAGE, _STRONG_COVERAGE = 0.2, 0.6
_CLEAR_COVERAGE = 0.9


def best_coverage(words: WordSearch) -> float:
    return max((hit.coverage for hit in words.leading), default=0)


def word_strength(words: WordSearch) -> float:
    """From 0, where the words say next to nothing, to 1."""
    return min(max((best_coverage(words) - _WEAK_COVERAGE) / (_STRONG_COVERAGE - _WEAK_COVERAGE), 0), 1)


def words_suffice(words: WordSearch) -> bool:
    """A name is either there or not; and meaning adds little to a hit that has every word."""
    if words.question.is_identifier:
        word = words.query.strip()
        return bool(words.leading) or not (word.isalpha() and word[1:].islower())
    return bool(words.leading) and words.leading[0].coverage >= _CLEAR_COVERAGE
