"""What the model reads. No chunk's text holds its path, so a file that moves keeps its vectors."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from jevkit.index.terms import split_identifier
from jevkit.tree import kinds

_COMMENT = re.compile(r'(?m)^[ \t]*(?://[/!]?|/?\*+/?|#(?=[ #])|--|;;)(.*)|(?s:"""(.*?)(?:"""|\Z))')
_MARKUP = re.compile(r"https?://\S+|</?\w+>|:\w+:|\{@\w+|[-=~/]{3,}|[`*\[\]{}#]")
_KEYWORDS = frozenset(
    """self this def fn func function pub let var const return if else for in the an of to is none null nil true false
    mut err str string int new end and or not import from class public private static void final""".split()
)
_CARD_COMMENT_CHARS = 220
_WHOLE_COMMENT_CHARS = 300
# Beyond what the model reads, and so left out of the key.
_CARD_CHARS = 400
_WHOLE_CHARS = 1000


class Texts[T](NamedTuple):
    """A file's texts, or their keys."""

    name: T
    cards: T
    wholes: T


MOST_TOKENS = Texts(name=16, cards=48, wholes=160)


def is_source(path: str) -> bool:
    """Source is embedded first, and alone is worth embedding whole."""
    return not (kinds.is_test(path) or kinds.is_prose(path) or kinds.is_data(path))


def file_texts(path: str, chunks: Sequence[tuple[str, str]]) -> Texts[list[str]]:
    """`chunks` holds each one's symbol and text."""
    name = _words(" ".join((path.rpartition(".")[0] or path).split("/")[-2:]))
    is_prose = kinds.is_prose(path)
    parts = [(symbol, *((_plain(text), "") if is_prose else _comments_and_code(text))) for symbol, text in chunks]
    wholes = [_whole(*part) for part in parts] if is_source(path) else []
    return Texts([name], [_card(*part) for part in parts], wholes)


def _card(symbol: str, comments: str, code: str) -> str:
    """The name, the start of the comments, then each other word of the code once: the most meaning for each token."""
    name = split_identifier(symbol)
    said = _KEYWORDS.union(name)
    rest = [word for word in dict.fromkeys(split_identifier(code)) if len(word) > 1 and word not in said]
    return f"{' '.join(name)}. {comments[:_CARD_COMMENT_CHARS]} {' '.join(rest)}"[:_CARD_CHARS]


def _whole(symbol: str, comments: str, code: str) -> str:
    return f"{symbol}: {comments[:_WHOLE_COMMENT_CHARS]} {' '.join(code.split())}"[:_WHOLE_CHARS]


def _comments_and_code(text: str) -> tuple[str, str]:
    pieces = _COMMENT.split(text)
    comments = " ".join([line or docstring or "" for line, docstring in zip(pieces[1::3], pieces[2::3], strict=True)])
    return _plain(comments), "".join(pieces[::3])


def _plain(prose: str) -> str:
    return " ".join(_MARKUP.sub("", prose).split())


def _words(text: str) -> str:
    return " ".join(split_identifier(text))
