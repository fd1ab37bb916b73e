"""The parts of a long body that are worth showing."""

import re
from collections import Counter

from jevkit.github.posts import Range
from jevkit.index.terms import terms
from jevkit.rank.vocabulary import FILLERS

SECTION_CHARS = 700


def opening(body: str) -> Range:
    """The start of the body, after the hidden comments that an issue template puts there."""
    if len(body) <= SECTION_CHARS:
        return 0, len(body)
    template = re.match(r"(?s)(?:\s*+(?><!--.*?-->))*(?:\s*\n)?(?=.)", body)
    start = template.end() if template else 0
    return start, _piece_end(body, start, len(body))


def evidence_sections(body: str, question: str) -> list[Range]:
    """Up to two ranges that match the question, in the body's order; failing that, the opening."""
    if len(body) <= SECTION_CHARS:
        return [opening(body)]
    asked = set(terms(" ".join(word for word in question.split() if word.lower() not in FILLERS)))
    matched = {span: asked.intersection(terms(body[slice(*span)])) for span in _paragraphs(body)}
    holders = Counter(term for found in matched.values() for term in found)
    chosen: list[Range] = []
    covered: set[str] = set()

    def worth(span: Range) -> float:
        # A word counts for less the more paragraphs have it, and once the first section has shown it.
        return sum((0.25 if term in covered else 1) / holders[term] ** 0.5 for term in sorted(matched[span]))

    for _ in range(2):
        if matched and worth(best := max(matched, key=worth)):
            chosen.append(best)
            covered |= matched.pop(best)
    return sorted(chosen) or [opening(body)]


def _paragraphs(body: str) -> list[Range]:
    """Runs of lines between blank ones, in pieces of a section's size. A heading stays with what it heads."""
    spans = []
    for paragraph in re.finditer(r"(?m)^(?:#{1,6} .*\n\s*\n)?(?:[^\S\n]*+\S.*\n?)+", body):
        start, end = paragraph.start(), paragraph.start() + len(paragraph[0].rstrip("\r\n"))
        while start < end:
            spans.append((start, cut := _piece_end(body, start, end)))
            start = cut + (2 if body.startswith("\r\n", cut) else body.startswith(("\n", " "), cut))
    return spans


def _piece_end(body: str, start: int, end: int) -> int:
    """Where to cut: at a line's end if one is in reach, else between words."""
    if end - start > SECTION_CHARS:
        near, far = start + SECTION_CHARS // 3, start + SECTION_CHARS
        end = next((cut for mark in "\n " if (cut := body.rfind(mark, near, far)) > 0), far)
    return start + max(1, len(body[start:end].rstrip("\r\n")))
