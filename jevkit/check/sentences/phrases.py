"""The noun phrases of a claim: names, files, places, lists, values and quotations.

Each reader takes the words of one slot, and raises `NotUnderstood` unless it accounts for all of them.
"""

import re

from jevkit.check.assertions import CITED_FILE, CONSTRUCTOR, Assertion
from jevkit.check.citations import names_a_file, parse_citation
from jevkit.check.sentences.synonyms import CITED_LINES, plain_words

# Each quoted span becomes one private-use character, so that no pattern can take its text for English.
_FIRST_MARK = 0xE000
MARK = "[\ue000-\ue0ff]"
MOST_SPANS = 40
_SPAN = re.compile(
    r"(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)|\"(?:[^\"\\]|\\.)*\"|\u201c[^\u201d]*\u201d|(?<!\w)'(?!s\b)[^']*'(?!\w)",
    re.DOTALL,
)
_NAME = re.compile(r"((?:[@#]?(?!\d)[\w$]+)(?:(?:\.|::|:|#|->)(?!\d)[\w$]+)*[?!]?)(?:\(\)|\((?:\.\.\.|\u2026)\))?")
_ENGLISH = frozenset(
    """a all also always an another any anything back both code constructor each either else every everything file
    first function here home it its itself just last many method more neither never no none not nothing nobody often
    once one only other others out over sometimes some something still that the them themselves then there these they
    this those twice up we what which who you i arguments argument parameters parameter input directly again class
    default variable constant line lines evidence snippet body cited quoted internally however finally""".split()
)
_KINDS = {
    **{kind: kind for kind in "function method class struct interface trait enum type module macro".split()},
    "constant": "constant",
    "const": "constant",
    "variable": "variable",
    "func": "function",
    "fn": "function",
    **dict.fromkeys(("helper", "helper function", "utility function"), "function"),
    **dict.fromkeys(("attribute", "field", "class attribute"), "variable"),
    **dict.fromkeys(("module constant", "module-level constant", "package constant"), "constant"),
    **{f"{kind} type": kind for kind in ("struct", "interface", "enum")},
    **dict.fromkeys(("nested function", "inner function", "local function"), "nested function"),
    **dict.fromkeys(("exception", "exception class", "error class"), "exception"),
    **{kind: kind for kind in ("static method", "class method", "property")},
    "classmethod": "class method",
    "staticmethod": "static method",
    **dict.fromkeys(("free function", "top-level function", "module-level function"), "top-level function"),
    **dict.fromkeys(("standalone function", "free-standing function"), "top-level function"),
    **dict.fromkeys(("async function", "async method", "asynchronous function"), "async function"),
}
KIND = "|".join(sorted(_KINDS, key=len, reverse=True))
# These only say what a definition is for, beside a name that is marked as one.
_ROLES = "decorator|middleware|handler|hook|factory|validator|utility|callback|coroutine"
_NUMBERS = "zero one two three four five six seven eight nine ten".split()
_COUNTS = {word: number for number, word in enumerate(_NUMBERS)} | {"no": 0, "a single": 1}
_ORDINALS = "first second third fourth fifth sixth seventh eighth".split()


class NotUnderstood(Exception):
    """These words have no reading that we are sure of."""


def match(pattern: str, words: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, words, re.IGNORECASE)


