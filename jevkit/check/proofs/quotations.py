"""Whether the code holds a quotation."""

import re
from collections.abc import Iterator

from jevkit.check.assertions import Assertion
from jevkit.check.files import Excerpt, File, Occurrence, flatten
from jevkit.check.proofs.view import Outcome, Subject, View, about, doubt

_IGNORED_IN_A_NEAR_MISS = str.maketrans("", "", " \t\n\"'`\\;,")
_STRING = r"""(["'])(?:(?!\1).)*\1"""
# A function with one of these may catch what it raises.
_HANDLERS = ("try", "rescue", "catch", "suppress", "recover")


def prove_contains(view: View, assertion: Assertion) -> Outcome:
    view = view.within(assertion.path)

    def inside(subject: Subject) -> Outcome:
        definition = subject.definition
        if assertion.manner == "header":
            return _in_header(subject, assertion.text)
        if assertion.manner in ("start", "end", "body", "result"):
            return _at_edge(subject, assertion)
        shown = _shown(subject.view, subject.file, definition.line, definition.end)
        # Its comment and decorators may count as part of it, and a table may hold what it only refers to.
        lead = Excerpt(subject.file, max(1, definition.start - 3), definition.line)
        is_whole = bool(subject.whole) and (subject.is_callable or subject.is_type)
        return _search(shown, assertion, str(subject), is_whole and not _is_near_miss(assertion.text, lead.text))

    if assertion.subject:
        return about(view, assertion, inside) if not assertion.line else doubt("name a line or a subject, not both")
    if view.is_closed and not assertion.line:
        outcome = _search(list(view.excerpts), assertion, assertion.path or view.name, is_whole=True)
        return outcome if outcome.holds is not False else outcome._replace(lines=())
    if not view.excerpts or ((assertion.path or assertion.line) and len(view.cited_files) > 1):
        return doubt(f"{view.name} shows no one file that the claim names")
    file = view.excerpts[0].file
    if assertion.line:
        start, end = assertion.line, assertion.last_line or assertion.line
        # A quotation of several lines may be cited by its first.
        end = end if assertion.last_line else min(end + assertion.text.strip().count("\n"), max(end, len(file.lines)))
        lines = view.shows(file, start, end)
        outcome = _search(_shown(view, file, start, end), assertion, str(Excerpt(file, start, end)), bool(lines))
        is_wrapped = outcome.holds is False and any(
            found.start <= end and start <= found.end for found in file.occurrences(assertion.text)
        )
        return doubt("the text runs past those lines") if is_wrapped else outcome
    spans = [span for cited in view.cited_files for span in view.spans(cited)]
    if assertion.path:
        return _search(spans, assertion, file.path, bool(view.shows_all(file)))
    return _search(spans, assertion, "the evidence", view.is_whole)


def _shown(view: View, file: File, start: int, end: int) -> list[Excerpt]:
    overlapping = (span for span in view.spans(file) if span.start <= end and start <= span.end)
    return [span._replace(start=max(start, span.start), end=min(end, span.end)) for span in overlapping]


def _search(excerpts: list[Excerpt], assertion: Assertion, where: str, is_whole: bool) -> Outcome:
    text = assertion.text
    found = list(_occurrences(excerpts, text))
    if found and all(_respaces_a_string(text, line) for line, _ in found):
        return doubt(f"the text is at {found[0][0]}, but with other spacing inside a string", found[0][0])
    in_setting = [(line, at) for line, at in found if at.is_whole and _is_in_setting(line.file, at, assertion.manner)]
    if exact := [line for line, at in in_setting if not assertion.is_entire or _is_entire(line, at, assertion)]:
        return Outcome(True, f"the text is at {exact[0]}", exact)
    if in_setting:
        return doubt(f"the text is at {in_setting[0][0]}, but as part of something longer", in_setting[0][0])
    if found:
        line, at = found[0]
        how = (
            f"not as {'code' if assertion.manner != 'comment' else 'a comment'}" if at.is_whole else "in a longer word"
        )
        return doubt(f"the text is at {line}, but {how}", line)
    if not is_whole:
        return doubt(f"the text is not in the cited lines, but they are not all of {where}")
    # A sentence may quote loosely. A structured assertion means every character.
    if assertion.manner and any(_is_near_miss(text, excerpt.text) for excerpt in excerpts):
        return doubt(f"{where} has nearly that text")
    return Outcome(False, f"the text is not in {where}", _most_alike(excerpts, text))


def _occurrences(excerpts: list[Excerpt], text: str) -> Iterator[tuple[Excerpt, Occurrence]]:
    for excerpt in excerpts:
        for at in excerpt.file.occurrences(text, excerpt.start, excerpt.end):
            yield excerpt._replace(start=at.start, end=at.end), at


def _respaces_a_string(text: str, lines: Excerpt) -> bool:
    """Spacing is free between words of code, but is part of a string's value."""
    return lines.start == lines.end and any(found[0] not in lines.text for found in re.finditer(_STRING, text))


