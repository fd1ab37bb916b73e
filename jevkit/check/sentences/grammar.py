"""The table of clause patterns, and how clauses join into a sentence."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from jevkit.check.assertions import UNPROVABLE, Assertion
from jevkit.check.sentences.phrases import KIND, MARK, NotUnderstood, Sentence

type Reader = Callable[..., list[Assertion]]

# Matching is polynomial in a sentence's length, and no sentence that we understand is this long.
MOST_CHARACTERS = 4000
MOST_WORDS = 45

# `{slot}` takes any words and passes them to the reader by that name; `{slot:pattern}` takes only those.
_SLOT = re.compile(r"\{(\w+)(?::([^{}]+))?\}")
_SHORTHANDS = {"MARK": MARK, "KIND": KIND, "NOT": "does not|do not|never", "PARAMETER": "(?:parameter|argument|param)"}


class _Rule(NamedTuple):
    # The patterns are compiled and tried only for a clause that has one of these words, to keep start-up short.
    cues: frozenset[str]
    templates: tuple[str, ...]
    read: Reader


_RULES: list[_Rule] = []


def rule(cues: str, *templates: str) -> Callable[[Reader], Reader]:
    """Register a function that turns a clause's slots into assertions that must all hold."""

    def register(read: Reader) -> Reader:
        _RULES.append(_Rule(frozenset(cues.split()), templates, read))
        return read

    return register


@cache
def _compile(template: str) -> re.Pattern[str]:
    for shorthand, pattern in _SHORTHANDS.items():
        template = template.replace(shorthand, pattern)
    return re.compile(_SLOT.sub(lambda slot: f"(?P<{slot[1]}>{slot[2] or '.+?'})", template), re.IGNORECASE)


def read_sentence(text: str) -> list[Assertion]:
    if len(text) > MOST_CHARACTERS:
        raise NotUnderstood
    sentence = Sentence(text)
    if sentence.words.count(" ") >= MOST_WORDS:
        raise NotUnderstood
    with suppress(NotUnderstood):
        return _clauses(sentence, sentence.words, "", most=3)
    framed = re.fullmatch(r"(?i)(?:over )?((?:in|inside|at|on) [^,]+?)(?:, | (?=there |you ))(.+)", sentence.words)
    if not framed:
        raise NotUnderstood
    with suppress(NotUnderstood):
        return _within(sentence.placed(Assertion("contains"), framed[1]), _clauses(sentence, framed[2], "", most=3))
    return _clauses(sentence, f"{framed[2]} {framed[1]}", "", most=1)


def _within(frame: Assertion, assertions: list[Assertion]) -> list[Assertion]:
    """A sentence that opens with a file is narrowed to it in every clause."""
    if frame.subject or any(each.path or each.type == "only_caller" for each in assertions):
        raise NotUnderstood
    narrowed = [each._replace(path=frame.path) for each in assertions]
    if not frame.line:
        return narrowed
    # The lines say where the function is whose signature is described.
    if not all(each.subject and each.type in ("parameter", "parameters", "returns") for each in assertions):
        raise NotUnderstood
    return about(frame._replace(type="defined", subject=assertions[0].subject)) + narrowed


def _clauses(sentence: Sentence, words: str, subject: str, most: int) -> list[Assertion]:
    """One clause, or several joined by "and" or "but". A later one may share the `subject` of the one before."""
    joints = list(re.finditer(r",? (?:and|but) |; ", words)) if most > 1 else []
    for joint in [None, *joints[:4]]:
        first = words[: joint.start()] if joint else words
        shared = [f"{subject} {first}"] if subject else []
        for reading in [first, *shared]:
            try:
                assertions, next_subject = _clause(sentence, reading)
                return assertions + (_clauses(sentence, words[joint.end() :], next_subject, most - 1) if joint else [])
            except NotUnderstood:
                continue
    raise NotUnderstood


def _clause(sentence: Sentence, words: str) -> tuple[list[Assertion], str]:
    """The assertions, and the words of the grammatical subject, which templates call `who`."""
    vocabulary = set(re.findall(r"[a-z]+|=", words.lower()))
    for cues, templates, read in _RULES:
        for template in templates if cues & vocabulary else ():
            if found := _compile(template).fullmatch(words):
                slots = {name: text for name, text in found.groupdict().items() if text is not None}
                try:
                    return read(sentence, **slots), slots["who"] if template.startswith("{who} ") else ""
                except NotUnderstood:
                    continue
    raise NotUnderstood


def about(thing: Assertion, *facts: Assertion, negated: str = "") -> list[Assertion]:
    """Attach facts to the definition that a phrase names. A line in that phrase is a claim too."""
    place = {"subject": thing.subject, "path": thing.path, "kind": thing.kind}
    attached = [fact if fact.type == UNPROVABLE else fact._replace(**place) for fact in facts]  # type: ignore[arg-type]
    located = [thing._replace(refutable=False, manner="around")] if thing.line else []
    return located + denied(attached, negated)


def denied(assertions: list[Assertion], negated: str) -> list[Assertion]:
    """Negate one assertion. "Not A and B" has two readings, so it has none."""
    if not negated:
        return assertions
    if len(assertions) != 1:
        raise NotUnderstood
    return [assertions[0].negated()]


def unprovable(what: str) -> Assertion:
    return Assertion(UNPROVABLE, text=what)
