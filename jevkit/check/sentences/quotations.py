"""Sentences that quote the code."""

import re

from jevkit.check.assertions import Assertion
from jevkit.check.sentences.grammar import about, denied, rule, unprovable
from jevkit.check.sentences.phrases import NotUnderstood, Sentence, items, match
from jevkit.check.sentences.synonyms import CITED_LINES

# Where a quotation must be, by the noun that introduces it: code is outside comments, a statement outside strings too.
_MANNERS = {
    **dict.fromkeys("line statement expression code call check condition assignment".split(), "statement"),
    **dict.fromkeys("text string phrase word words substring snippet message".split(), "text"),
    "comment": "comment",
    "literal": "code",
    "string literal": "code",
    "error message": "code",
    "error text": "code",
}
_NOUN = "|".join(_MANNERS)
_READING = "(?: that reads| reading| that says| saying)?"


def _quoted(sentence: Sentence, container: Assertion, words: str) -> Assertion:
    parts = match(rf"(?:(?:the|an?) (?:(?:exact|literal|following) )?({_NOUN}){_READING}:? )?(.)", words)
    if not parts:
        raise NotUnderstood
    manner = _MANNERS[parts[1].lower()] if parts[1] else "code" if container.subject else "text"
    text = sentence.quotation(parts[2])
    # "`Session` contains `close`" may be about what it inherits.
    is_name = not parts[1] and container.subject and re.fullmatch(r"[\w$]+", text)
    is_entire = (parts[1] or "").lower() in ("line", "statement", "assignment")
    return container._replace(text=text, manner=manner, refutable=not is_name, is_entire=is_entire)


@rule(
    "contain contains include includes has have appear appears occur occurs is found show shows mention mentions"
    " uses runs executes see find",
    "{who} (?:{negated:NOT} )?(?:contains?|includes?) {quotes}(?: verbatim)?",
    "{who:" + CITED_LINES + "} (?:{negated:NOT} )?(?:shows?|has|have|mentions?) {quotes}",
    "{who} (?:uses|runs|executes) {quotes:the (?:line|statement|expression|code) .+}",
    "{who:line \\d.*|\\S+:\\d+} has {quotes}",
    "{who} has {quotes:MARK} in (?:it|its body)",
    "{negated:none} of {who:" + CITED_LINES + "} (?:contains?|includes?) {quotes}",
    "(?:one of )?{who:" + CITED_LINES + "} (?:contains|includes) {quotes}",
    "{negated:nowhere} in {who} does {quotes} (?:appear|occur)",
    "{quotes} (?:is|can be found) (?:in|inside) {who:" + CITED_LINES + "}",
    "{quotes:the .+ .} (?:is|can be found) (?:in|inside|on|at|part of) {who}",
    "{quotes} appears {who:here}",
    "you (?:can|will) (?:see|find) {quotes} (?:in|inside) {who:" + CITED_LINES + "}",
    "you (?:can|will) (?:see|find) {quotes:the .+ .} (?:in|inside|on|at) {who}",
    "there is {quotes:an? .+ .} (?:in|inside) {who}",
    "there is an? {quotes:MARK} in {who:" + CITED_LINES + "}",
    "there is {negated:no} {quotes:MARK} in {who:" + CITED_LINES + "}",
    "{who} (?:{negated:NOT} )?(?:has|have) {quotes:(?:the|an?) .+ .+}",
    "{quotes} (?:{negated:NOT} )?(?:appears?|occurs?|is present)(?: verbatim| anywhere)? (?:in|inside|on|at) {who}",
    "in {who},? there is {quotes}",
)
def _contains(sentence: Sentence, quotes: str, who: str, negated: str = "") -> list[Assertion]:
    container = sentence.container("these lines" if who == "here" else who)
    facts = [_quoted(sentence, container, words) for words in items(quotes)]
    if negated and len(quotes) == 1:
        # "There is no `await` here" is not refuted by a comment.
        facts = [fact._replace(manner="code") for fact in facts]
    return denied(facts, negated)


@rule(
    "contains includes reads reading says",
    "(?:the code|the source|(?:this|the cited) (?:function|method)|the function body) (?:contains|includes) {quotes}",
    "the (?:code|source) (?:reads|says):? {quotes:MARK}",
    "there is {quotes:a line (?:that reads|reading):? MARK}",
)
def _somewhere(sentence: Sentence, quotes: str) -> list[Assertion]:
    """It may mean more code than is cited."""
    return [_quoted(sentence, Assertion("contains"), words)._replace(refutable=False) for words in items(quotes)]


@rule(
    "executes runs checks found is does sets assigns tests evaluates defines",
    "{who} (?:executes|runs|does|sets|assigns|defines|evaluates|(?:checks|tests)(?: whether| if)?) {quote:MARK}",
    "{quote:MARK} (?:is|can be found) (?:in|on|at) {who}",
)
def _has_code(sentence: Sentence, who: str, quote: str) -> list[Assertion]:
    """A name or a command may be run or checked in other ways, so this takes only what is plainly an expression."""
    if not re.search(r"\w\(.+\)| [=!<>]=* ", text := sentence.quotation(quote)):
        raise NotUnderstood
    # "Sets `x = 1`" is not borne out by `x = 1 + y`.
    return [sentence.container(who)._replace(text=text, manner="statement", refutable=False, is_entire=" = " in text)]


