"""Write the generated parts of the manual: man/, docs/settings.md and docs/languages.md. With --check, only compare."""

import json
import runpy
import sys
from itertools import groupby
from pathlib import Path

from man_page import man_page

from jevkit.cli.catalogue import programs
from jevkit.config.store import all_settings

PROJECT = Path(__file__).parent.parent
MARK = "<!-- `make docs` writes the rest. -->\n"


def settings_tables() -> str:
    lines = []
    settings = sorted(all_settings().values(), key=lambda setting: setting.key)
    for section, group in groupby(settings, lambda setting: setting.key.partition(".")[0]):
        lines += ["", f"### `[{section}]`", "", "| Setting | Default | Meaning |", "|---|---|---|"]
        for setting in group:
            meaning = setting.meaning.replace("|", r"\|")
            lines.append(f"| `{setting.key}` | `{json.dumps(setting.default)}` | {meaning} |")
    return "\n".join(lines) + "\n"


def pages() -> dict[Path, str]:
    settings = PROJECT / "docs/settings.md"
    man_pages = {PROJECT / f"man/{name}.1": man_page(name, command) for name, command in programs().items()}
    return man_pages | {settings: settings.read_text().partition(MARK)[0] + MARK + settings_tables()}


for path, text in pages().items():
    if sys.argv[1:] != ["--check"]:
        path.write_text(text)
    elif not path.exists() or path.read_text() != text:
        sys.exit(f"{path.relative_to(PROJECT)} is out of date; run make docs")
runpy.run_path(str(PROJECT / "tools/languages_page.py"))
