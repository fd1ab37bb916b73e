"""Add or remove one entry of a TOML table, in whatever form it is written, leaving the other statements as they are.

It works on statements because tomlkit counts the comments above a header as part of the table before it, and would
delete them with that table.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

import tomlkit

from jevkit.errors import JevError
from jevkit.records import Record

_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"{3,5}|"(?:[^"\\]|\\.)*+"|'{3}.*?'{3,5}|'[^']*'|#[^\n]*|[][{}\n]''', re.DOTALL
)


def load(text: str) -> Record:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise JevError(f"it cannot be parsed: not valid TOML ({error})") from None


def put(text: str, keys: Sequence[str], value: Record) -> str:
    """Set the table at `keys`, a section and a name. `load` has accepted the text."""
    section, name = keys
    text, start = drop(text, keys), 0
    for statement, defined in _statements(text):
        if section in defined and _assigns(statement, section):
            # Nothing can be added to an inline table from outside it.
            document: Any = tomlkit.parse(statement)
            document[section][name] = _inline(value)
            return text[:start] + tomlkit.dumps(document) + text[start + len(statement) :]
        start += len(statement)
    pairs = "".join(f"{tomlkit.key(key).as_string()} = {_inline(item).as_string()}\n" for key, item in value.items())
    return text + "\n" * bool(text) + "\n" * (text[-1:] not in ("", "\n")) + f"[{section}.{name}]\n{pairs}"


def drop(text: str, keys: Sequence[str]) -> str:
    section, name = keys
    kept: list[str] = []
    for statement, defined in _statements(text):
        if name not in defined.get(section, ()):
            kept.append(statement)
        elif _assigns(statement, section):
            document: Any = tomlkit.parse(statement)
            del document[section][name]
            kept.append(tomlkit.dumps(document))
        elif _is_header(statement) and kept[-1:] == ["\n"]:
            kept.pop()
    return "".join(kept)


def _statements(text: str) -> Iterator[tuple[str, Record]]:
    """Each header, assignment, comment or blank line, with what it defines, seen from the top of the document."""
    header = ""
    for statement in _split(text):
        if _is_header(statement):
            header = statement
            yield statement, tomllib.loads(statement)
        else:
            yield statement, tomllib.loads(header + statement) if tomllib.loads(statement) else {}


def _split(text: str) -> Iterator[str]:
    start = depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and not depth:
            yield text[start : token.end()]
            start = token.end()
    if start < len(text):
        yield text[start:]


def _is_header(statement: str) -> bool:
    return statement.lstrip().startswith("[")


def _assigns(statement: str, key: str) -> bool:
    return bool(re.match(rf"""\s*["']?{key}["']?\s*=""", statement))


def _inline(value: Any) -> tomlkit.items.Item:
    if not isinstance(value, dict):
        item: tomlkit.items.Item = tomlkit.item(value)
        return item
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table
