"""Sentences on a function's signature."""

import re

from jevkit.check.assertions import Assertion
from jevkit.check.sentences import phrases
from jevkit.check.sentences.grammar import about, rule
from jevkit.check.sentences.phrases import NotUnderstood, Sentence, items, match

_CUES = "take takes accept accepts has have expects receives parameter parameters argument arguments param params"
_TAKES = "(?:takes?|accepts?|expects?|receives?|has|have)"
_TYPE_WORD = "boolean|bool|string|integer|int|float|number"
_MANNER = "optional|required|keyword|keyword-only|variadic"
_THEN = ",? (?:followed by|and then|then|before) "
_DEFAULT = (
    r"(?:,? (?:(?:that|which) defaults to|defaulting to|whose default(?: value)? is"
    r"|with (?:a |the )?default(?: value)?(?: of)?) (?P<default>.+))?"
)


def _parameter(sentence: Sentence, words: str, is_known: bool = False) -> Assertion:
    """One parameter, as in "an optional `key` argument of type `str`". `is_known`: the clause has the noun already."""
    parts = match(
        rf"(?:(?:an?|the) )?(?:(?P<manner>{_MANNER}) )?(?:(?P<type_word>{_TYPE_WORD}) )?"
        r"(?:(?P<before>parameter|argument|param) (?:named |called )?|(?P<typed>\S+) (?:parameter )?(?:named|called) )?"
        rf"(?P<name>[^\s,]+)(?: (?P<type_after>{_TYPE_WORD}|object|function))?"
        r"(?: (?P<after>parameter|argument|param|flag|keyword argument))?"
        rf"(?:,? of type (?P<type>[^\s,]+))?{_DEFAULT}",
        words,
    )
    if not parts:
        raise NotUnderstood
    own = sentence.word(parts["name"])
    is_bare = bool(match(rf"(?:an? )?{re.escape(parts['name'])}(?: parameter| argument)?", words))
    if own in ("self", "&self", "&mut self") and parts[0] == parts["name"]:
        return Assertion("parameter", name="self", text=own)
    if starred := re.fullmatch(r"(\*|\*\*|\.\.\.)(\w+)", own):
        if not is_bare:
            raise NotUnderstood
        return Assertion("parameter", name=starred[2], manner=starred[1], refutable=False, or_type=own)
    if is_bare and own != parts["name"] and re.fullmatch(r"[&\[].+|\w+[<\[].+", own):
        return Assertion("parameter", refutable=False, or_type=own)
    if parts["typed"] and not (sentence.is_code(parts["typed"]) or parts["typed"].istitle()):
        raise NotUnderstood
    types = [sentence.word(parts[slot]) for slot in ("type_word", "typed", "type", "type_after") if parts[slot]]
    if declared := re.fullmatch(r"(\w+)(?:: ?([^=:][^=]*?))?(?: ?= ?(.+))?", sentence.word(parts["name"])):
        types += [declared[2]] if declared[2] else []
    is_short = not declared or declared[0] == declared[1]
    is_known = is_known or any(parts[slot] for slot in ("before", "typed", "after"))
    if len(types) > 1 or not (is_known or sentence.is_code(parts["name"])):
        raise NotUnderstood
    return Assertion(
        "parameter",
        name=declared[1] if declared and not is_short else sentence.name(parts["name"]),
        annotation="".join(types),
        or_type=own if is_bare and words.startswith(("a ", "an ")) else "",
        expression=sentence.value(parts["default"]) if parts["default"] else (declared and declared[3]) or "",
        manner=(parts["manner"] or "").lower() or ("keyword" if parts["after"] == "keyword argument" else ""),
        # Without the noun, "takes a `Duration`" may name a type; unmarked, "a callback argument" may describe one.
        refutable=is_known and (sentence.is_code(parts["name"]) or bool(re.search(" (?:named|called) ", words))),
    )


