"""The questions of `jev-pack --ask` and `--rules`."""

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import xxhash

from jevkit.errors import JevError
from jevkit.records import Record, Summary
from jevkit.tree.secrets import mask
from jevkit.tree.text import decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FORMAT = 1
SEVERITIES = ("error", "warning", "note")

_FIELDS: dict[str, tuple[str, Callable[[Any], object]]] = {
    "id": ("a word", lambda value: isinstance(value, str) and re.fullmatch(r"[\w./-]+", value)),
    "question": ("text", lambda value: isinstance(value, str) and value.strip()),
    "globs": (
        'a list of patterns such as ["src/**/*.py"]',
        lambda value: isinstance(value, list) and value and all(isinstance(glob, str) and glob for glob in value),
    ),
    "threshold": ("a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1),
    "severity": ("error, warning or note", lambda value: value in SEVERITIES),
}


class Rule(NamedTuple):
    # As a fragment carries it.
    record: Record
    globs: GitIgnoreSpec | None = None

    def covers(self, *names: str) -> bool:
        return self.globs is None or any(map(self.globs.match_file, names))


def asked_rule(question: str) -> Rule:
    """Its id follows from its words, so that a baseline outlives a change in the order of the questions."""
    if not (question := mask(" ".join(question.split()))):
        raise JevError("--ask needs a question")
    words = "-".join(re.findall(r"[a-z0-9]+", question.lower())[:6]) or "ask"
    digest = xxhash.xxh3_64_hexdigest(question.encode(errors="replace"))[:6]
    return Rule({"id": f"{words}-{digest}", "question": question})


def read_rules(path: str, summary: Summary, base: str = ".") -> list[Rule]:
    """When the input is a change, the rules from before it win, or it could exempt itself by editing them."""
    from jevkit.sources.revision import text_before_change

    with open(os.path.join(base, path), "rb") as file:
        rules = _parse(decode(file.read()), path)
    if (old_text := text_before_change(path, summary, base)) is None:
        return rules
    try:
        old_rules = _parse(old_text, path)
    except JevError as error:
        summary.notice(f"the rules from before the change cannot be used: {error}")
        return rules
    if edited := [rule.record["id"] for rule in old_rules if rule not in rules]:
        summary.notice(f"{path}: the change edits or removes {', '.join(edited)}; the earlier version still applies")
    old_ids = {rule.record["id"] for rule in old_rules}
    return old_rules + [rule for rule in rules if rule.record["id"] not in old_ids]


def _parse(text: str, path: str) -> list[Rule]:
    import tomllib

    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise JevError(f"{path}: not valid TOML: {error}") from None
    if document.pop("format", FORMAT) != FORMAT:
        raise JevError(f"{path}: written for a newer jevkit; upgrade to read it")
    tables = document.pop("rule", None)
    if document or not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise JevError(f"{path}: expected only [[rule]] tables, each with an id and a question")
    return [_rule(table, f"{path}: rule {number}") for number, table in enumerate(tables, 1)]


def _rule(table: dict[str, Any], where: str) -> Rule:
    for name in (*table, "id", "question"):
        if name not in _FIELDS:
            raise JevError(f"{where}: there is no field {name}; a rule has {', '.join(_FIELDS)}")
        expected, is_valid = _FIELDS[name]
        if not is_valid(table.get(name)):
            raise JevError(f"{where}: {name} must be {expected}")
    if "\ufffd" in str(table):
        raise JevError(f"{where}: the file is not UTF-8; save it as that")
    globs = table.pop("globs", None)
    return Rule(table | {"question": mask(table["question"].strip())}, _globs(globs, where) if globs else None)


def _globs(patterns: list[str], where: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    # A pattern that quietly matched nothing would switch its rule off.
    if odd := next((pattern for pattern in patterns if re.search(r"\{.*,.*\}|\\[\w*]|^#", pattern)), None):
        raise JevError(f"{where}: globs are as in .gitignore, with / between folders and no braces, unlike {odd}")
    patterns = [re.sub(r"^(!?)\./", r"\1/", pattern) for pattern in patterns]
    try:
        return GitIgnoreSpec.from_lines(["*", *patterns] if patterns[0].startswith("!") else patterns)
    except (ValueError, re.error) as error:
        raise JevError(f"{where}: {error}") from None
