"""Which file or package an import names."""

import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from os.path import dirname, join, normpath
from typing import Any

from jevkit.graph.project import File, Project, shared_folders
from jevkit.graph.values import UNKNOWN, Namespace, Outside, Values
from jevkit.syntax.facts.model import INCLUDES
from jevkit.tree.roots import ancestors, is_within

_PYTHON_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_SCRIPT_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte")
_RUST_MODULES = ("mod.rs", "lib.rs", "main.rs")
_STAND_INS = re.compile(r"(?:^|/)_*(?:tests?|mocks?|stubs?|fakes?|fixtures|testdata)_*/")
_JSON_EXTRAS = r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])'


class Modules:
    """Works in absolute paths, since a root may lie inside the package that its files import by name."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._root = project.root.rstrip("/") + "/"
        self._found: dict[tuple[str, str], Values] = {}
        self._included: dict[File, dict[File, None]] = {}
        self._includes: dict[str, list[str]] = {}
        self._settings: dict[str, dict[str, Any]] = {}

    def find(self, file: File, specifier: str) -> Values:
        if (found := self._found.get((file.path, specifier))) is None:
            finder = getattr(self, "_" + file.rules.family, None)
            found = finder(self._root + file.path, specifier) if finder else UNKNOWN
            self._found[file.path, specifier] = found
        return found

    def _under_root(self, path: str) -> str | None:
        path = normpath(path) + "/"
        return path[len(self._root) : -1] if path.startswith(self._root) else None

    def _exists(self, path: str) -> bool:
        return self._under_root(path) in self.project.paths

    def _first(self, paths: Iterable[str]) -> Values:
        found = next(filter(self._exists, paths), None)
        return (self.project.file(self._under_root(found) or ""),) if found else ()

    def _called(self, name: str, near: str) -> list[str]:
        """The files of that name, the nearest first."""
        paths = (self._root + path for path in self.project.by_file_name.get(name, ()))
        return sorted(paths, key=lambda path: -shared_folders(path, near))

    def _text(self, path: str) -> str:
        return self.project.text(self._under_root(path) or "") if self._exists(path) else ""

    def _python(self, importer: str, specifier: str) -> Values:
        name = specifier.lstrip(".")
        path, top = name.replace(".", "/"), name.partition(".")[0]
        if dots := len(specifier) - len(name):
            return self.python_module(normpath(join(importer, "../" * dots, path))) or UNKNOWN
        folders = [folder for folder in ancestors(dirname(importer)) if not self._exists(folder + "/__init__.py")]
        if found := self._first(join(folder, path) + ending for folder in folders for ending in _PYTHON_ENDINGS):
            return found
        if top not in sys.stdlib_module_names:
            packages = [dirname(each) for each in self._called("__init__.py", importer) if f"/{top}/__init__" in each]
            packages += [each for each in self._called(top + ".py", importer) if each.endswith(f"/src/{top}.py")]
            elsewhere = [
                folder
                for folder in map(dirname, packages)
                if not self._exists(folder + "/__init__.py") and not _STAND_INS.search(folder[len(self._root) :] + "/")
            ]
            for folder in (*elsewhere, *folders):
                if found := self.python_module(join(folder, path)):
                    return found
        return (Outside(name.rpartition(".")[2]),)

    def python_module(self, path: str) -> Values:
        if found := self._first(path + ending for ending in _PYTHON_ENDINGS):
            return found
        is_package = is_within(self.project.root, path) or self._under_root(path) in self._python_folders
        return (Namespace("python", path),) if is_package else ()

    @cached_property
    def _python_folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self.project.paths if path.endswith(".py")}
        return {above for folder in folders for above in ancestors(folder)}

    def submodule(self, file: File, name: str) -> Values:
        folder, _, base = (self._root + file.path).rpartition("/")
        return self.python_module(f"{folder}/{name}") if base.startswith("__init__.py") else ()

    def _javascript(self, importer: str, specifier: str) -> Values:
        if specifier.startswith("."):
            return self._script([join(dirname(importer), specifier)]) or UNKNOWN
        found = self._script(self._mapped(importer, specifier)) or self._script(self._packaged(importer, specifier))
        return found or (UNKNOWN if specifier.startswith(("@/", "~", "#", "$")) else (Outside(specifier),))

    def _script(self, paths: Iterable[str]) -> Values:
        def spellings(path: str) -> Iterator[str]:
            stem = re.sub(r"\.[cm]?jsx?$", "", path)
            if path.endswith(_SCRIPT_ENDINGS):
                yield path
            yield from (base + ending for base in (stem, path + "/index") for ending in _SCRIPT_ENDINGS)

        return self._first(spelling for path in paths for spelling in spellings(normpath(path)))

    def _json(self, path: str) -> dict[str, Any]:
        if path not in self._settings:
            try:
                value = json.loads(re.sub(_JSON_EXTRAS, lambda found: found[1] or "", self._text(path)))
            except ValueError, RecursionError:
                value = None
            self._settings[path] = value if isinstance(value, dict) else {}
        return self._settings[path]

    def _mapped(self, importer: str, specifier: str) -> Iterator[str]:
        """Where `paths` and `baseUrl` in a tsconfig.json, or the usual aliases of the source folder, lead."""
        folders = list(ancestors(dirname(importer)))
        configs = [join(folder, name) for folder in folders for name in ("tsconfig.json", "jsconfig.json")]
        for config in (configs := list(filter(self._exists, configs))):
            settings = self._json(config)
            if isinstance(base := settings.get("extends"), str):
                inherited = normpath(join(dirname(config), base.removesuffix(".json") + ".json"))
                configs += [inherited] if inherited not in configs else []
            match settings.get("compilerOptions"):
                case dict(options):
                    folder = join(dirname(config), str(options.get("baseUrl", ".")))
                    yield from (join(folder, path) for path in _matching(options.get("paths"), specifier))
                    yield from [join(folder, specifier)] if "baseUrl" in options else []
        if specifier.startswith(("@/", "~/", "$lib/")):
            rest = specifier.removeprefix("$").removeprefix("@/").removeprefix("~/")
            yield from (join(folder, source, rest) for folder in folders for source in ("src", "."))

    def _packaged(self, importer: str, specifier: str) -> Iterator[str]:
        """The sources of a package in this tree. Its manifest mostly names built files, so it is tried last."""
        steps = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        name, rest = "/".join(steps[:length]), "/".join(steps[length:])
        folders = [
            dirname(path) for path in self._called("package.json", importer) if self._json(path).get("name") == name
        ]
        if not folders and not self._exists(self._root + "package.json"):
            folders = [
                folder for folder in ancestors(self.project.root) if folder.endswith("/" + name.rpartition("/")[2])
            ]
        for folder in folders:
            if not _STAND_INS.search(folder[len(self._root) :] + "/") or is_within(importer, dirname(folder)):
                yield from (join(folder, source, rest) for source in ("src", ".", "lib"))
                main = self._json(folder + "/package.json").get("main")
                yield from [join(folder, main)] if isinstance(main, str) and not rest else []

    def _go(self, importer: str, specifier: str) -> Values:
        manifests = self._called("go.mod", importer)
        for manifest in manifests:
            module = re.search(r"(?m)^module\s+\"?([^\s\"]+)", self._text(manifest))
            if module and is_within(specifier, module[1]):
                folder = self._under_root(dirname(manifest) + specifier[len(module[1]) :])
                if folder is not None and folder in self.project.by_folder:
                    return (Namespace("go", folder),)
        if not manifests and "." in specifier.partition("/")[0]:
            # With the module's name out of sight, the folder whose path ends most like the import is the package.
            steps = re.sub(r"/v\d+(?=/|$)", "", specifier).split("/")
            for ending in ("/" + "/".join(steps[start:]) for start in range(1, min(len(steps), 4))):
                for folder in self.project.by_folder:
                    if normpath(self._root + folder).endswith(ending):
                        return (Namespace("go", folder),)
        return (Outside(specifier),)

    def _rust(self, importer: str, name: str) -> Values:
        """The file of `mod name;`."""
        folders = (importer.removesuffix(".rs"), dirname(importer))
        return self._first(f"{folder}/{name}{ending}" for folder in folders for ending in (".rs", "/mod.rs")) or UNKNOWN

    def rust_parent(self, file: File) -> Values:
        path = self._root + file.path
        folder = dirname(dirname(path) if path.endswith("/mod.rs") else path)
        return self._first([*(join(folder, name) for name in _RUST_MODULES), folder + ".rs"]) or UNKNOWN

    def rust_crate(self, file: File, name: str) -> Values:
        """The root of the file's own crate, or of the one with that name."""
        path = self._root + file.path
        if name == "crate":
            roots = (join(folder, root) for folder in ancestors(dirname(path)) for root in ("lib.rs", "main.rs"))
            return self._first(roots) or (file,)
        return self._first([self._crates[name]]) if name in self._crates else ()

    @cached_property
    def _crates(self) -> dict[str, str]:
        crates = {}
        for library in self._called("lib.rs", ""):
            folder = dirname(library).removesuffix("/src")
            named = re.search(r'(?m)^name\s*=\s*"(.+)"', self._text(folder + "/Cargo.toml"))
            crates[(named[1] if named else os.path.basename(folder)).replace("-", "_")] = library
        return crates

    def _c(self, importer: str, specifier: str) -> Values:
        return self._first(self._headers(importer, specifier)) if specifier else (Namespace("c", ""),)

    def _headers(self, importer: str, specifier: str) -> list[str]:
        if self._exists(beside := normpath(join(dirname(importer), specifier))):
            return [beside]
        ending = "/" + specifier.replace("../", "")
        return [path for path in self._called(ending.rpartition("/")[2], importer) if path.endswith(ending)][:1]

    def included(self, file: File) -> Collection[File]:
        """The file and all that it includes, directly or not."""
        if file not in self._included:
            seen, level = dict.fromkeys([file]), [file]
            while level:
                reached = self.project.files({path: None for each in level for path in self._direct_includes(each)})
                level = [each for each in reached if each not in seen]
                seen |= dict.fromkeys(level)
            self._included[file] = seen
        return self._included[file]

    def _direct_includes(self, file: File) -> list[str]:
        if file.path not in self._includes:
            specifiers = [each.value[1] for each in file.facts.bindings(INCLUDES) if each.value]
            headers = [path for each in specifiers for path in self._headers(self._root + file.path, each)]
            self._includes[file.path] = [path[len(self._root) :] for path in headers]
        return self._includes[file.path]


def _matching(patterns: object, specifier: str) -> Iterator[str]:
    for pattern, targets in patterns.items() if isinstance(patterns, dict) else ():
        before, star, after = pattern.partition("*")
        if specifier == pattern or (star and specifier.startswith(before) and specifier.endswith(after)):
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (str(target).replace("*", middle) for target in (targets if isinstance(targets, list) else ()))
