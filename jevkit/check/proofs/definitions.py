"""Where something is defined, and what it extends."""

import re
from collections.abc import Iterator, Sequence

from jevkit.check.assertions import CITED_FILE, CONSTRUCTOR, Assertion
from jevkit.check.files import Excerpt, File
from jevkit.check.proofs.view import Outcome, Subject, View, about, doubt, is_kind, is_prose, namesakes, split_name
from jevkit.syntax.facts.model import last_name

# Where a class lists all of its members.
_CLOSED_CLASSES = ("python", "java")
_NOT_INHERITED = frozenset(("implements", "include", "prepend", "extend", "with", "use"))


def prove_defined(view: View, assertion: Assertion) -> Outcome:
    inside = view.within(assertion.path)
    candidates = namesakes(inside, assertion.subject)
    if not (cited := [subject for subject in candidates if subject.header]):
        return _not_here(view, inside, assertion)
    outcomes = [_fits(subject, assertion) for subject in cited]
    if fitting := [outcome for outcome in outcomes if outcome.holds]:
        return fitting[0]._replace(lines=[line for outcome in fitting for line in outcome.lines])
    uncited = (_fits(subject, assertion) for subject in candidates if not subject.header)
    if any(outcome.holds is not False for outcome in uncited):
        return doubt(f"there is another `{assertion.subject}` outside the cited lines")
    return next((outcome for outcome in outcomes if outcome.holds is None), outcomes[0])


def _fits(subject: Subject, assertion: Assertion) -> Outcome:
    definition, line = subject.definition, assertion.line
    header = subject.header or Excerpt(subject.file, definition.line, definition.line)
    where = f"{subject} is defined at {header}"
    # These words say that the definition itself is elsewhere.
    promise = "expect|declare" if subject.is_callable else "expect|declare|extern"
    is_promised = re.match(rf"\s*(?:\w+ )*(?:{promise}) ", subject.file.lines[definition.line - 1])
    if ("declaration" in definition.flags or is_promised) and assertion.manner != "declared":
        return doubt(f"{subject} has no body at {header}", header)
    if _only_passes_on(subject):
        return doubt(f"{subject} is only another name at {header}", header)
    if assertion.kind and not (fits := is_kind(subject, assertion.kind)):
        return Outcome(fits, f"{subject} is a {definition.kind}, at {header}", [header])
    if line is None or (line == definition.line and assertion.last_line in (None, definition.end)):
        # "Unchanged" is about all of the definition.
        shown = (
            subject.view.shows(subject.file, definition.start, definition.end)
            if assertion.expect == "unchanged"
            else None
        )
        return Outcome(True, where, [shown or header])
    # A line of its comments, decorators or header is near enough that people cite it.
    first = definition.start
    while first > 1 and subject.file.lines[first - 2].strip() and _is_lead(subject, first - 1):
        first -= 1
    listed = subject.code.parameter_list(definition) if subject.is_callable else []
    last = subject.code.line_at(listed[-1].start_byte) if listed else definition.line
    if assertion.last_line or assertion.manner == "around":
        last = definition.end
    is_near = line <= last and first <= (assertion.last_line or line)
    if is_near or _may_define(subject.file, definition.name, line, line):
        return doubt(where, header)
    return Outcome(False, f"{where}, not at line {line}", [header])


def _only_passes_on(subject: Subject) -> bool:
    """As `parse = codec.parse` does, and `parse: parse` in a table of exports."""
    definition = subject.definition
    value = subject.code.value(definition) if definition.kind in ("variable", "field") else None
    return bool(value) and (
        split_name(value or "")[-1] == definition.name or (value or "").startswith(("require", "@import"))
    )


def _is_lead(subject: Subject, line: int) -> bool:
    return subject.file.lines[line - 1].lstrip().startswith(("#", "/", "*", "@", "[", "--", "template"))


def _may_define(file: File, name: str, start: int = 1, end: int | None = None) -> int | None:
    """The first line on which a name is more than called or imported, and so may be defined in a way we do not know."""
    if name not in file.text or is_prose(file) or start > len(file.lines):
        return None
    if not (code := file.code):
        return next((found.start for found in file.occurrences(name) if found.is_whole), None)
    if not code.has(name):
        return None
    harmless = {
        reference.position
        for reference in code.facts.references(name)
        if reference.role != "use" and code.is_well_formed(code.span_of(reference.line, reference.line))
    }
    for position in code.mentions(name, code.span_of(start, end or len(file.lines))):
        if position not in harmless and not file.lines[code.line_at(position) - 1].lstrip().startswith("import "):
            return code.line_at(position)
    return None