_RAISES = "{who} (?:raises|throws|(?:can|may) (?:raise|throw))"
_MESSAGE = "(?:with|saying)(?: the (?:message|text))? {message:MARK}"


@rule(
    "raises throws raise throw panics",
    _RAISES + "(?: an?)? {error:MARK}(?: " + _MESSAGE + ")?",
    _RAISES + " an (?:error|exception) " + _MESSAGE,
    "{who} {panics:panics} " + _MESSAGE,
)
def _raises(sentence: Sentence, who: str, error: str = "", message: str = "", panics: str = "") -> list[Assertion]:
    name, text = error and sentence.name(error), message and sentence.quotation(message).strip("\"'")
    # In `throw makeError()` the name is not the error's.
    if name.rpartition(".")[2][:1].islower():
        raise NotUnderstood
    return about(sentence.thing(who), Assertion("raises", name=name, text=text, manner=panics.lower()))


@rule(
    "read reads say says is",
    "{who} (?:reads?|says?):? {quote:MARK}",
    "{who:line \\d.*} is {quote:MARK}",
)
def _reads(sentence: Sentence, who: str, quote: str) -> list[Assertion]:
    # A function that "reads `x`" reads a variable or a file.
    if (container := sentence.container(who)).subject or (container.path and not container.line):
        raise NotUnderstood
    return [_quoted(sentence, container, quote)._replace(is_entire=bool(container.line))]


@rule(
    "one there",
    "one of {who:" + CITED_LINES + "} (?:is|reads):? {quote:MARK}",
    "there is a line in {who} (?:that reads|reading):? {quote:MARK}",
)
def _has_line(sentence: Sentence, who: str, quote: str) -> list[Assertion]:
    return [_quoted(sentence, sentence.container(who), f"the line {quote}")]


@rule(
    "comment docstring",
    "(?:the|a) comment (?:(?:in|inside|at|on) {where} )?(?:says|reads|contains):? {quote:MARK}",
    "the docstring (?:of|for|in) {where} (?:says|contains|includes):? {quote:MARK}",
)
def _comment(sentence: Sentence, quote: str, where: str = "") -> list[Assertion]:
    container = sentence.container(where) if where else Assertion("contains")
    # A function's comment may be the one above it, and "says" allows a paraphrase.
    return [container._replace(text=sentence.quotation(quote), manner="comment", refutable=False)]


@rule(
    "starts begins opens ends finishes body first last final",
    "{who} {manner:starts|begins|opens|ends|finishes} (?:with|(?<=ends )in) (?:the (?:line|statement) )?{quote:MARK}",
    "the {manner:first|last|final} (?:line|statement) (?:of|in) {who} (?:is|reads):? {quote:MARK}",
    "{who}'s {manner:first|last|final} (?:line|statement) (?:is|reads):? {quote:MARK}",
    "{who}'s (?:whole |entire )?{manner:body} is (?:just |simply )?{quote:MARK}",
    "the (?:whole |entire )?{manner:body} of {who} is (?:just |simply )?{quote:MARK}",
)
def _edge(sentence: Sentence, who: str, manner: str, quote: str) -> list[Assertion]:
    if not (container := sentence.container(who)).subject:
        raise NotUnderstood
    edge = "body" if manner == "body" else "end" if match("ends|finishes|last|final", manner) else "start"
    return [container._replace(text=sentence.quotation(quote), manner=edge)]


_CONDITIONS = ("check", "condition", "guard", "test")
# What a quotation must look like to be the thing that a sentence calls it.
_SHAPES = {
    "loop": r"(?:for|foreach|while|loop)\b",
    "loop header": r"(?:for|foreach|while|loop)\b",
    "return statement": r"return\b",
    "import": r"(?:import|from|use|using|#include)\b",
    "assertion": r"\w*assert",
    "assignment": r"[^=<>!]+=[^=]",
    **dict.fromkeys(_CONDITIONS, r"(?:if|elif|unless|guard|while)\b"),
    "literal": r"[\"'].*[\"']$",
}


@rule(
    "reads is",
    "the (?:{which:[a-z-]+(?: [a-z-]+)?} )??{shape:" + "|".join(_SHAPES) + "}(?: (?:in|of|at|on) {where}| {here:here})?"
    " (?:reads|is(?: written(?: as)?| spelled)?):? {quote:MARK}",
)
def _shaped(
    sentence: Sentence, shape: str, quote: str, where: str = "", here: str = "", which: str = ""
) -> list[Assertion]:
    text, is_condition = sentence.quotation(quote), shape.lower() in _CONDITIONS
    if re.match(_SHAPES[shape.lower()], text):
        manner = "statement"
    elif is_condition and re.search(r" [=!<>]=* |&&|\|\|", text):
        manner = "condition"
    else:
        raise NotUnderstood
    if re.search(r"(?i)\b(?:old|new|original|previous|former|correct|right|proper|missing|intended|fixed)\b", which):
        raise NotUnderstood
    container = sentence.container(where) if where else Assertion("contains")
    fact = container._replace(text=text, manner=manner, refutable=bool(where or here), is_entire=shape != "literal")
    return [fact, unprovable(f"which is the {which} {shape}")] if which else [fact]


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
    statement = f"return {sentence.value(quote)}"
    if just:
        return about(sentence.thing(who), Assertion("contains", text=statement, manner="body", refutable=False))
    return about(
        sentence.thing(who), Assertion("result", text=statement, or_type=sentence.value(quote), refutable=False)
    )
