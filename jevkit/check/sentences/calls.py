"""Sentences on what a function calls."""

import re
from itertools import pairwise

from jevkit.check.assertions import Assertion
from jevkit.check.sentences.grammar import about, rule, unprovable
from jevkit.check.sentences.phrases import MARK, NotUnderstood, Sentence, items, match, without_body
from jevkit.check.sentences.synonyms import CITED_LINES

_CUES = "caller callers call calls calling called invoke invokes invoking invoked delegate delegates"
_CALLS = "(?:(?:calls?|invokes?)(?: into)?|delegates? to|(?:makes?|contains?|includes?|has|have) (?:a |any )?calls? to)"
_CALLED = "(?:called|invoked)"
_IN = "(?:in|inside|within)"


def _call(sentence: Sentence, words: str, directly: str = "") -> list[Assertion]:
    manner = "directly" if directly else ""
    if written := re.fullmatch(r"([\w$.:>-]+)\((?!\.\.\.\)|\)).+\)", sentence.word(words)):
        return [
            Assertion("calls", callee=written[1]),
            Assertion("contains", text=written[0], manner="statement", refutable=False),
        ]
    if member := match(r"(?:the )?(\S+)(?: method)? on (\S+)|the (\S+) method of (\S+)", words):
        name, receiver = member[1] or member[3], member[2] or member[4]
        if not sentence.is_code(receiver):
            raise NotUnderstood
        # "On `x`" may also mean that x is the argument.
        return [Assertion("calls", callee=f"{sentence.name(receiver)}.{sentence.name(name)}", refutable=False)]
    noun = "(?:function|method|helper|macro|built-?in)"
    if not (name := match(rf"(?:the (?:{noun} )?)?(\S+)(?: {noun})?", words)):
        raise NotUnderstood
    if words.lower() == f"the {name[1].lower()}" and not sentence.is_code(name[1]):
        raise NotUnderstood
    # One can delegate to an object or call into a module, and what goes on under the hood may be further down.
    is_function = sentence.is_code(name[1]) and not re.search("(?i)delegat| into |hood|ends up", sentence.words)
    return [Assertion("calls", callee=sentence.name(name[1]), manner=manner, refutable=is_function)]


def _caller(sentence: Sentence, words: str) -> Assertion:
    return Assertion("calls") if match(CITED_LINES, words) else sentence.thing(without_body(words))


@rule(
    "not never no neither nothing nowhere",
    "{who} (?:NOT) (?:{directly:directly} )?" + _CALLS + " {callees}(?: {itself:directly}| at all| anywhere)?",
    "{who} (?:makes|contains|has) no calls? to {callees}",
    "{who} (?:calls|invokes) neither {callees:.+ nor .+}",
    "{callees} (?:is|are) (?:not|never) "
    + _CALLED
    + "(?: {directly:directly}| anywhere)? (?:by|from|"
    + _IN
    + ") {who}",
    "there (?:is|are) no calls? to {callees} " + _IN + " {who}",
    "no calls? to {callees} (?:appears?|occurs?) " + _IN + " {who}",
    "nothing " + _IN + " {who} (?:calls|invokes) {callees}",
    "nowhere " + _IN + " {who} is {callees} " + _CALLED,
)
def _never_calls(sentence: Sentence, who: str, callees: str, directly: str = "", itself: str = "") -> list[Assertion]:
    caller = _caller(sentence, who)
    return [
        assertion
        for callee in items(callees.replace(" nor ", " or "), "or")
        for assertion in about(caller, *_call(sentence, callee, directly or itself), negated="not")
    ]


@rule(
    _CUES,
    "{who} "
    "(?:{directly:directly} |also |does |internally |(?:works by|is implemented by|ends up) (?=calling))?"
    "(?:calling|" + _CALLS + ") {callees}(?: {itself:directly}| internally| under the hood)?"
    "(?:,? (?:(?:but|and) (?:not|never)|(?<=, )not|rather than|instead of|without calling) {others})?",
    "{callees} (?:is|are|gets) " + _CALLED + "(?: {directly:directly})? (?:by|from|in|inside|within) {who}",
    "there is a call to {callees} " + _IN + " {who}",
    "a call to {callees} (?:appears|occurs|is made) " + _IN + " {who}",
    "{callees} is (?:among|one of) the (?:functions|methods) (?:called|invoked) (?:by|from|in) {who}",
    "{callees} is (?:among|one of) the (?:functions|methods) (?:that )?{who} (?:calls|invokes)",
    "{who} is (?:a caller|one of the callers) of {callees}",
)
def _calls(
    sentence: Sentence, who: str, callees: str, directly: str = "", itself: str = "", others: str = ""
) -> list[Assertion]:
    facts = [fact for callee in items(callees) for fact in _call(sentence, callee, directly or itself)]
    assertions = [fact for caller in items(who) for fact in about(_caller(sentence, caller), *facts)]
    return assertions + (_never_calls(sentence, who, others) if others else [])