@rule(
    _CUES,
    "{who} " + _TAKES + " (?:exactly |only |just )?{count:a single|\\w+} (?:PARAMETER)s?"
    "(?:(?::|,| \\(| named| called) ?{names}\\)?,?)?",
    "{who} " + _TAKES + " {count:\\w+} (?:PARAMETER)s?,? (?:besides|other than|apart from|beyond|excluding) {own}",
    "{who} {none:does not|never} " + _TAKES + " (?:any )?(?:PARAMETER)s",
)
def _count(
    sentence: Sentence, who: str, count: str = "", names: str = "", own: str = "self", none: str = ""
) -> list[Assertion]:
    if sentence.word(own) != "self":
        raise NotUnderstood
    number = 0 if none else phrases.count(count)
    if names and len(items(names)) != number:
        raise NotUnderstood
    named = [_parameter(sentence, words, is_known=True) for words in items(names)] if names else []
    if number == 1 and named and not re.search("exactly|only|just|single", sentence.words):
        # "One parameter named x" need not be the only one.
        return about(sentence.thing(who), Assertion("parameters", total=1, refutable=False), *named)
    return about(sentence.thing(who), Assertion("parameters", total=number), *named, *_as_whole_list(named))


@rule(
    _CUES,
    "{who} " + _TAKES + " (?:exactly )?{count:\\w+} {manner:required|optional|positional} (?:PARAMETER)s?",
    "{who} {manner:require}s (?:exactly )?{count:\\w+} (?:PARAMETER)s?",
)
def _count_of_a_sort(sentence: Sentence, who: str, count: str, manner: str) -> list[Assertion]:
    sort = "required" if manner.lower() == "require" else manner.lower()
    return about(sentence.thing(who), Assertion("parameters", total=phrases.count(count), manner=sort))


@rule(_CUES, "{who} " + _TAKES + r" {count:\w+} {type_word:" + _TYPE_WORD + "}(?:s| (?:PARAMETER)s)[:,] {names},?")
def _typed_count(sentence: Sentence, who: str, count: str, type_word: str, names: str) -> list[Assertion]:
    # There may be parameters of other types too.
    facts = [fact._replace(refutable=False) for fact in _count(sentence, who, count, names)]
    return [fact._replace(annotation=type_word) if fact.type == "parameter" else fact for fact in facts]


def _as_whole_list(facts: list[Assertion]) -> list[Assertion]:
    """A list reads as the whole list in its order, though it need not be."""
    return [Assertion("parameters", names=tuple(fact.name for fact in facts), refutable=False)] * (len(facts) > 1)


@rule(
    "only single sole",
    "{who} (?:takes|accepts) (?:only|a single) {what:MARK(?: PARAMETER)?}",
    "{who} (?:takes|accepts) {what} as its (?:only|sole) PARAMETER",
    "{who}'s (?:only|sole) PARAMETER is {what}",
    "the (?:only|sole) PARAMETER (?:of|to) {who} is {what}",
)
def _sole(sentence: Sentence, who: str, what: str) -> list[Assertion]:
    # "Takes only `bytes`" may be about a type, so the count refutes nothing by itself.
    return about(sentence.thing(who), Assertion("parameters", total=1, refutable=False), _parameter(sentence, what))


@rule("takes accepts", "{who} (?:takes|accepts) (?:the (?:PARAMETER)s )?{listed:MARK}")
def _bracketed(sentence: Sentence, who: str, listed: str) -> list[Assertion]:
    if not (names := re.fullmatch(r"\((\w+(?:, ?\w+)+)\)", sentence.word(listed))):
        raise NotUnderstood
    return about(
        sentence.thing(who), Assertion("parameters", names=tuple(re.split(", ?", names[1])), manner="in order")
    )


@rule(
    "order followed then before",
    "{who} (?:takes|accepts) {names:MARK(?:,? (?:followed by|and then|then|before) MARK)+}",
    "{who} " + _TAKES + " (?:its |the )?(?:PARAMETER)s in (?:the|this) order:? {names}",
    "{who} " + _TAKES + " (?:the (?:PARAMETER)s )?{names},? in that order",
    "the (?:PARAMETER)s (?:of|to) {who} are {names},? in that order",
    "{who}'s (?:PARAMETER)s are {names},? in that order",
    "the (?:PARAMETER) order (?:of|for|in) {who} is {names}",
)
def _order(sentence: Sentence, who: str, names: str) -> list[Assertion]:
    listed = tuple(sentence.name(words) for words in items(re.sub(_THEN, ", ", names)))
    return about(sentence.thing(who), Assertion("parameters", names=listed, manner="in order"))


