"""The entry point, which loads every rule."""

from jevkit.check.assertions import Assertion
from jevkit.check.sentences import calls, definitions, parameters, quotations, values  # noqa: F401
from jevkit.check.sentences.grammar import read_sentence
from jevkit.check.sentences.phrases import NotUnderstood


def understand(text: str) -> list[Assertion]:
    """The assertions that together say all that the sentence says; none unless it is understood in whole."""
    try:
        return read_sentence(text)
    except NotUnderstood:
        return []