def _is_entire(lines: Excerpt, at: Occurrence, assertion: Assertion) -> bool:
    """Whether nothing but punctuation, a comment or another statement is beside the text."""
    flat, text = flatten(lines.text), flatten(assertion.text)
    before, after = flat[: at.offset].rstrip(), flat[at.offset + len(text) :]
    if assertion.manner == "condition":
        return bool(re.search(r"\b(?:if|elif|unless|while) ?\(?$", before) and re.match(r"\)?(?: ?[{:]|$)", after))
    # After an item a comma ends it. After a return or an assignment, more of the statement follows.
    if after.startswith(",") and re.match(r"(?:return|yield|raise|assert|import|from) |[^(]* :?= ", text):
        return False
    starts = not before or re.search(r"[;{}]$|\belse$|\b(?:const|let|var|val|local)$", before)
    return bool(starts and (text.endswith((";", "{")) or re.match(r";|(?:[,:]| ?[{}])?(?:$| (?:#|//|/\*|--))", after)))


def _is_in_setting(file: File, at: Occurrence, manner: str) -> bool:
    manner = "statement" if manner == "condition" else manner
    if manner not in ("code", "statement", "comment") or not (code := file.code):
        return manner != "comment"
    line = file.lines[at.start - 1]
    before = flatten(line)[: at.offset]
    column = [index for index, character in enumerate(line) if not character.isspace()][len(before) - before.count(" ")]
    position = code.span_of(at.start, at.start)[0] + len(line[:column].encode(errors="replace"))
    setting = code.setting(position)
    # A quotation that starts with a comment's sign or a string's quotation mark does not pass either off as code.
    if setting == "comment":
        return manner == "comment" or line[column:].startswith(("#", "//", "/*", "--"))
    return manner == "code" or (manner == "statement" and (setting == "code" or line[column] in "\"'"))


def _is_near_miss(quoted: str, text: str) -> bool:
    """Whether they differ only in spacing, case, quotation marks, comment signs, or what "..." or "()" leaves out."""
    rest = re.sub(r"(?m)^\s*(?:#+|//+|\*|--)", "", text).translate(_IGNORED_IN_A_NEAR_MISS).lower()
    pieces = re.split(r"\.\.\.|\u2026|\(\)", quoted.removesuffix(".").translate(_IGNORED_IN_A_NEAR_MISS).lower())
    return all(piece in rest for piece in pieces)


def _most_alike(excerpts: list[Excerpt], text: str) -> list[Excerpt]:
    """The line that was probably misquoted, else all that was searched."""
    words = set(re.findall(r"\w+|\S", text))
    best, most = excerpts, len(words) / 2
    for excerpt in excerpts if sum(each.end - each.start for each in excerpts) < 5000 else ():
        for number in range(excerpt.start, excerpt.end + 1):
            if (shared := len(words.intersection(re.findall(r"\w+|\S", excerpt.file.lines[number - 1])))) > most:
                best, most = [excerpt._replace(start=number, end=number)], shared
    return best


def _in_header(subject: Subject, text: str) -> Outcome:
    """Never false, since signatures are quoted without their types as often as with them."""
    line, name = subject.definition.line, subject.definition.name
    has_parameters = re.search(rf"{re.escape(name)}\W.*\)", flatten(text))
    for at in (
        subject.file.occurrences(text, subject.definition.start, subject.definition.end) if has_parameters else ()
    ):
        if at.is_whole and at.start == line and (shown := subject.view.shows(subject.file, line, at.end)):
            return Outcome(True, f"the header is at {shown}", [shown])
    return doubt(f"the header of {subject} is not written just so")


def _at_edge(subject: Subject, assertion: Assertion) -> Outcome:
    """A function's first or last statement, its only one, or its only return."""
    code, function = subject.code, subject.definition
    outcome = _search([subject.whole] if subject.whole else [], assertion, str(subject), bool(subject.whole))
    if not outcome.holds:
        return outcome
    block = code.node(*function.span).child_by_field_name("body")
    parts = block.named_children if block else []
    parts = parts[0].named_children if parts and parts[0].type == "statement_list" else parts
    statements = [flatten(code.text(*part.byte_range)) for part in parts if code.setting(part.start_byte) != "comment"]
    only_return = statements[-1:] if len(list(code.mentions("return", function.span))) == 1 else []
    edge = {"start": statements[:1], "end": statements[-1:], "body": statements, "result": only_return}[
        assertion.manner
    ]
    if " ".join(edge).rstrip(";") == flatten(assertion.text).rstrip(";"):
        return outcome
    return doubt(f"{subject} has the text, but not plainly as its {assertion.manner}")


def prove_raises(view: View, assertion: Assertion) -> Outcome:
    """Never false, since anything that the function calls may raise it."""
    error = re.escape(assertion.name) + r"\b(?!\.)" if assertion.name else r"[\w.\\]+"
    statement = r"panic!?" if assertion.manner == "panics" else rf"(?:raise|throw(?: new)?) \\?{error}"
    message = rf"""[(,]\s*(["']){re.escape(assertion.text)}\1\s*(?:[,)]|$)""" if assertion.text else ""
    pattern = re.compile(statement + message, re.MULTILINE)

    def raises(subject: Subject) -> Outcome:
        code, function = subject.code, subject.definition
        if subject.is_callable and subject.whole and not any(code.has(word, function.span) for word in _HANDLERS):
            for at in (at for word in ("raise", "throw", "panic") for at in code.mentions(word, function.span)):
                is_own = code.setting(at) == "code" and next(code.around(at), None) == function
                if is_own and (found := pattern.match(code.text(at, min(at + 1000, function.span[1])))):
                    first = code.line_at(at)
                    lines = subject.whole._replace(start=first, end=first + found[0].count("\n"))
                    return Outcome(True, f"{subject} raises it at {lines}", [lines])
        return doubt(f"{subject} does not plainly raise that")

    return about(view.within(assertion.path), assertion, raises)