@rule(
    _CUES,
    "the {position:\\w+} PARAMETER (?:of|to) {who} is (?:named |called )?{what}",
    "{who}'s {position:\\w+} PARAMETER is (?:named |called )?{what}",
    "{who} " + _TAKES + " {what} as (?:its|the) {position:\\w+} PARAMETER",
    "{what} is the {position:\\w+} PARAMETER (?:of|to) {who}",
)
def _position(sentence: Sentence, who: str, position: str, what: str) -> list[Assertion]:
    is_name = not match(r"an? \S+", what)
    parameter = _parameter(sentence, what, is_name)._replace(position=phrases.ordinal(position))
    # "The first parameter is required" names no parameter.
    return about(sentence.thing(who), parameter._replace(manner=parameter.manner or "positional"))


@rule(
    _CUES,
    "{who} " + _TAKES + " {noun:(?:the )?(?:PARAMETER)s}(?: named| called)? {what}",
    "{who} " + _TAKES + " (?:the )?{what} (?:as )?{noun:(?:its )?(?:PARAMETER)s}",
    "{who} " + _TAKES + " {what} as {noun:an? PARAMETER}",
    "{what} is {noun:an? PARAMETER} (?:of|to) {who}",
    "the {noun:(?:PARAMETER)s} (?:of|to) {who} (?:are|include) {what}",
    "{who}'s {noun:(?:PARAMETER)s} (?:are|include) {what}",
    "{who} (?:{negated:does not|never} )?(?:takes?|accepts?|expects?) {what}",
    "{who} (?:{negated:does not} )?(?:has|have) {what:.*PARAMETER.*}",
    "{who} " + _TAKES + " {negated:no} {what:.*PARAMETER.*}",
    "there is {negated:no} {what:.*PARAMETER.*} (?:on|in|for|to) {who}",
)
def _takes(sentence: Sentence, who: str, what: str, noun: str = "", negated: str = "") -> list[Assertion]:
    members = [what] if " default" in what and " and " not in what else items(what)
    if shared := match(r"(.+ and .+?),? (?:both|each|all) (?:defaulting to|of which defaults? to) (\S+)", what):
        members = [f"{words} defaulting to {shared[2]}" for words in items(shared[1])]
    facts = [_parameter(sentence, words, bool(noun)) for words in members]
    is_selection = all(match(r".*(?:flag|parameter|argument).*", words) for words in members) or all(
        fact.manner.startswith("*") for fact in facts
    )
    if "include" not in sentence.words and not is_selection:
        facts += _as_whole_list(facts)
    return about(sentence.thing(who), *facts, negated=negated)


@rule(
    "optional required keyword variadic",
    "(?:the )?{what}(?: PARAMETER)? (?:of|to|in) {who} is {manner:" + _MANNER + "}",
    "{who}'s {what} PARAMETER is {manner:" + _MANNER + "}",
    "{what} is an? {manner:" + _MANNER + "} PARAMETER (?:of|to) {who}",
)
def _optional(sentence: Sentence, who: str, what: str, manner: str) -> list[Assertion]:
    parameter = Assertion("parameter", name=sentence.name(what), manner=manner.lower(), refutable=False)
    return about(sentence.thing(who), parameter)


_TYPED = "(?:is of type|has (?:the )?type|is (?:typed|annotated|declared) as(?: an?)?) {annotation:\\S+}"


@rule(
    "type typed annotated declared",
    "the {what} PARAMETER (?:of|to|in) {who} " + _TYPED,
    "{who}'s {what} PARAMETER " + _TYPED,
)
def _typed(sentence: Sentence, who: str, what: str, annotation: str) -> list[Assertion]:
    parameter = Assertion("parameter", name=sentence.name(what), annotation=sentence.word(annotation), refutable=False)
    return about(sentence.thing(who), parameter)


@rule("default", "(?:the )?{what}(?: PARAMETER)? (?:of|to|in) {who} has no default(?: value)?")
def _no_default(sentence: Sentence, who: str, what: str) -> list[Assertion]:
    return about(sentence.thing(who), Assertion("parameter", name=sentence.name(what), manner="no default"))


@rule(
    "returns return",
    "{who} (?:returns an?|has (?:the|a) return type(?: of)?) {annotation:\\S+}",
    "{who} (?:is (?:declared|annotated|typed) (?:to return|as returning)(?: an?)?|returns a value of type) "
    "{annotation:\\S+}",
    "the return type of {who} is {annotation:\\S+}",
    "{who}'s return type is {annotation:\\S+}",
)
def _returns(sentence: Sentence, who: str, annotation: str) -> list[Assertion]:
    return about(sentence.thing(who), Assertion("returns", annotation=sentence.word(annotation)))
