"""Sentences that quote the code."""

import re

from jevkit.check.assertions import Assertion
from jevkit.check.sentences.grammar import about, denied, rule
from jevkit.check.sentences.phrases import CITED_LINES, NotUnderstood, Sentence, items, match

# Where a quotation must be, by the noun that introduces it: code is outside comments, a statement outside strings too.
_MANNERS = {
    **dict.fromkeys("line statement expression code call check condition assignment".split(), "statement"),
    **dict.fromkeys("text string phrase word words substring snippet message".split(), "text"),
    "comment": "comment",
    "literal": "code",
    "string literal": "code",
    "error message": "code",
}
_NOUN = "|".join(_MANNERS)


def _quoted(sentence: Sentence, container: Assertion, words: str) -> Assertion:
    parts = match(rf"(?:(?:the|an?) (?:(?:exact|literal|following) )?({_NOUN}):? )?(.)", words)
    if not parts:
        raise NotUnderstood
    manner = _MANNERS[parts[1].lower()] if parts[1] else "code" if container.subject else "text"
    text = sentence.quotation(parts[2])
    # "`Session` contains `close`" may be about what it inherits.
    is_name = not parts[1] and container.subject and re.fullmatch(r"[\w$]+", text)
    return container._replace(text=text, manner=manner, refutable=not is_name)


@rule(
    "contain contains include includes has have appear appears occur occurs is found show shows mention mentions"
    " uses runs executes",
    "{who} (?:{negated:NOT} )?(?:contains?|includes?) {quotes}(?: verbatim)?",
    "{who:" + CITED_LINES + "} (?:{negated:NOT} )?(?:shows?|has|have|mentions?) {quotes}",
    "{who} (?:uses|runs|executes) {quotes:the (?:line|statement|expression|code) .+}",
    "{quotes} (?:is|can be found) (?:in|inside) {who:" + CITED_LINES + "}",
    "there is {quotes:an? .+ .} (?:in|inside) {who}",
    "{who} (?:{negated:NOT} )?(?:has|have) {quotes:(?:the|an?) .+ .+}",
    "{quotes} (?:{negated:NOT} )?(?:appears?|occurs?|is present)(?: verbatim| anywhere)? (?:in|inside|on|at) {who}",
    "{place:in .+},? there is {quotes}",
)
def _contains(sentence: Sentence, quotes: str, who: str = "", place: str = "", negated: str = "") -> list[Assertion]:
    container = sentence.container(who or place[3:])
    return denied([_quoted(sentence, container, words) for words in items(quotes)], negated)


@rule(
    "contains includes reads",
    "the (?:code|source) (?:contains|includes) {quotes}",
    "there is a line that reads:? {quotes:MARK}",
)
def _somewhere(sentence: Sentence, quotes: str) -> list[Assertion]:
    """It may mean more code than is cited."""
    return [_quoted(sentence, Assertion("contains"), words)._replace(refutable=False) for words in items(quotes)]


@rule(
    "executes runs checks found is",
    "{who} (?:executes|runs|checks) {quote:MARK}",
    "{quote:MARK} (?:is|can be found) in {who}",
)
def _has_code(sentence: Sentence, who: str, quote: str) -> list[Assertion]:
    """A name or a command may be run or checked in other ways, so this takes only what is plainly an expression."""
    if not re.search(r"\w\(.+\)| [=!<>]=* ", text := sentence.quotation(quote)):
        raise NotUnderstood
    return [sentence.container(who)._replace(text=text, manner="statement", refutable=False)]


@rule("read reads say says is", "{who} (?:reads?|says?):? {quote:MARK}", "{who:line \\d.*} is {quote:MARK}")
def _reads(sentence: Sentence, who: str, quote: str) -> list[Assertion]:
    # A function that "reads `x`" reads a variable or a file.
    if (container := sentence.container(who)).subject or (container.path and not container.line):
        raise NotUnderstood
    return [_quoted(sentence, container, quote)]


@rule("comment", "(?:the|a) comment (?:(?:in|inside|at|on) {where} )?(?:says|reads|contains):? {quote:MARK}")
def _comment(sentence: Sentence, quote: str, where: str = "") -> list[Assertion]:
    container = sentence.container(where) if where else Assertion("contains")
    # A function's comment may be the one above it, and "says" allows a paraphrase.
    return [container._replace(text=sentence.quotation(quote), manner="comment", refutable=False)]


@rule(
    "starts begins ends body",
    "{who} {manner:starts|begins|ends} with (?:the (?:line|statement) )?{quote:MARK}",
    "{who}'s (?:whole |entire )?{manner:body} is (?:just |simply )?{quote:MARK}",
    "the (?:whole |entire )?{manner:body} of {who} is (?:just |simply )?{quote:MARK}",
)
def _edge(sentence: Sentence, who: str, manner: str, quote: str) -> list[Assertion]:
    if not (container := sentence.container(who)).subject:
        raise NotUnderstood
    edge = {"ends": "end", "body": "body"}.get(manner.lower(), "start")
    return [container._replace(text=sentence.quotation(quote), manner=edge)]


# What a quotation must look like to be the thing that a sentence calls it.
_SHAPES = {
    "loop": r"(?:for|foreach|while|loop)\b",
    "loop header": r"(?:for|foreach|while|loop)\b",
    "return statement": r"return\b",
    "import": r"(?:import|from|use|using|#include)\b",
    "assertion": r"\w*assert",
    "assignment": r"[^=<>!]+=[^=]",
    **dict.fromkeys(("check", "condition", "guard", "test"), r"(?:if|elif|unless|guard|while)\b"),
}


@rule(
    "reads is",
    "the {shape:" + "|".join(_SHAPES) + "}(?: (?:in|of|at|on) {where}| {here:here})?"
    " (?:reads|is(?: written as| spelled)?):? {quote:MARK}",
)
def _shaped(sentence: Sentence, shape: str, quote: str, where: str = "", here: str = "") -> list[Assertion]:
    if not re.match(_SHAPES[shape.lower()], text := sentence.quotation(quote)):
        raise NotUnderstood
    container = sentence.container(where) if where else Assertion("contains")
    return [container._replace(text=text, manner="statement", refutable=bool(where or here))]


@rule(
    "signature declared",
    "{who} (?:has the signature|is declared as):? {quote:MARK}",
    "the signature of {who} is:? {quote:MARK}",
    "{who}'s signature is:? {quote:MARK}",
)
def _signature(sentence: Sentence, who: str, quote: str) -> list[Assertion]:
    return about(sentence.thing(who), Assertion("contains", text=sentence.quotation(quote), manner="header"))


@rule("returns", "{who} (?:{just:just|simply} )?returns {quote:MARK}")
def _returns(sentence: Sentence, who: str, quote: str, just: str = "") -> list[Assertion]:
    statement, manner = f"return {sentence.value(quote)}", "body" if just else "result"
    return about(sentence.thing(who), Assertion("contains", text=statement, manner=manner, refutable=False))
