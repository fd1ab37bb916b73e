"""Take a report apart into sentences and quotations, each with the places that it cites."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from jevkit.check.citations import Citation, is_url, names_a_file, parse_citation
from jevkit.syntax.languages import language_of

_CODE = r"(?<!`)(?P<ticks>`{1,3})(?!`)(?:(?!(?P=ticks)).){1,2000}+(?P=ticks)(?!`)"
_WORD = re.compile(
    r"(?<![\w./:@+~-])[\w./@+~-]++(?:(?::L?|#L)\d+(?::\d+)?(?:[-\u2013]L?\d+)?|`?,? \(?lines? \d+(?:[-\u2013]\d+)?)?"
)
_PLACE = r"`?[\w./@+~-]+\.\w+(?:[:#][L\d:\u2013-]+)?`?"
_ASIDE = re.compile(
    rf" (?:\((?:see |in |at )?{_PLACE}(?:[,;] {_PLACE})*\)|[-\u2013\u2014] (?:see )?{_PLACE})(?=[.:]?$)"
)
_LABEL = re.compile(rf"^{_PLACE}(?::| [-\u2013\u2014]) ")
# A few words in bold that open an item, as in "**Session loading**: ...".
_HEADWORDS = re.compile(r"\*\*[\w /-]{1,40}(?:\*\*:|:\*\*|\*\* [-\u2013\u2014]) ")
_DOUBTING = r"(?i)\b(?:not?|false|wrong|incorrect|myth|claim\w*|expect\w*|assum\w+|todo|after|plan|goal|if|option)\b"
_NAME = r"`(?:\w+(?:\.|::))*(\w+)(?:\(\))?`"
_NAMED_PLACE = re.compile(rf"{_NAME} (?:\(|at |in )({_PLACE})")
_MOST_CONTEXT = 20
# A block that follows these words shows what the code could be, or was.
_HYPOTHETICAL = re.compile(
    r"(?i)\b(?:chang(?:e|ing)|replac\w+|fix|suggest\w*|propos\w+|recommend\w*|should|could|would|instead|add|try|run"
    r"|running|output|before|previous\w*|was|old|remov\w+|delet\w+|becomes?|rewrit\w+|like|example|usage|roughly"
    r"|simplified|pseudo\w*|create|write|put|update|insert|append|apply|use)\b"
)
# Before a block that names no language, these announce what the code prints.
_OUTPUT = re.compile(
    r"(?i)\b(?:error|raise|throw|print|fail|traceback|return|give|produce|result|log|report)(?:s|ed)?\b"
)
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}


class Statement(NamedTuple):
    line: int
    text: str
    # The sentence as it stands, then without the citations that only accompany it.
    readings: list[str]
    # The places that it claims exist.
    citations: list[Citation]
    # Its evidence: the files that it names, or else those that its paragraph names.
    context: list[Citation]
    # The name that a citation points at, as in "`load` (a.py:12)".
    names: dict[Citation, str]

    @property
    def is_prose(self) -> bool:
        """Whether it says anything beyond places and code. One word is a heading or a label."""
        bare = self.readings[-1]
        return " " in re.sub(_CODE, "_", bare)


class Quotation(NamedTuple):
    line: int
    text: str
    source: Citation


def read_markdown(text: str) -> Iterator[Statement | Quotation]:
    lead: list[Statement] = []
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    for at, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 1
        is_quoted = token.type == "inline" and at > 1 and tokens[at - 2].type == "blockquote_open"
        if token.type in ("fence", "code_block") or (is_quoted and lead and lead[-1].text.endswith(":")):
            quoted = token.content.strip("`") if is_quoted else token.content
            if quotation := _quotation(line, quoted, token.info.strip(), lead):
                yield quotation
            lead = []
        elif token.type == "inline":
            lead = list(_statements(line, *_plain(token), _HEADWORDS.match(token.content) is not None))
            if tokens[at - 1].type == "td_open" and tokens[at - 2].type == "td_close":
                _name_places(lead, tokens[at - 3].content)
            for statement in lead:
                yield statement
                if inline := _inline_quotation(statement):
                    yield inline


def _name_places(cell: list[Statement], cell_before: str) -> None:
    """In a table, a place is that of the name in the cell before it."""
    if len(cell) == 1 and not cell[0].readings[-1] and (name := re.fullmatch(_NAME, cell_before)):
        cell[0].names.update(dict.fromkeys(cell[0].citations, name[1]))


def _plain(inline: Token) -> tuple[str, list[Citation]]:
    """The text with only its code spans marked and its links' targets in brackets, and the files that it links to."""
    parts: list[str] = []
    links: list[Citation] = []
    target, opened = "", 0
    for token in inline.children or ():
        if token.type == "link_open":
            target, opened = unquote(str(token.attrs["href"])), len(parts)
        elif token.type == "link_close" and not is_url(target) and names_a_file((cited := parse_citation(target)).path):
            links.append(cited)
            if _places("".join(parts[opened:])):
                parts[opened:] = [str(cited)] if cited.start else parts[opened:]
            else:
                parts.append(f" ({cited})")
        elif token.type == "code_inline":
            parts.append(token.markup + token.content + token.markup)
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        else:
            # `__init__` without its backticks is a name, not emphasis.
            parts.append(token.markup if token.markup == "__" else token.content)
    return "".join(parts), links


