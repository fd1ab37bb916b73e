"""A query as weighted terms."""

import re
from collections.abc import Sequence
from itertools import pairwise

from jevkit.config.settings import QUERY_CHARS
from jevkit.errors import JevError
from jevkit.index.corpus import Corpus
from jevkit.index.documents import definition_term
from jevkit.index.terms import split_identifier, stem, terms
from jevkit.index.union import Union

# More terms than this, as in a pasted page, only cost time; the rarest are kept.
_MOST_TERMS = 48
FILLERS = frozenset(
    """a an the and or of to in on at by for from with as into is are was were be been being it its this that these
    those how where what which when why who does do did can could should would will i we you they them their there
    than then so if but about via such has have had""".split()
)
_WORD = re.compile(r"[^\s,;()\[\]{}<>\"'`=]+")
_TEST_WORDS = frozenset(("test", "spec", "unittest", "testcas", "fixtur", "mock"))
_DOC_WORDS = frozenset(("doc", "document", "readm", "guid", "tutori", "manual", "changelog", "exampl"))


def check_query(text: str) -> None:
    if not text.strip():
        raise JevError("the query is empty")
    if len(text) > QUERY_CHARS.get():
        raise JevError(f"the query is {QUERY_CHARS.exceeded()}")


class Question:
    def __init__(self, text: str, corpus: Corpus | Union, extra_terms: Sequence[str] = ()) -> None:
        words = [word for written in _WORD.findall(" ".join([text, *extra_terms])) if (word := written.strip(".:?!-*"))]
        content = [word for word in words if word.lower() not in FILLERS] or words
        self.is_identifier = len(words) == 1
        # Names as code spells them: all of a one-word query, else the words that English would not write so.
        spelled = [word for word in content if self.is_identifier or looks_like_code(word, first=word is words[0])]
        self.identifiers = {re.split(r"\.|::|#|->|\\", word)[-1] for word in spelled} - {""}
        self.plain_words = [part for word in content for part in split_identifier(word)]
        sequence = [term for word in content for term in terms(word)]
        stems = [stem(word) for word in self.plain_words]
        joined = [stem(first + second) for first, second in pairwise(self.plain_words[:_MOST_TERMS])]
        present = [
            term
            for term in dict.fromkeys((*sequence, *joined, *map(definition_term, sorted(self.identifiers))))
            if corpus.holders(term)
        ]
        kept = set(sorted(present, key=corpus.holders)[:_MOST_TERMS])
        self.weights = {term: corpus.idf(term) for term in present if term in kept}
        # What a perfect match would hold. A word that the tree lacks counts too: nothing matches it.
        self.asked = {term: corpus.idf(term) for term in sequence if term in kept or not corpus.holders(term)}
        self.pairs = [pair for pair in dict.fromkeys(pairwise(stems)) if kept.issuperset(pair)]
        self.wants_tests = not _TEST_WORDS.isdisjoint(sequence)
        self.wants_docs = not _DOC_WORDS.isdisjoint(sequence)


def looks_like_code(word: str, first: bool) -> bool:
    return (
        "_" in word
        or "::" in word
        or "." in word
        or (not word[first:].islower() and word[first:] != "" and word.isascii() and not word.isdigit())
    )
