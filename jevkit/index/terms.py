"""Text as search terms: identifiers split on case and underscores, stemmed, and also kept whole."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

import tantivy

type Needles = list[tuple[str, float]]

_LONGEST_WORD = 80
_MEMO_WORDS = 150_000
_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
# Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
# Accents and the vowel signs of Indian scripts, which \w leaves out.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0dff"

_ascii_parts = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+").findall
_analyze = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    .filter(tantivy.Filter.stemmer("english"))
    .build()
    .analyze
)


@cache
def _foreign_runs() -> re.Pattern[str]:
    # Compiled late: its large ranges take milliseconds.
    return re.compile(f"([{_UNSPACED}]+)|((?:(?![{_UNSPACED}])[\\w{_MARKS}])+)")


def split_identifier(word: str) -> list[str]:
    """The lower-case parts of an ASCII identifier."""
    return [part.lower() for part in _ascii_parts(word)]


def stem(word: str) -> str:
    return _analyze(word)[0]


def _word_terms(word: str) -> list[str]:
    if word.isascii():
        if len(word) > _LONGEST_WORD:
            return []
        if word.isalpha() and word[1:].islower():
            return _analyze(word.lower())
        parts = _ascii_parts(word)
        forms = [*parts, "".join(parts)] if len(parts) > 1 else parts
        return _analyze(" ".join([form for form in forms if len(form) > 1]).lower())
    if word.isalpha() and max(word) < "\u0e00":
        return [word.casefold()] if len(word) <= _LONGEST_WORD else []
    terms = []
    for unspaced, spaced in _foreign_runs().findall(unicodedata.normalize("NFKC", word)):
        if unspaced:
            terms += [*unspaced, *map("".join, pairwise(unspaced))]
        elif spaced.isascii():
            terms += _word_terms(spaced)
        elif len(spaced) <= _LONGEST_WORD:
            terms += [part for part in spaced.casefold().split("_") if part]
    return terms


class _Memo(dict[bytes, str]):
    def __missing__(self, word: bytes) -> str:
        if len(self) > _MEMO_WORDS:
            self.clear()
        terms = _word_terms(word.decode())
        self[word] = spaced = f" {'  '.join(terms)} " if terms else ""
        return spaced


_spaced_terms = _Memo().__getitem__


def split_words(text: str) -> list[bytes]:
    """The text as UTF-8, cut at every ASCII character that an identifier cannot hold."""
    return text.encode(errors="replace").translate(_SEPARATORS).split()


def spaced_terms(text: str) -> str:
    """The terms in order, each between spaces of its own, so that `.count(" term ")` counts one."""
    return "".join(map(_spaced_terms, split_words(text)))


def needles_of(weights: Mapping[str, float]) -> Needles:
    """Each term as it stands in `spaced_terms`, with its weight."""
    return [(f" {term} ", weight) for term, weight in weights.items()]


def terms(text: str) -> list[str]:
    return spaced_terms(text).split()