class Sentence:
    """A claim's words, with its code spans and quotations set aside."""

    def __init__(self, text: str) -> None:
        self._spans: list[tuple[str, bool]] = []
        if re.search(MARK, text):
            raise NotUnderstood
        words = " ".join(_SPAN.sub(self._set_aside, text.replace("\u2019", "'")).replace("**", "").split())
        self.words = plain_words(words.removesuffix("."))

    def _set_aside(self, span: re.Match[str]) -> str:
        if len(self._spans) == MOST_SPANS:
            raise NotUnderstood
        self._spans.append((span[2].strip(), True) if span[1] else (f'"{span[0][1:-1]}"', False))
        return chr(_FIRST_MARK + len(self._spans) - 1)

    def _span(self, words: str) -> tuple[str, bool] | None:
        """The text, and whether it was in backticks. Other quotations keep a pair of quotation marks."""
        return self._spans[ord(words) - _FIRST_MARK] if re.fullmatch(MARK, words) else None

    def quotation(self, words: str) -> str:
        if not (span := self._span(words)) or not (text := span[0] if span[1] else span[0][1:-1]).strip():
            raise NotUnderstood
        return text

    def word(self, words: str) -> str:
        return self.quotation(words) if self._span(words) else words

    def name(self, words: str) -> str:
        if words.lower() in _ENGLISH or words.endswith(("?", "!")) or not (name := _NAME.fullmatch(self.word(words))):
            raise NotUnderstood
        return name[1]

    def is_code(self, words: str) -> bool:
        """Whether a name is marked as one, and cannot be an English word."""
        return bool(self._span(words) or re.search(r"[_.:($]|[a-z][A-Z]", words))

    def value(self, words: str) -> str:
        """A value as source text."""
        noun = match(r"the (?:(?:string|number|integer|boolean|value|literal|expression) )+(.+)", words)
        words = noun[1] if noun else words
        if span := self._span(words):
            return span[0]
        if match(r"\d+(?: ?\* ?\d+| ?<< ?\d+)+", words):
            return words
        if words in _NUMBERS:
            return str(_COUNTS[words])
        if match(r"(?:an|the) empty string", words):
            return '""'
        if match(r"-?\d{1,3}(?:,\d{3})+", words):
            return words.replace(",", "")
        if match(r"\d+ (?:millisecond|second|minute|hour)s?", words):
            return words.lower()
        if match(r"-?\d[\d_]*(?:\.\d+)?|0x[\da-f_]+|true|false|none|null|nil", words):
            return words
        raise NotUnderstood

    def thing(self, words: str) -> Assertion:
        """A definition, as in "the `close` method of `Session` in session.py"."""
        if made := match(r"the constructor (?:of|for) (.+)|(.+)'s constructor|the (\S+) constructor", words):
            if (owner := self.thing(made[1] or made[2] or made[3])).line or owner.kind not in ("", "class"):
                raise NotUnderstood
            return owner._replace(subject=f"{owner.subject}.{CONSTRUCTOR}", kind="")
        if owned := match(r"(.+?)'s (.+)", words):
            return self.placed(self.thing(f"the {owned[2]}"), f"of {owned[1]}")
        if (role := match(rf"the (\S+) (?:{_ROLES})((?: .+)?)", words)) and self.is_code(role[1]):
            words = role[1] + role[2]
        parts = match(
            rf"(?:(the|an?) )?(?:({KIND}) (?:named |called )?)?([^\s,]+)(?: ({KIND}))?"
            r"(?:,? \(?(?:(?:defined|declared) )?((?:in|of|from|on|at) .+?)[,)]?| \((\S+)\))?",
            words,
        )
        if not parts or (parts[2] and parts[4]):
            raise NotUnderstood
        article, kind, name = parts[1], parts[2] or parts[4] or "", parts[3]
        if (article and not kind and not self.is_code(name)) or names_a_file(self.word(name)):
            raise NotUnderstood
        thing = Assertion("defined", self.name(name), kind=self.kind(kind) if kind else "", is_name=self.is_code(name))
        place = parts[5] or (parts[6] and f"in {parts[6]}")
        return self.placed(thing, place) if place else thing

    def kind(self, words: str) -> str:
        if words.lower() not in _KINDS:
            raise NotUnderstood
        return _KINDS[words.lower()]

    def container(self, words: str) -> Assertion:
        """What holds text or definitions: the cited lines, a file or some of its lines, or a definition."""
        return self.placed(Assertion("contains"), f"in {without_body(words)}")

    def placed(self, thing: Assertion, words: str) -> Assertion:
        """Add what "at line 12 of a.py", "in `Session`" or "in these lines" says."""
        if match(rf"here|(?:in|within|on) (?:{CITED_LINES})", words):
            return thing._replace(manner="cited")
        lines = r"\(?(?:(?:at|on|in) )?lines? (\d{1,9})(?:(?:-|\u2013| to | through )(\d{1,9}))?\)?"
        if first := match(rf"{lines}(?:,? ((?:of|in) .+))?", words):
            thing, rest = _with_lines(thing, first[1], first[2]), first[3]
            return self.placed(thing, rest) if rest else thing
        if last := match(rf"(.+?),? {lines}", words):
            return self.placed(_with_lines(thing, last[2], last[3]), last[1])
        if not (inside := match(r"(?:in|inside|within|of|from|on|at) (.+)", words)):
            raise NotUnderstood
        if match(r"(?:this|the|the cited) file", inside[1]) and not thing.path:
            return thing._replace(path=CITED_FILE)
        file = match(r"(?:the )?(?:file |module )?(\S+)(?: file| module)?", inside[1])
        if file and names_a_file((cited := parse_citation(self.word(file[1]))).path) and not thing.path:
            thing = thing if cited.start is None else _with_lines(thing, cited.start, cited.end)
            return thing._replace(path=cited.path)
        owner = self.thing(inside[1])
        # "In terms of `b`" names no place.
        if owner.line or (owner.path and thing.path) or inside[1].startswith("terms "):
            raise NotUnderstood
        thing = thing._replace(path=thing.path or owner.path)
        if thing.subject:
            return thing._replace(subject=f"{owner.subject}.{thing.subject}")
        return thing._replace(subject=owner.subject, kind=owner.kind)


def without_body(words: str) -> str:
    """The definition whose body, source or implementation these words name."""
    body = match(r"the (?:body|source|code|implementation|definition) (?:of|for) (.+)|(.+)'s (?:body|source)", words)
    return (body[1] or body[2]) if body else words


def _with_lines(thing: Assertion, first: int | str, last: int | str | None) -> Assertion:
    if thing.line is not None or not 0 < int(first) <= int(last or first):
        raise NotUnderstood
    return thing._replace(line=int(first), last_line=int(last) if last and int(last) > int(first) else None)


def items(words: str, conjunction: str = "and") -> list[str]:
    """The members of "a, b and c". Another conjunction stays inside a member, whose reader then refuses it."""
    words = re.sub(r"^[Bb]oth (?=.+ and )" if conjunction == "and" else r"^either (?=.+ or )", "", words)
    return re.split(rf",? {conjunction} |, ", words)


def count(words: str) -> int:
    if words.lower() in _COUNTS:
        return _COUNTS[words.lower()]
    if not match(r"[0-9]{1,3}", words):
        raise NotUnderstood
    return int(words)


def ordinal(words: str) -> int:
    """A position from 1; the last is -1."""
    if words.lower() == "last":
        return -1
    if words.lower() not in _ORDINALS:
        raise NotUnderstood
    return _ORDINALS.index(words.lower()) + 1
