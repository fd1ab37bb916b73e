"""Rewrite the tables at the end of docs/languages.md from those in the code. With --check, only compare."""

import sys
from pathlib import Path
from textwrap import fill

from jevkit.syntax.languages import EXTRA, LANGUAGES, TEXT, lexer_extensions
from jevkit.syntax.levels import LEVELS, level

PAGE = Path(__file__).parent.parent / "docs/languages.md"
MARK = "<!-- `make docs` writes the rest. -->\n"


def tables() -> str:
    lines = ["", "## Levels", "", "| Level | Meaning |", "|---|---|"]
    lines += [f"| {name} | {meaning} |" for name, meaning in LEVELS.items()]
    lines += ["", "## Each language", "", "| Language | Level | Without the extra | Files |", "|---|---|---|---|"]
    for name in sorted(LANGUAGES.keys() - {TEXT}):
        language = LANGUAGES[name]
        without = level(name, with_grammar=False) if language in EXTRA else ""
        lines.append(f"| {name} | {level(name, bool(language.grammar))} | {without} | `{language.files}` |")
    others = sorted(set(lexer_extensions().values()) - LANGUAGES.keys())
    lines += ["", "These are lexed, and known by the extensions that Pygments gives them:", ""]
    return "\n".join([*lines, fill(", ".join(others), 120, break_on_hyphens=False), ""])


written = PAGE.read_text()
current = written.partition(MARK)[0] + MARK + tables()
if sys.argv[1:] != ["--check"]:
    PAGE.write_text(current)
elif written != current:
    sys.exit(f"{PAGE.name} is out of date; run make docs")