def _not_here(view: View, inside: View, assertion: Assertion) -> Outcome:
    *owners, name = split_name(assertion.subject)
    unknown = doubt(f"{view.name} shows no definition of `{assertion.subject}`")
    if name == CONSTRUCTOR:
        return unknown
    if not assertion.is_name:
        return _defined_elsewhere(view, assertion) or unknown
    if view.is_closed:
        for file in view.cited_files:
            if line := _may_define(file, name):
                return doubt(f"{file.path}:{line} may define `{name}`", Excerpt(file, line, line))
        return Outcome(False, f"nothing in {assertion.path or view.name} defines `{assertion.subject}`")
    for scope, where in _scopes_shown(inside, assertion, owners):
        # With another capital it is probably the same name, at the start of a sentence.
        spellings = (name, name[:1].swapcase() + name[1:])
        if all(
            each.file.code and not _may_define(each.file, word, each.start, each.end)
            for each in scope
            for word in spellings
        ):
            return Outcome(False, f"there is no definition of `{name}` in {where}", _where_used(scope[0], name))
    return _another_there(inside, assertion) or _defined_elsewhere(view, assertion) or unknown


def _scopes_shown(view: View, assertion: Assertion, owners: list[str]) -> Iterator[tuple[Sequence[Excerpt], str]]:
    """The places that the claim puts the definition in, if all of one is in the evidence."""
    if not view.excerpts:
        return
    if assertion.path and (whole := view.shows_all(view.excerpts[0].file)):
        yield [whole], whole.file.path
    if assertion.manner == "cited" and view.is_whole:
        yield view.excerpts, "the cited lines"
    match namesakes(view, ".".join(owners)) if owners else []:
        # `Class.name` may be inherited, so the class must have no base.
        case [owner] if (
            owner.whole and owner.is_type and not owner.definition.bases and owner.code.language in _CLOSED_CLASSES
        ):
            yield [owner.whole], str(owner)


def _another_there(view: View, assertion: Assertion) -> Outcome | None:
    """The line that is claimed is in the evidence, and defines something else."""
    line, name = assertion.line, split_name(assertion.subject)[-1]
    if not line or len(view.cited_files) != 1 or not (shown := view.shows(file := view.cited_files[0], line, line)):
        return None
    there = [each for each in file.code.facts.definitions if each.line == line and each.name] if file.code else []
    is_near = any(_fits(subject, assertion).holds is not False for subject in namesakes(view, name))
    if not there or is_near or assertion.last_line or name.lower() in re.findall(r"\w+", shown.text.lower()):
        return None
    return Outcome(False, f"{shown} defines `{there[0].name}`, not `{name}`", [shown])


def _where_used(whole: Excerpt, name: str) -> list[Excerpt]:
    used = next((found.start for found in whole.file.occurrences(name) if found.is_whole), None)
    return [whole._replace(start=used, end=used) if used else whole]


def _defined_elsewhere(view: View, assertion: Assertion) -> Outcome | None:
    """The evidence has it in another file. The file that is claimed could have one too, which withholds the proof."""
    if assertion.path in ("", CITED_FILE) or assertion.expect == "absent" or view.is_closed:
        return None
    shown = [
        subject for subject in namesakes(view, assertion.subject) if subject.header and not _only_passes_on(subject)
    ]
    claimed = [view.files.get(path) for path in view.files.named(assertion.path)]
    if not shown or not claimed or not (header := shown[0].header) or "declaration" in shown[0].definition.flags:
        return None
    if any(not isinstance(file, File) or _may_define(file, shown[0].definition.name) for file in claimed):
        return None
    return Outcome(False, f"{shown[0]} is defined at {header}, not in {assertion.path}", [header])


def prove_extends(view: View, assertion: Assertion) -> Outcome:
    """Never false, since a base that the header lacks may be the base of one that it has."""
    *owners, name = split_name(assertion.name)

    def extends(subject: Subject) -> Outcome:
        code, definition = subject.code, subject.definition
        if subject.is_type and name in map(last_name, definition.bases):
            for base in code.references(definition.span):
                line = subject.view.shows(subject.file, definition.line, max(definition.line, base.line))
                if base.role != "inherit" or base.name != name or next(code.around(base.position)) != definition:
                    continue
                joined_by = _NOT_INHERITED.intersection(
                    code.text(code.name_position(definition), base.position).split()
                )
                is_inherited = joined_by == ({assertion.manner} if assertion.manner == "implements" else set())
                is_meant = not owners or (code.qualifier(base.position) or "").split(".")[-len(owners) :] == owners
                if line and is_inherited and is_meant and code.language != "go":
                    return Outcome(True, f"{subject} {assertion.manner or 'extends'} `{assertion.name}`", [line])
        return doubt(f"the header of {subject} does not plainly extend `{assertion.name}`")

    return about(view.within(assertion.path), assertion, extends)
