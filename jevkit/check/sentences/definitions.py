"""Sentences on where something is defined, and what it is."""

from jevkit.check.assertions import Assertion
from jevkit.check.sentences.grammar import about, denied, rule
from jevkit.check.sentences.phrases import NotUnderstood, Sentence, items, match, without_body

_PLACE = "{place:(?:in|inside|within|at|on) .+|here}"
_DEFINED = "{verb:defined|declared|implemented}"


def _located(sentence: Sentence, thing: Assertion, place: str, verb: str) -> Assertion:
    found = sentence.placed(thing, place)
    if verb.lower().startswith("declar"):
        return found._replace(manner="declared")
    if verb.lower().startswith("implement"):
        # What is implemented may be a feature that no definition is named after.
        return found._replace(is_name=False)
    if found.line and match("|lives?|resides?", verb):
        return found._replace(manner="around")
    return found


@rule(
    "defined declared implemented located found find lives live starts begins spans occupies"
    " resides sits is are definition declaration",
    "{who} (?:is|are) (?:{negated:not} |both |all )?" + _DEFINED + "(?: as an? {kind:KIND})? " + _PLACE,
    "{who} (?:is|are|can be) (?:located |found )?" + _PLACE,
    "{who} (?:{verb:lives?|resides?}|sits?) " + _PLACE,
    "{who} {verb:starts|begins} {place:(?:at|on) .+}",
    "{who}'s {verb:definition|declaration} (?:is|starts|begins) " + _PLACE,
    "{who} (?:spans|occupies) {place:lines .+}",
    "you (?:can|will) find {who} " + _PLACE,
    "the {verb:definition|declaration|implementation} of {who} (?:is|starts|begins|appears|lives|can be found) "
    + _PLACE,
    "there is {negated:no} {who:(?:KIND) (?:named |called )?\\S+|\\S+ (?:KIND)} (?:{verb:defined} )?" + _PLACE,
    "{negated:no} {who:(?:KIND) (?:named |called )?\\S+} is " + _DEFINED + " " + _PLACE,
    "there is {who:an? (?:(?:KIND) (?:named |called )?\\S+|\\S+ (?:KIND))}(?: " + _DEFINED + ")? " + _PLACE,
    "{who} is an? {kind:KIND}(?: " + _DEFINED + ")? {place:(?:in|inside|of|at|on) .+}",
)
def _defined(
    sentence: Sentence, who: str, place: str, verb: str = "", kind: str = "", negated: str = ""
) -> list[Assertion]:
    things = [sentence.thing(without_body(words)) for words in items(who)]
    if kind:
        things = [thing._replace(kind=sentence.kind(kind)) for thing in things]
    found = [_located(sentence, thing, place, verb) for thing in things]
    # "`x` is in `f`" may mean that f mentions it.
    return denied(
        [thing if verb or kind or negated or thing.line else thing._replace(refutable=False) for thing in found],
        negated,
    )


@rule(
    "not rather",
    "{who} is " + _DEFINED + " {place:(?:in|at|on) .+?},? (?:not|and not|rather than)(?: in)? {other:\\S+}",
)
def _defined_not_there(sentence: Sentence, who: str, verb: str, place: str, other: str) -> list[Assertion]:
    there = _defined(sentence, who, f"in {other}", verb, negated="not")
    if not there[0].path:
        raise NotUnderstood
    return _defined(sentence, who, place, verb) + there


@rule("belongs member nested", "{who} (?:belongs to|is a member of|is nested (?:in|inside|within)) {owner}")
def _member(sentence: Sentence, who: str, owner: str) -> list[Assertion]:
    return [sentence.placed(sentence.thing(who), f"in {owner}")._replace(refutable=False)]


@rule(
    "where definition declaration",
    "{file} is where {who} is " + _DEFINED,
    "{file} (?:contains|holds|has) the {verb:definition|declaration} of {who}",
)
def _defined_there(sentence: Sentence, file: str, who: str, verb: str) -> list[Assertion]:
    return _defined(sentence, who, f"in {file}", verb)


@rule("top", "{who} is (?:defined|declared) at (?:the )?top level(?: (?:of|in) {file})?")
def _top_level(sentence: Sentence, who: str, file: str = "") -> list[Assertion]:
    thing = sentence.placed(sentence.thing(who), f"in {file}") if file else sentence.thing(who)
    if thing.kind not in ("", "function"):
        raise NotUnderstood
    return [thing._replace(kind="top-level function", refutable=False)]


@rule("is", "{who} is an? {kind:KIND}")
def _is_kind(sentence: Sentence, who: str, kind: str) -> list[Assertion]:
    thing = sentence.thing(who)
    return [thing._replace(kind=sentence.kind(kind))]


@rule(
    "defines define declares declare implements has have contains contain",
    "{who} (?:{negated:NOT} )?{verb:defines?|declares?} {things}",
    "{who} (?:{negated:NOT} )?(?:has|have|contains?) {things:(?:an?|the) (?:(?:KIND) .+|\\S+ (?:KIND))}",
    "{who} (?:{negated:NOT} )?implements? {things:(?:an?|the) (?:(?:method|function) .+|\\S+ (?:method|function))}",
    "{who} (?:defines|declares|has|contains) {negated:no} {things:(?:KIND) .+|\\S+ (?:KIND)}",
)
def _defines(sentence: Sentence, who: str, things: str, verb: str = "", negated: str = "") -> list[Assertion]:
    found = []
    for words in items(things):
        thing = sentence.thing(words)
        # A class has what it inherits, and a file has what it imports.
        sure = bool(verb) and (bool(thing.kind) or thing.is_name)
        found.append(sentence.placed(thing, f"in {who}")._replace(refutable=sure))
    return denied(found, negated)


@rule(
    "is",
    "the {kind:KIND} (?:(?:defined|declared|that starts|starting) )?{place:(?:at|on) .+} is (?:named |called )?{who}",
)
def _named(sentence: Sentence, kind: str, place: str, who: str) -> list[Assertion]:
    found = sentence.placed(Assertion("defined", sentence.name(who), kind=sentence.kind(kind)), place)
    if not found.line:
        raise NotUnderstood
    return [found._replace(manner="around")]


@rule(
    "extends inherits subclasses subclass derives derived base superclass parent implements",
    "{who} (?:extends|subclasses|(?:inherits|derives|is derived) from|is a subclass of) {bases}",
    "the (?:base class|superclass|parent class) of {who} is {bases}",
    "{who}'s (?:base class|superclass|parent class) is {bases}",
    "{who} {manner:implements} {bases}",
)
def _extends(sentence: Sentence, who: str, bases: str, manner: str = "") -> list[Assertion]:
    parents = [sentence.thing(base) for base in items(bases)]
    if any(parent.path or parent.kind not in ("", "interface" if manner else "class") for parent in parents):
        raise NotUnderstood
    facts = (Assertion("extends", name=parent.subject, manner=manner.lower()) for parent in parents)
    return about(sentence.thing(who), *facts)
