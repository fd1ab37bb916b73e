"""A query as weighted terms."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from jevkit.config.settings import QUERY_CHARS
from jevkit.errors import JevError
from jevkit.index.corpus import Corpus
from jevkit.index.documents import definition_term
from jevkit.index.terms import split_identifier, stem, terms
from jevkit.index.union import Union
from jevkit.rank.vocabulary import FILLERS, short_and_long_forms, vague_terms

# More terms than this, as in a pasted page, only cost time; the rarest are kept.
_MOST_TERMS = 48
# A long query has words enough without their relatives.
_MOST_WORDS_WITH_RELATIVES = 20
_LONGER_FORMS = 6
# Of a term's idf.
_VAGUE_SHARE, _RELATIVE_SHARE = 0.3, 0.4
_WORD = re.compile(r"[^\s,;()\[\]{}<>\"'`=]+")
_ASKS_FOR_TESTS = r"(?i)\b(tests?|specs?|test cases?) (of|for|that|covering)\b|\btested\b|\btests\W*$|^\W*tests\b"
_ASKS_FOR_DEFINITION = r"(?i)\b(defined|declared|(definition|declaration) of)\b|^\s*(class|def|func(tion)?) "
_ABOUT_A_NAME = frozenset("class declaration declared def defined definition find func function method".split())
_TEST_WORDS = frozenset(("test", "spec", "unittest", "testcas", "fixtur", "mock"))
_DOC_WORDS = frozenset(("doc", "document", "readm", "guid", "tutori", "manual", "changelog", "exampl"))


def check_query(text: str) -> None:
    if not text.strip():
        raise JevError("the query is empty")
    if len(text) > QUERY_CHARS.get():
        raise JevError(f"the query is {QUERY_CHARS.exceeded()}")


class Question:
    def __init__(self, text: str, corpus: Corpus | Union, extra_terms: Sequence[str] = ()) -> None:
        # An argument can hold bytes that are not UTF-8, which tantivy refuses.
        whole = " ".join([text, *extra_terms]).encode(errors="replace").decode()
        words = [word for written in _WORD.findall(whole) if (word := written.strip(".:?!-*"))]
        content = [word for word in words if word.lower() not in FILLERS] or words
        # "Where is reverse defined?" asks the same as "reverse".
        named = [word for word in content if word.lower() not in _ABOUT_A_NAME]
        if len(named) == 1 and re.search(_ASKS_FOR_DEFINITION, text):
            words = content = named
        self.is_identifier = len(words) == 1
        # Names as code spells them: all of a one-word query, else the words that English would not write so.
        spelled = [word for word in content if self.is_identifier or looks_like_code(word, first=word is words[0])]
        self.identifiers = {re.split(r"\.|::|#|->|\\", word)[-1] for word in spelled} - {""}
        plain_words = [part for word in content for part in split_identifier(word)]
        sequence = [term for word in content for term in terms(word)]
        self.stems = [stem(word) for word in plain_words]
        joined = [stem(first + second) for first, second in pairwise(plain_words[:_MOST_TERMS])]
        vague = vague_terms().difference(*map(terms, spelled))

        def weight(term: str) -> float:
            return corpus.idf(term) * (_VAGUE_SHARE if term in vague else 1)

        present = [
            term
            for term in dict.fromkeys((*sequence, *joined, *map(definition_term, sorted(self.identifiers))))
            if corpus.holders(term)
        ]
        kept = set(sorted(present, key=corpus.holders)[:_MOST_TERMS])
        self.weights = {term: weight(term) for term in present if term in kept}
        # What a perfect match would hold. A word that the tree lacks counts too: nothing matches it.
        self.asked = {term: weight(term) for term in sequence if term in kept or not corpus.holders(term)}
        self.pairs = [pair for pair in dict.fromkeys(pairwise(self.stems)) if kept.issuperset(pair)]
        # Each relative, with the term that it stands in for.
        self.relatives: dict[str, str] = {}
        if not self.is_identifier and len(plain_words) <= _MOST_WORDS_WITH_RELATIVES:
            for word, term in zip(plain_words, self.stems, strict=True):
                for relative in () if term in vague else _relatives(word, term, corpus):
                    if relative not in self.weights:
                        self.relatives[relative] = term
                        self.weights[relative] = _RELATIVE_SHARE * min(corpus.idf(relative), corpus.idf(term))
        self.mentions_tests = not _TEST_WORDS.isdisjoint(sequence)
        self.wants_tests = self.mentions_tests and bool(re.search(_ASKS_FOR_TESTS, text))
        self.wants_docs = not _DOC_WORDS.isdisjoint(sequence)


def _relatives(word: str, term: str, corpus: Corpus | Union) -> Iterator[str]:
    """Other forms of a word that the tree uses and the stemmer leaves apart, such as "expiry" and "expiration"."""
    yield from filter(corpus.holders, short_and_long_forms(word))
    if len(term) >= 4:
        kin = corpus.terms_starting(term[:-1] if len(term) > 5 else term, longest=len(term) + 3)
        yield from sorted(kin - {term}, key=lambda other: (-corpus.holders(other), other))[:_LONGER_FORMS]


def looks_like_code(word: str, first: bool) -> bool:
    return (
        "_" in word
        or "::" in word
        or "." in word
        or (not word[first:].islower() and word[first:] != "" and word.isascii() and not word.isdigit())
    )
