"""Sentences on where something is defined, and what it is."""

from jevkit.check.assertions import Assertion
from jevkit.check.sentences.grammar import about, denied, rule
from jevkit.check.sentences.phrases import NotUnderstood, Sentence, items

_PLACE = "{place:(?:in|inside|within|at|on) .+|here}"
_DEFINED = "{verb:defined|declared|implemented}"


def _located(sentence: Sentence, thing: Assertion, place: str, verb: str) -> Assertion:
    found = sentence.placed(thing, place)
    if verb.lower().startswith("declar"):
        return found._replace(manner="declared")
    if verb.lower() == "implemented":
        # What is implemented may be a feature that no definition is named after.
        return found._replace(is_name=False)
    if not verb and found.line:
        return found._replace(manner="around")
    return found


@rule(
    "defined declared implemented located found find lives live starts begins spans occupies"
    " resides sits is are definition declaration",
    "{who} (?:is|are) (?:{negated:not} |both |all )?" + _DEFINED + "(?: as an? {kind:KIND})? " + _PLACE,
    "{who} (?:is|are|can be) (?:located |found )?" + _PLACE,
    "{who} (?:lives?|resides?|sits?) " + _PLACE,
    "{who} {verb:starts|begins} {place:(?:at|on) .+}",
    "{who}'s {verb:definition|declaration} (?:is|starts|begins) " + _PLACE,
    "{who} (?:spans|occupies) {place:lines .+}",
    "you (?:can|will) find {who} " + _PLACE,
    "the {verb:definition|declaration} of {who} (?:is|starts|begins|appears|lives|can be found) " + _PLACE,
    "there is {who:an? (?:(?:KIND) (?:named |called )?\\S+|\\S+ (?:KIND))}(?: " + _DEFINED + ")? " + _PLACE,
    "{who} is an? {kind:KIND}(?: " + _DEFINED + ")? {place:(?:in|inside|of|at|on) .+}",
)
def _defined(
    sentence: Sentence, who: str, place: str, verb: str = "", kind: str = "", negated: str = ""
) -> list[Assertion]:
    things = [sentence.thing(words) for words in items(who)]
    if kind:
        things = [thing._replace(kind=sentence.kind(kind)) for thing in things]
    found = [_located(sentence, thing, place, verb) for thing in things]
    # "`x` is in `f`" may mean that f mentions it.
    return denied(
        [thing if verb or kind or thing.line else thing._replace(refutable=False) for thing in found], negated
    )


@rule("where", "{file} is where {who} is " + _DEFINED)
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
    "{who} (?:{negated:NOT} )?(?:has|have|contains?|implements?) {things:(?:an?|the) (?:(?:KIND) .+|\\S+ (?:KIND))}",
    "{who} (?:defines|declares|has|contains) {negated:no} {things:(?:KIND) .+|\\S+ (?:KIND)}",
)
def _defines(sentence: Sentence, who: str, things: str, verb: str = "", negated: str = "") -> list[Assertion]:
    found = []
    for words in items(things):
        thing = sentence.thing(words)
        # A class has what it inherits, and a file has what it imports.
        sure = bool(verb) and (bool(thing.kind) or sentence.is_code(words))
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
    "extends inherits subclasses subclass derives derived",
    "{who} (?:extends|subclasses|(?:inherits|derives|is derived) from|is a subclass of) {base}",
)
def _extends(sentence: Sentence, who: str, base: str) -> list[Assertion]:
    if (parent := sentence.thing(base)).path or parent.kind not in ("", "class"):
        raise NotUnderstood
    return about(sentence.thing(who), Assertion("extends", name=parent.subject))
