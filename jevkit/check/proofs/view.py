"""What a proof may look at, and what it finds."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, NamedTuple

from jevkit.check.assertions import CITED_FILE, CONSTRUCTOR, Assertion
from jevkit.check.files import Excerpt, File, Files
from jevkit.syntax.facts.model import CALLABLE_KINDS, CLASS_KINDS, Definition, last_name

if TYPE_CHECKING:
    from jevkit.check.code import Code


class Outcome(NamedTuple):
    # Whether the fact is so, whichever the claim expects; None when that cannot be told.
    holds: bool | None
    reason: str
    lines: Sequence[Excerpt] = ()
    lacks_subject: bool = False


def doubt(reason: str, *lines: Excerpt) -> Outcome:
    return Outcome(None, reason, lines)


class View:
    def __init__(
        self, excerpts: Sequence[Excerpt], files: Files, is_whole: bool = True, is_closed: bool = False
    ) -> None:
        self.excerpts = excerpts
        self.files = files
        # Every cited text is among the excerpts: none was refused, not found or from elsewhere.
        self.is_whole = is_whole
        # The excerpts are all the files that could hold the fact, so what they lack is nowhere.
        self.is_closed = is_closed
        self.name = "the tree" if is_closed else "the evidence"
        self._by_file: dict[File, list[Excerpt]] = {}
        for excerpt in excerpts:
            self._by_file.setdefault(excerpt.file, []).append(excerpt)
        self.cited_files = list(self._by_file)
        self._spans: dict[File, list[Excerpt]] = {}
        for file, cited in self._by_file.items():
            cited.sort(key=_start)
            joined = self._spans[file] = cited[:1]
            for excerpt in cited[1:]:
                if excerpt.start <= joined[-1].end + 1:
                    joined[-1] = joined[-1]._replace(end=max(joined[-1].end, excerpt.end))
                else:
                    joined.append(excerpt)

    def spans(self, file: File) -> list[Excerpt]:
        """A file's excerpts in order, joined where they touch."""
        return self._spans.get(file, [])

    def shows(self, file: File, start: int, end: int) -> Excerpt | None:
        """These lines, if they are all in the evidence."""
        spans = self.spans(file)
        if not (at := bisect_right(spans, start, key=_start)) or spans[at - 1].end < end:
            return None
        cited = self._by_file[file]
        nearest = (cited[index] for index in reversed(range(bisect_right(cited, start, key=_start))))
        return Excerpt(file, start, end, next((each.evidence for each in nearest if start <= each.end), ""))

    def shows_all(self, file: File) -> Excerpt | None:
        return self.shows(file, 1, len(file.lines))

    def within(self, path: str) -> View:
        """The part that is in the file that a claim names. An ambiguous name leaves nothing."""
        if not path or self.is_closed:
            return self
        meant = self.files.named(path) if path != CITED_FILE else None
        files = [file for file in self.cited_files if meant is None or file.path in meant]
        return View(self._by_file[files[0]] if len(files) == 1 else [], self.files, self.is_whole)


def _start(excerpt: Excerpt) -> int:
    return excerpt.start


def path_matches(pattern: str, path: str) -> bool:
    """Whether a path is that file, is in that folder, or fits that glob."""
    pattern = os.path.normpath(pattern)
    if pattern == ".":
        return not path.startswith("../")
    return (
        path == pattern
        or path.startswith(pattern + "/")
        or any(fnmatchcase(path, glob) for glob in (pattern, pattern.replace("**/", "")))
    )


def split_name(name: str) -> list[str]:
    parts = re.split(r"\.prototype\.|::|->|[.:#]", name.removesuffix("()").lstrip("@$"))
    return [part for part in parts if part] or [""]


class Subject(NamedTuple):
    """A definition that an assertion's subject may mean."""

    view: View
    file: File
    code: Code
    definition: Definition

    @property
    def header(self) -> Excerpt | None:
        return self.view.shows(self.file, self.definition.line, self.definition.line)

    @property
    def whole(self) -> Excerpt | None:
        return self.view.shows(self.file, self.definition.line, self.definition.end)

    @property
    def is_callable(self) -> bool:
        return self.definition.kind in CALLABLE_KINDS

    @property
    def is_type(self) -> bool:
        return self.definition.kind in CLASS_KINDS - {"object"}

    def __str__(self) -> str:
        symbol = self.definition.symbol
        module = max((name for name in self.code.facts.modules if symbol.startswith(name + ".")), key=len, default="")
        return f"`{symbol.removeprefix(module + '.')}`"


def namesakes(view: View, subject: str) -> list[Subject]:
    """The definitions that a name may mean in the cited files, within the cited lines or not."""
    *owners, name = split_name(subject)
    if name == CONSTRUCTOR:
        return [made for owner in namesakes(view, ".".join(owners)) for made in constructors(owner)]
    found = []
    for file in view.cited_files:
        if name not in file.text or not (code := file.code) or not code.has(name):
            continue
        modules = [
            word for word in os.path.splitext(file.path)[0].split("/") if word not in ("mod", "index", "__init__")
        ]
        for definition in code.definitions(name):
            holders = definition.symbol.split(".")[:-1]
            is_meant = not owners or owners in (holders[-len(owners) :], (modules + holders)[-len(owners) :])
            # In `{ parse }`, parse is defined elsewhere.
            is_shorthand = code.node(*definition.span).type.startswith("shorthand")
            if is_meant and definition.kind != "extension" and not is_shorthand:
                found.append(Subject(view, file, code, definition))
    return found


