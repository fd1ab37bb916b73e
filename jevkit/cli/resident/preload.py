"""What the resident process does ahead of time. None of it may read settings or start a thread."""

import pkgutil
from collections.abc import Iterable
from importlib import import_module

from jevkit.cli.start import COMMANDS
from jevkit.config.store import all_settings
from jevkit.index.manifest import code_version
from jevkit.syntax.languages import CORE, grammar

_PACKAGES = (
    *("tree", "syntax", "syntax.facts", "sources", "index", "graph"),
    *("rank", "judge", "search", "check", "render"),
)
# Imported inside functions, to keep a command that runs on its own quick.
_LIBRARIES = (
    *("concurrent.futures.process", "difflib", "jsonschema", "multiprocessing.popen_fork", "pathspec"),
    *("encodings.idna", "httpcore", "multiprocessing.synchronize", "tempfile", "tomllib", "webencodings"),
)


def preload(extra_modules: Iterable[str]) -> None:
    for name in (*(f"jevkit.cli.{command}" for command in COMMANDS), *_LIBRARIES, *extra_modules):
        import_module(name)
    for name in _PACKAGES:
        package = import_module(f"jevkit.{name}")
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    all_settings()
    code_version()
    for language in CORE:
        grammar(language.name)
