"""Sentences on a constant's value, and on defaults."""

from jevkit.check.assertions import Assertion
from jevkit.check.sentences.grammar import about, rule
from jevkit.check.sentences.phrases import NotUnderstood, Sentence, match


@rule(
    "default defaults",
    "in {owner}, {what} defaults to {value}",
    "{owner}'s {what} defaults to {value}",
    "{what} (?:of|in|to|for) {owner} defaults to {value}",
    "{what} defaults to {value}(?: (?:in|for) {owner})?",
    "{what}(?: (?:of|in) {owner})? has a default(?: value)? of {value}",
    "the default(?: value)? (?:of|for) {what}(?: (?:of|in) {owner})? is {value}",
    "the default {what}(?: (?:of|in|for) {owner})? is {value}",
    "the default(?: value)? (?:of|for) {owner}'s {what} is {value}",
    "{owner} defaults {what} to {value}",
    "{what} is {value} by default",
    "by default,? {what} is {value}",
)
def _default(sentence: Sentence, what: str, value: str, owner: str = "") -> list[Assertion]:
    noun = "(?:parameter|argument|param|option|flag|setting)"
    if not (name := match(rf"(?:the )?(?:{noun} )?(\S+)(?: {noun})?", what)):
        raise NotUnderstood
    fact = Assertion("default", name=sentence.name(name[1]), expression=sentence.value(value))
    if not owner:
        return [fact]
    if (container := sentence.container(owner)).line:
        raise NotUnderstood
    return about(container, fact)


@rule(
    "is equals equal value set sets = evaluates holds defines",
    "{who} (?:is|has been) (?:{negated:not} )?"
    "(?:(?:set|equal|initiali[sz]ed|hard-?coded) to |defined as |assigned (?:the value )?)?"
    "{value}(?: {place:(?:in|at|on) .+})?",
    "{who} (?:equals|==?|has (?:the|a) value(?: of)?|holds(?: the value)?|evaluates to) "
    "{value}(?: {place:(?:in|at|on) .+})?",
    "{who} {negated:does not} equal {value}",
    "the value of {who} is (?:{negated:not} )?{value}",
    "{who}'s value is {value}",
    "{who} is (?:set to )?{value}, not {other}",
    "{who} is a {kind:constant} (?:equal to|set to|with (?:the|a) value(?: of)?) {value}",
    "{place:in .+}, {who} is (?:set to )?{value}",
    "{file} (?:sets|defines) {who} (?:to|as) {value}",
)
def _value(
    sentence: Sentence,
    who: str,
    value: str,
    negated: str = "",
    place: str = "",
    file: str = "",
    kind: str = "",
    other: str = "",
) -> list[Assertion]:
    thing = sentence.thing(who)
    if place or file:
        thing = sentence.placed(thing, place or f"in {file}")
    if thing.kind not in ("", "constant", "variable", "macro"):
        raise NotUnderstood
    thing = thing._replace(kind=kind.lower() or thing.kind)
    assertions = about(thing, Assertion("value", expression=sentence.value(value)), negated=negated)
    return assertions + (
        about(thing, Assertion("value", expression=sentence.value(other)), negated="not") if other else []
    )