def constructors(owner: Subject) -> list[Subject]:
    """Only where a class's body shows them all: elsewhere its header or an extension may hold another."""
    is_closed = owner.code.is_script or owner.code.language in ("python", "java", "php", "ruby")
    return [
        owner._replace(definition=each)
        for each in (owner.code.facts.definitions if owner.is_type and is_closed else ())
        if (each.kind == "constructor" or each.name == "__init__")
        and each.symbol.rpartition(".")[0] == owner.definition.symbol
    ]


def about(view: View, assertion: Assertion, prove: Callable[[Subject], Outcome]) -> Outcome:
    """Prove something of the subject. Every cited definition of that name must give the same answer."""
    candidates = namesakes(view, assertion.subject)
    if not (cited := [subject for subject in candidates if subject.header]):
        return Outcome(None, f"{view.name} shows no definition of `{assertion.subject}`", lacks_subject=True)
    if assertion.kind and not (cited := [subject for subject in cited if is_kind(subject, assertion.kind)]):
        return doubt(f"`{assertion.subject}` is not plainly a {assertion.kind}")
    cited = [subject for subject in cited if _can_be_meant(subject, assertion.type)] or cited
    first, *others = outcomes = [prove(subject) for subject in cited]
    if any(other.holds != first.holds for other in others):
        return doubt(f"{view.name} has {len(cited)} definitions of `{assertion.subject}`, and they differ")
    is_against = first.holds is not None and first.holds != (assertion.expect != "absent")
    for other in candidates:
        # An overload or another clause is the same function; any namesake may be what a refuted claim meant.
        is_same = other.definition.symbol == cited[0].definition.symbol and first.holds is False
        if (is_against or is_same) and not other.header and "declaration" not in other.definition.flags:
            uncited = other._replace(view=View([other.file.whole()], view.files))
            if prove(uncited).holds == (not first.holds):
                return doubt(
                    f"{other.file.path}:{other.definition.line} has another `{assertion.subject}`, which differs"
                )
    return first._replace(lines=[line for outcome in outcomes for line in outcome.lines])


def _can_be_meant(subject: Subject, assertion_type: str) -> bool:
    """A field does not call, and a constructor has no base, though each may share its name with something that does."""
    match assertion_type:
        case "value" | "default":
            return not subject.is_callable or subject.definition.kind == "macro"
        case "extends":
            return subject.is_type
        case "parameter" | "parameters" | "returns":
            return subject.is_callable
    has_body = subject.is_callable and "declaration" not in subject.definition.flags
    return has_body or (assertion_type == "contains" and subject.is_type)


def is_kind(subject: Subject, kind: str) -> bool | None:
    """False only for a function taken for a type, or a struct for an enum, since other words are used loosely."""
    code, definition = subject.code, subject.definition
    line = subject.file.lines[definition.line - 1]
    keywords = re.findall(r"\w+", line[: max(0, line.find(definition.name))])
    is_function = subject.is_callable and (definition.kind != "macro" or kind == "macro")
    match kind:
        case "function" | "macro":
            fits = is_function and (kind == "function" or definition.kind == kind)
        case "method":
            fits = definition.kind in ("method", "constructor") or (is_function and code.language in ("ruby", "scala"))
        case "top-level function":
            fits = definition.kind == "function" and all(
                outer.kind == "module" or outer == definition for outer in code.around(definition.span[0])
            )
        case "async function":
            fits = is_function and "async" in keywords
        case "nested function":
            outer = next((each for each in code.around(definition.span[0]) if each != definition), None)
            fits = is_function and outer is not None and outer.kind in CALLABLE_KINDS
        case "static method" | "class method" | "property":
            decorators = [each.strip() for each in subject.file.lines[definition.start - 1 : definition.line]]
            is_static = kind == "static method" and definition.kind == "method" and "static" in keywords
            fits = is_function and (is_static or "@" + kind.replace(" ", "") in decorators)
        case "exception":
            names = (definition.name, *map(last_name, definition.bases))
            fits = subject.is_type and any(name.endswith(("Error", "Exception")) for name in names)
        case "type":
            fits = subject.is_type or definition.kind == "type"
        case "variable":
            fits = definition.kind in ("variable", "field", "object")
        case "constant":
            is_marked = definition.name.isupper() or {"const", "final", "val"} & set(keywords)
            in_group = code.node(*definition.span).type == "const_spec"
            fits = definition.kind in ("variable", "field", "object", "macro") and bool(is_marked or in_group)
        case _:
            fits = kind in keywords and (subject.is_type or definition.kind in ("module", "type"))
            fits = fits or (definition.kind == kind and kind != "class")
    if fits:
        return True
    if {kind, definition.kind} <= {"struct", "enum", "trait", "interface"} and code.language in ("rust", "go"):
        return None if {kind, definition.kind} == {"trait", "interface"} else False
    # In these a function may be a class, and a class a callable.
    is_loose = (
        code.is_script
        or code.language == "lua"
        or (subject.is_type and ("func" in line or definition.name.islower()))
        or definition.kind in ("constructor", "macro")
    )
    is_opposite = subject.is_type if "function" in kind or kind == "method" else is_function and kind in CLASS_KINDS
    return False if is_opposite and not is_loose else None


_PROSE_ENDINGS = (".md", ".markdown", ".rst", ".txt", ".adoc", ".json", ".jsonl", ".toml")


def is_prose(file: File) -> bool:
    """Whether a file can neither define nor call anything."""
    return file.path.endswith(_PROSE_ENDINGS)