def _places(text: str) -> list[Citation]:
    # A longer code span is a quotation, and what looks like a file in it is part of that.
    text = re.sub(_CODE, lambda span: span[0] if _WORD.fullmatch(span[0].strip("`")) else " ", text)
    text = re.sub(r"\b(lines? \d+(?:[-\u2013]\d+)?) (?:of|in) `?([\w./@+~-]*\w)`?", r"\2 \1", text)
    found = (parse_citation(word.replace("`", "").rstrip(".")) for word in _WORD.findall(text))
    return list(dict.fromkeys(cited for cited in found if names_a_file(cited.path)))


def _sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of line breaks before it. A full stop in a code span ends nothing."""
    blanked = re.sub(_CODE, lambda span: "`" * len(span[0]), text)
    start = breaks = 0
    ends = re.finditer(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)[.!?]\s+|\Z", blanked)
    for end in ends:
        if sentence := " ".join(text[start : end.end()].split("\n")).strip():
            yield breaks, sentence
        breaks += text.count("\n", start, end.end())
        start = end.end()


def _statements(line: int, text: str, links: list[Citation], has_headwords: bool) -> Iterator[Statement]:
    in_paragraph, linked = _places(text), set(links)
    for breaks, sentence in _sentences(text):
        places = _places(sentence)
        bare = _LABEL.sub(_unless_code, _ASIDE.sub(_unless_code, sentence)).removesuffix(":")
        if has_headwords:
            bare, has_headwords = _without_headwords(bare), False
        readings = [sentence.removesuffix(":"), "" if re.fullmatch(_PLACE, bare) else bare]
        # A file without a line may be one to create, or one that is gone.
        citations = [cited for cited in places if cited.start is not None or cited in linked]
        names = {cited: name for name, place in _NAMED_PLACE.findall(sentence) for cited in _places(place)}
        yield Statement(line + breaks, sentence, readings, citations, places or in_paragraph[:_MOST_CONTEXT], names)


def _without_headwords(sentence: str) -> str:
    """Unless they make it a wish, a proposal or a denial."""
    head, *rest = re.split(r": | [-\u2013\u2014] ", sentence, maxsplit=1)
    return sentence if not rest or _HYPOTHETICAL.search(head) or re.search(_DOUBTING, head) else rest[0]


def _unless_code(aside: re.Match[str]) -> str:
    return "" if _places(aside[0]) else aside[0]


def _inline_quotation(statement: Statement) -> Quotation | None:
    """A sentence that is only a place and some code, as in "a.py:3: `x = 1`"."""
    code = re.fullmatch(rf"({_CODE})\.?", statement.readings[-1])
    if code and len(statement.citations) == 1 and re.search(r"[ =]", text := code[1].strip("`")):
        return Quotation(statement.line, text, statement.citations[0])
    return None


def _quotation(line: int, text: str, info: str, lead: list[Statement]) -> Quotation | None:
    """A block's source is named on its fence, in a comment on its first line, or by the sentence before it."""
    if numbered := re.fullmatch(r"(\d{1,9}):(\d{1,9}):(\S+)", info):
        return Quotation(line, text, Citation(numbered[3], int(numbered[1]), int(numbered[2])))
    sentence = lead[-1] if lead else None
    words = re.sub(rf"{_CODE}|[\w./-]+\.\w\S*", "", sentence.text) if sentence else ""
    if _HYPOTHETICAL.search(words):
        return None
    first, _, rest = text.partition("\n")
    places = _places(re.sub(r"^\w+:(?=\D)", "", info))
    if not places and re.fullmatch(rf"\s*(?:#|//|--|/\*) ?{_PLACE}(?: ?\*/)?", first):
        places, text = _places(first.strip(" #/*-")), rest
    if not places and sentence and (sentence.text.endswith(":") or not sentence.readings[-1]):
        tag = info.partition(" ")[0].lower()
        is_untagged = tag in ("", "text")
        places = _places(sentence.text)
        if _OUTPUT.search(words) if is_untagged else not any(_is_tag_of(tag, cited.path) for cited in places):
            return None
    return Quotation(line, text, places[0]) if len(places) == 1 and text.strip() else None


def _is_tag_of(tag: str, path: str) -> bool:
    """Whether a fence's language, as a name or an extension, is the file's."""
    language, *named = (_FAMILIES.get(each, each) for each in (language_of(path), tag, language_of(f"a.{tag}")))
    return language in named