@rule(
    _CUES,
    "{who} (?:first )?"
    + _CALLS
    + " {earlier}(?: first)?,? (?:and then|then|followed by|before)(?: calls| calling)? {later}",
    "{who} " + _CALLS + " {later} after(?: calling)? {earlier}",
    "after calling {earlier}, {who} " + _CALLS + " {later}",
    "before calling {later}, {who} " + _CALLS + " {earlier}",
    "{earlier} is " + _CALLED + " before {later} " + _IN + " {who}",
    "{later} is " + _CALLED + " after {earlier} " + _IN + " {who}",
)
def _calls_in_order(sentence: Sentence, who: str, earlier: str, later: str) -> list[Assertion]:
    if not (sentence.is_code(earlier) and sentence.is_code(later)):
        raise NotUnderstood
    (first, *_), (second, *_) = calls = _call(sentence, earlier), _call(sentence, later)
    order = Assertion("calls_in_order", names=(first.callee, second.callee))
    # With a bare "before" or "after", the other name may be something that this function does not call itself.
    if not re.search(r"then|followed by|calling", sentence.words):
        return about(sentence.thing(who), *(call._replace(refutable=False) for call in calls[0] + calls[1]), order)
    return about(sentence.thing(who), *calls[0], *calls[1], order)


@rule(
    _CUES,
    "{who} (?:first )?" + _CALLS + " {callees:MARK(?:,? (?:and then|then|and finally)(?: calls)? MARK)+}",
    "{who} " + _CALLS + " {callees:MARK(?:(?:,? and|,) MARK)+},? in (?:that|this) order",
)
def _calls_in_turn(sentence: Sentence, who: str, callees: str) -> list[Assertion]:
    calls = [_call(sentence, callee) for callee in re.findall(MARK, callees)]
    order = [Assertion("calls_in_order", names=(one[0].callee, later[0].callee)) for one, later in pairwise(calls)]
    return about(sentence.thing(who), *(fact for call in calls for fact in call), *order)


@rule(
    _CUES,
    "{who} (?:always|simply|just|only) " + _CALLS + " {callee}",
    "{who} (?:calls only|(?:starts|begins|ends|finishes) by calling|returns the result of calling) {callee}",
    "{who} " + _CALLS + " {callee} (?:(?:exactly |only )?(?:once|twice)|in a loop)",
)
def _calls_somehow(sentence: Sentence, who: str, callee: str) -> list[Assertion]:
    return about(sentence.thing(who), *_call(sentence, callee), unprovable("when and how a call is made"))


@rule(
    _CUES + " passes hands forwards",
    "{who} " + _CALLS + " {callee} (?:with|passing) {argument:MARK}(?: as an argument)?",
    "{who} (?:passes|hands|forwards) {argument:MARK|(?:the|its) \\w+(?: \\w+)?} to {callee}",
)
def _passes(sentence: Sentence, who: str, callee: str, argument: str) -> list[Assertion]:
    call, *written = _call(sentence, callee)
    if written:
        raise NotUnderstood
    if " " in argument:
        return about(sentence.thing(who), call, unprovable(f"what {argument} stands for"))
    return about(sentence.thing(who), call._replace(text=sentence.value(argument)))


@rule(_CUES, "{who} " + _CALLS + r" {callee} \(?(?:(?:at|on) )?line {line:\d\d?\d?\d?\d?\d?}\)?")
def _calls_at(sentence: Sentence, who: str, callee: str, line: str) -> list[Assertion]:
    call, *written = _call(sentence, callee)
    return about(sentence.thing(who), call._replace(line=int(line) or -1), *written)


@rule("neither", "neither {one} nor {other} (?:calls|invokes) {callees}")
def _neither_calls(sentence: Sentence, one: str, other: str, callees: str) -> list[Assertion]:
    return _never_calls(sentence, one, callees) + _never_calls(sentence, other, callees)


@rule("uses relies used", "{who} (?:uses|relies on) {callees}", "{callees} is used (?:by|in|inside) {who}")
def _uses(sentence: Sentence, who: str, callees: str) -> list[Assertion]:
    """A call is one way to use something, so only a call proves anything."""
    return [assertion._replace(refutable=False) for assertion in _calls(sentence, who, callees)]


@rule(
    "instantiates constructs creates",
    "{who} (?:instantiates|constructs)(?: an?)?(?: new)? {made:MARK}",
    "{who} creates a new {made:MARK}",
)
def _instantiates(sentence: Sentence, who: str, made: str) -> list[Assertion]:
    if not (name := sentence.name(made)).rpartition(".")[2][:1].isupper():
        raise NotUnderstood
    return about(sentence.thing(who), Assertion("calls", callee=name, refutable=False))


@rule("itself recursive", "{who} (?:recursively calls itself|calls itself(?: recursively)?|is recursive)")
def _recurses(sentence: Sentence, who: str) -> list[Assertion]:
    thing = sentence.thing(who)
    return about(thing, Assertion("calls", callee=thing.subject, refutable=False))


_HERE = "(?: {here:here|in (?:" + CITED_LINES + ")})?"


@rule(
    "only sole alone other but except",
    "(?:only|(?:nothing|no (?:function|method)) (?:but|except|other than)) {who} (?:calls|invokes) {callee}" + _HERE,
    "{who} alone (?:calls|invokes) {callee}" + _HERE,
    "{who} is the (?:only|sole) caller of {callee}" + _HERE,
    "{who} is the (?:only|sole) (?:function|method|place|one)" + _HERE + " that (?:calls|invokes) {callee}",
    "{callee} is (?:only " + _CALLED + "|" + _CALLED + " only) (?:by|from|in) {who}" + _HERE,
    "the (?:only|sole) caller of {callee}" + _HERE + " is {who}",
)
def _only_caller(sentence: Sentence, who: str, callee: str, here: str = "") -> list[Assertion]:
    call, *written = _call(sentence, callee)
    if written or (thing := sentence.thing(who)).path:
        raise NotUnderstood
    return about(thing, call, Assertion("only_caller", callee=call.callee, manner="cited" if here else ""))
