"""The definitions that a diff changes or removes."""

from collections.abc import Iterable
from textwrap import dedent

from jevkit.graph.edges import distinct
from jevkit.graph.project import REMOVED, File, Project, Symbol
from jevkit.graph.symbols import symbol_at
from jevkit.records import Record
from jevkit.syntax.facts import extract
from jevkit.tree.roots import Paths


def changed_symbols(project: Project, paths: Paths, changes: Iterable[Record]) -> list[Symbol]:
    """`changes` are the fragments of a diff."""
    found: list[Symbol] = []
    for change in changes:
        if not project.is_code(path := paths.under_root(change["path"])):
            continue
        file = project.file(path) if path in project.paths else None
        removed = [each for each in _before(project, path, change) if not (file and file.named(each.name))]
        # Where a definition was only taken out, the mark falls on the start of the next.
        is_gap = bool(removed) and "\n+" not in change.get("patch", "")
        if file and change.get("change") != "deleted":
            for line in change.get("marks") or range(change["start"], change["end"] + 1):
                if (symbol := symbol_at(file, line)) and not (is_gap and symbol.definition.start == line):
                    found.append(symbol)
        found += removed
    return distinct(found)


def _before(project: Project, path: str, change: Record) -> list[Symbol]:
    """The functions and types that the change's old lines define."""
    old = "\n".join(row[1:] for row in change.get("patch", "").split("\n") if row.startswith(("-", " ")))
    language = project.language(path)
    file = File(path, language, extract(dedent(old if path in project.paths else change["text"]), language))
    defined = [each.definition for each in file.symbols if each.name and (each.is_callable or each.is_class)]
    return [Symbol(file, each._replace(flags=(*each.flags, REMOVED))) for each in defined]
