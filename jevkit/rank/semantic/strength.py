"""How well the query's words matched, which decides whether the model runs at all."""

from jevkit.rank.words import WordSearch

# Shares of the query's idf. Under the first fall four in five paraphrases, and one in twenty questions.
_WEAK_COVERAGE = 0.35
_CLEAR_COVERAGE = 0.8


def is_weak(words: WordSearch) -> bool:
    return all(hit.coverage < _WEAK_COVERAGE for hit in words.leading)


def words_suffice(words: WordSearch) -> bool:
    """A name is either there or not; and meaning adds little to a hit that has nearly every word."""
    if words.question.is_identifier:
        word = words.query.strip()
        return bool(words.leading) or not (word.isalpha() and word[1:].islower())
    return bool(words.leading) and words.leading[0].coverage >= _CLEAR_COVERAGE
