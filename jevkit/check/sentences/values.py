"""Sentences on a constant's value, and on defaults."""

from jevkit.check.assertions import Assertion
from jevkit.check.sentences.grammar import about, rule
from jevkit.check.sentences.phrases import NotUnderstood, Sentence, items, match


@rule(
    "default defaults",
    "{owner}'s {what} (?:defaults to|has a default(?: value)? of) {value}",
    "{owner}'s default {what} is {value}",
    "{owner} (?:has|uses) a default {what} of {value}",
    "{what} (?:of|in|to|for) {owner} defaults to {value}",
    "{what} (?:defaults to {value}|does not default to {other})(?: (?:in|for) {owner})?",
    "{what} defaults to {value}, not {other}",
    "{what} has a default(?: value)? of {value}(?: (?:in|for) {owner})?",
    "{what} (?:of|in) {owner} has a default(?: value)? of {value}",
    "the default(?: value)? (?:of|for) {what}(?: (?:of|in) {owner})? is {value}",
    "the default(?: value)?(?: of| for)? {what} is {value} in {owner}",
    "the default {what}(?: (?:of|in|for) {owner})? is {value}",
    "the default(?: value)? (?:of|for) {owner}'s {what} is {value}",
    "{owner} defaults {what} to {value}",
    "{what} is {value} by default(?: in {owner})?",
    "by default,? {what} is {value}",
)
def _default(sentence: Sentence, what: str, value: str = "", other: str = "", owner: str = "") -> list[Assertion]:
    noun = "(?:parameter|argument|param|option|flag|setting)"
    if not (name := match(rf"(?:the )?(?:{noun} )?(\S+)(?: {noun})?", what)):
        raise NotUnderstood
    facts = [
        Assertion("default", name=sentence.name(name[1]), expression=sentence.value(words), expect=expect)
        for words, expect in ((value, "present"), (other, "absent"))
        if words
    ]
    if not owner:
        return facts
    if (container := sentence.container(owner)).line:
        raise NotUnderstood
    return about(container, *facts)


@rule(
    "is equals equal value set sets = evaluates holds defines",
    "{who} (?:is|has been) (?:{negated:not} )?"
    "(?:(?:set|equal|initiali[sz]ed|hard-?coded) to |(?:defined|declared|initiali[sz]ed) (?:as|to be) |fixed at "
    "|exactly |(?:assigned|given) the value |assigned )?"
    "{value}(?: {place:(?:in|at|on) .+})?",
    "{who} (?:equals|==?|has (?:the|a) value(?: of)?|holds(?: the value)?|evaluates to) "
    "{value}(?: {place:(?:in|at|on) .+})?",
    "{who} {negated:does not} equal {value}",
    "the value of {who} is (?:{negated:not} )?{value}",
    "{who}'s value is {value}",
    "{who} is (?:set to )?{value}, not {other}",
    "{who} is a {kind:constant} (?:equal to|set to|with (?:the|a) value(?: of)?) {value}",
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


@rule("respectively", "{who} are (?:set to )?{values},? respectively")
def _values(sentence: Sentence, who: str, values: str) -> list[Assertion]:
    if len(names := items(who)) != len(given := items(values)):
        raise NotUnderstood
    return [fact for name, value in zip(names, given, strict=True) for fact in _value(sentence, name, value)]


@rule("both", "{who:.+ and .+} are both (?:set to )?{value}")
def _same_value(sentence: Sentence, who: str, value: str) -> list[Assertion]:
    return [fact for name in items(who) for fact in _value(sentence, name, value)]
