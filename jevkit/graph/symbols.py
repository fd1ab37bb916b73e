"""The definitions that a user means by a name, a qualified name or a place."""

import os
import re
from collections.abc import Iterable

from jevkit.errors import JevError
from jevkit.graph.edges import Graph, distinct
from jevkit.graph.project import File, Project, Symbol
from jevkit.graph.values import AS_ANY, Instance, Named, merged
from jevkit.index.terms import split_words
from jevkit.syntax.facts.model import FILE_SCOPE, VARIABLE_KINDS
from jevkit.tree.roots import Paths

_MOST_SUGGESTIONS = 5
_PLACE = r"(.+?):(\d{1,9})(?::\d+)?"
_SEPARATORS = r"::|->|[.#:/\\]"
# Files that stand for their folder.
_FOLDER_FILES = ("__init__", "index", "mod", "lib")


def find_symbols(graph: Graph, paths: Paths, spelled: str) -> list[Symbol]:
    if place := re.fullmatch(_PLACE, spelled):
        path = _path_of(graph.project, paths, place[1])
        symbol = symbol_at(graph.project.file(path), int(place[2])) if path in graph.project.paths else None
        found = [symbol] if symbol else []
    else:
        found = _named(graph, spelled.strip().removesuffix("()"))
    return in_order(distinct(body for each in found for body in graph.targets.bodies(each)))


def in_order(symbols: Iterable[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda each: (each.file.path, each.definition.span))


def why_not_found(project: Project, paths: Paths, spelled: str) -> str:
    if not (place := re.fullmatch(_PLACE, spelled)):
        near = ", ".join(_near_names(project, spelled))
        return f"nothing here defines {spelled[:200]}" + f"; did you mean {near}?" * bool(near)
    if _path_of(project, paths, place[1]) in project.paths:
        return f"{spelled} is not in a definition"
    return f"{place[1]} is not a searched file; jev-walk --skipped says what is left out"


def _path_of(project: Project, paths: Paths, shown: str) -> str:
    """A path from the working directory, or else from the root."""
    if "\0" not in shown and os.path.exists(os.path.join(paths.base, shown)):
        return paths.under_root(shown)
    if shown not in project.paths:
        raise JevError(f"{shown[:200]}: no such file")
    return shown


def symbol_at(file: File, line: int) -> Symbol | None:
    """The definition that is named on a line, or else the innermost around it."""
    around = [each for each in file.symbols if each.name and each.definition.start <= line <= each.definition.end]
    around = [each for each in around if each.kind != "module"]
    named = [each for each in around if each.definition.line == line and not _is_inside_function(each)]
    functions = [each for each in around if each.definition.line == line and each.is_callable]
    outer = [each for each in around if each.is_callable or not _is_inside_function(each)]
    return next(iter(functions or named or reversed(outer)), None)


def _is_inside_function(symbol: Symbol) -> bool:
    """Also true of a field that a method assigns to."""
    around = symbol.file.around_position(symbol.definition.span[0])
    return any(each.is_callable and each is not symbol for each in around)


def _named(graph: Graph, spelled: str) -> list[Symbol]:
    project, (*qualifiers, name) = graph.project, re.split(_SEPARATORS, spelled)
    if not name:
        raise JevError("a symbol is a name, a qualified name or PATH:LINE")
    found = project.definitions(name)
    # Go writes `(*Type).Method`.
    if qualifiers := [each.strip("(*)") for each in qualifiers if each]:
        steps = {each: _steps(project, each) for each in found}
        exact = [each for each in found if any(way[-len(qualifiers) :] == qualifiers for way in steps[each])]
        loose = [each for each in found if any(_holds_in_order(way, qualifiers) for way in steps[each])]
        found = project.definitions(spelled) or exact or _lent(graph, qualifiers[-1], name) or loose
    classes = {each.definition.symbol for each in found if each.is_class}
    found = [each for each in found if each.definition.symbol.rpartition(".")[0] not in classes]
    found = [each for each in found if each.kind != "module"]
    return [each for each in found if each.kind not in VARIABLE_KINDS] or found


def _lent(graph: Graph, holder: str, name: str) -> list[Symbol]:
    """What a class of that name inherits, or a package of that name re-exports."""
    project, resolver = graph.project, graph.resolver
    classes = [each for each in project.definitions(holder) if each.is_class]
    found = merged(resolver.types.members(Instance(each), name, AS_ANY) for each in classes)
    entry = re.compile(rf"(?:^|/){re.escape(holder)}/(?:src/)?(?:{'|'.join(_FOLDER_FILES)})\.\w+$")
    paths = [path for path in project.paths if holder in (whole := f"{project.root}/{path}") and entry.search(whole)]
    packages = project.files(filter(project.is_code, paths))
    found += merged(resolver.names.in_module(file, FILE_SCOPE, name, AS_ANY) for file in packages)
    return [each.symbol for each in found if isinstance(each, Named)]


def _steps(project: Project, symbol: Symbol) -> list[list[str]]:
    """The ways to qualify a definition: by its namespace, by its module and by its file."""
    *folders, file_name = f"{project.root}/{symbol.file.path}".split("/")
    stem, owners = file_name.partition(".")[0], symbol.label.split(".")[:-1]
    module = folders if stem in _FOLDER_FILES else [*folders, stem]
    return [symbol.definition.symbol.split(".")[:-1], module + owners, folders + file_name.split(".") + owners]


def _holds_in_order(steps: list[str], wanted: list[str]) -> bool:
    remaining = iter(steps)
    return all(step in remaining for step in wanted)


def matching(graph: Graph, fragment: str, kinds: Iterable[str]) -> list[Symbol]:
    """Definitions whose name holds the fragment, whatever the case: the same name first, then names that start so."""
    project, (*qualifiers, wanted) = graph.project, re.split(_SEPARATORS, fragment.casefold())
    paths = [path for path in project.paths if project.is_code(path) and wanted in project.text(path).casefold()]
    found = [
        symbol
        for file in project.files(paths)
        for name in file.facts.bound_names
        if wanted in name.casefold()
        for symbol in file.named(name)
        if symbol.name == name
        and (not kinds or symbol.kind in kinds)
        and (symbol.kind != "module" or "module" in kinds)
        and _holds_in_order(symbol.definition.symbol.casefold().split("."), qualifiers)
    ]

    def standing(symbol: Symbol) -> tuple[object, ...]:
        name = symbol.name.casefold()
        return name != wanted, symbol.kind in VARIABLE_KINDS, not name.startswith(wanted), symbol.has("declaration")

    return sorted(in_order(distinct(found)), key=standing)


def _near_names(project: Project, spelled: str) -> list[str]:
    """Defined names that are like one that is not. Only the files that have the likest words are parsed."""
    from difflib import get_close_matches

    name = re.split(_SEPARATORS, spelled)[-1][:100]
    if same := [each.label for each in project.definitions(name) if each.kind != "module"]:
        return get_close_matches(spelled, dict.fromkeys(same), _MOST_SUGGESTIONS, 0)
    seen: set[bytes] = set()
    for path in filter(project.is_code, project.paths):
        seen.update(split_words(project.text(path)))
    alike: dict[str, list[str]] = {}
    for word in sorted(word.decode() for word in seen if abs(len(word) - len(name)) <= 4):
        alike.setdefault(word.casefold(), []).append(word)
    close = [word for key in get_close_matches(name.casefold(), alike, 12, 0.72) for word in alike[key]]
    return [word for word in close if project.is_defined(word)][:_MOST_SUGGESTIONS]
