"""Definitions and references without a grammar: from a language's notation, Pygments and the indentation."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from jevkit.syntax.lexing import Lexed, lex
from jevkit.syntax.notations import Notation, notation_of

if TYPE_CHECKING:
    from jevkit.syntax.facts.model import Facts

_KINDS = {
    keyword: kind
    for kind, keywords in {
        "class": "class classdef contract implementation service",
        "struct": "struct record message model table",
        "interface": "interface protocol",
        "trait": "trait",
        "enum": "enum",
        "type": "type subtype data newtype typedef union input scalar",
        "module": "module mod package namespace library entity architecture impl",
    }.items()
    for keyword in keywords.split()
}
_COMMENT = re.compile(r"#(?![a-z!])|//|/\*|\*(?:\s|/|$)|--(?![a-z])|;|%|!|\(\*(?:\*|.*\*\)$)|\{-|<!--")
_LEAD = re.compile(rf"{_COMMENT.pattern}|@(?:[A-Z]|(?!end)\w+$)|-spec")
# At a definition's own indentation, these lines still belong to it. The first kind also ends it.
_CLOSER = re.compile(r"(?i)[)\]}]|@?end[a-z]*\b|\{[{%]-? *end|</")
_CONTINUATION = re.compile(r"(?i)\{$|[|=#]|(?:begin|is|var|const|else|rescue|ensure|exception|contains|where|in)\b")


class Span(NamedTuple):
    name: str
    kind: str
    # The first and the last line, from 1.
    start: int
    end: int
    # Where its name is in the text: once for each clause.
    places: list[int]


def lexed_spans(text: str, language: str) -> list[Span]:
    """Outer before inner. A notation spares the index Pygments' time, at the risk of a definition in a comment."""
    notation = notation_of(language)
    if not notation.defines and not notation.lexer:
        return []
    return _spans(_Lines(text), notation, lex(text, "" if notation.defines else notation.lexer))


def lexed_facts(text: str, language: str) -> Facts:
    """Definitions, calls and mentions. A call is settled only by a definition that is in scope in the same file."""
    from jevkit.syntax.facts.scopes import Scopes

    scopes, notation = Scopes(), notation_of(language)
    if not notation.calls:
        return scopes.facts()
    lines, lexed = _Lines(text), lex(text, notation.lexer)
    spans = _spans(lines, notation, lexed)
    for span in spans:
        first, last = lines.bytes_of(span.start, span.end)
        scopes.advance(first)
        place = (span.start, span.start, span.end, (first, last))
        scopes.open(first, last, scopes.define(span.name, span.kind, place, scopes.stack[-1]))
    defined = {place for span in spans for place in span.places}
    called = {call.start(call.lastindex or 0) for call in _compiled(notation.calls, notation.word).finditer(lexed.code)}
    for word in _compiled("NAME", notation.word).finditer(lexed.code):
        if (at := word.start()) not in defined:
            line, position = lines.locate(at)
            named = _named(word[0], lexed.code[max(at - 6, 0) : at], position)
            role, expression = ("call", ("call", named, None)) if at in called else ("use", named)
            scopes.references[word[0]].append((role, line, position, expression, ""))
    return scopes.facts()


def _named(name: str, before: str, position: int) -> tuple[object, ...]:
    if not before.endswith((".", "->", "::", "/")):
        return "name", name, position
    return "member", ("self", position) if re.search(r"\b(?:self|this)\W+$", before) else None, name


@cache
def _compiled(pattern: str, word: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("NAME", rf"(?<!\w)({word})"), re.MULTILINE)


class _Lines:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))
        self._byte_starts = list(accumulate((len(line.encode(errors="replace")) + 1 for line in self.lines), initial=0))

    def locate(self, at: int) -> tuple[int, int]:
        """The line of a character, and a byte on that line that is in order with the others."""
        line = bisect_right(self._starts, at)
        return line, self._byte_starts[line - 1] + at - self._starts[line - 1]

    def bytes_of(self, start: int, end: int) -> tuple[int, int]:
        return self._byte_starts[start - 1], self._byte_starts[end] - 1

    def before(self, at: int) -> str:
        return self.text[max(at - 200, self._starts[self.locate(at)[0] - 1]) : at]


def _headers(lines: _Lines, notation: Notation, lexed: Lexed) -> Iterator[tuple[int, int, int]]:
    """Where each definition starts, and where its name starts and ends."""
    if not notation.defines:
        yield from ((start, start, end) for start, end in lexed.defined if start < end)
        return
    for match in _compiled(rf"^[ \t]*+(?=\S)()(?:{notation.defines})", notation.word).finditer(lines.text):
        if lexed.code[match.start(1)] != " ":
            yield match.start(1), *match.span(match.lastindex or 0)


def _spans(lines: _Lines, notation: Notation, lexed: Lexed) -> list[Span]:
    headers: dict[int, Span] = {}
    for opening, first, last in _headers(lines, notation, lexed):
        keywords = re.findall("[a-z]+", lines.before(first).lower())
        kind = next((_KINDS[word] for word in keywords[-2:] if word in _KINDS), "function")
        number = lines.locate(opening)[0]
        headers.setdefault(number, Span(lines.text[first:last].strip(), kind, number, number, [first]))
    spans: list[Span] = []
    # The definitions that have not ended, each as its indentation and its index.
    inside: list[tuple[int, int]] = []
    last_code = 0

    def close(indentation: int, end: int) -> None:
        while inside and inside[-1][0] >= indentation:
            index = inside.pop()[1]
            spans[index] = spans[index]._replace(end=end)

    for number, line in enumerate(lines.lines if headers else (), 1):
        header, code = headers.get(number), line.strip()
        if not header and (not code or _COMMENT.match(code)):
            continue
        depth = (not header) if notation.is_flat else len(line) - len(line.lstrip())
        close(depth + 1, last_code)
        current = spans[inside[-1][1]] if inside and inside[-1][0] == depth else None
        if header and current and current.name == header.name:
            current.places.extend(header.places)
        elif header:
            close(depth, last_code)
            inside.append((depth, len(spans)))
            spans.append(header)
        elif _CLOSER.match(code):
            if code[0] != ")" and not re.search(r"[{(\[]$|=>?", code) and not code.startswith("})"):
                close(depth, number)
        elif not _CONTINUATION.match(code) or (code == "{" and lines.lines[last_code - 1].endswith(";")):
            close(depth, last_code)
        last_code = number
    close(0, last_code)
    return spans


def comments_above(lines: list[str], start: int, earliest: int) -> int:
    """The first line of the comments and annotations that lead up to line `start`."""
    while start > earliest and _LEAD.match(lines[start - 2].lstrip()):
        start -= 1
    return start
