"""Add or remove one member of a JSON file with comments and trailing commas, leaving every other byte as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from jevkit.errors import JevError
from jevkit.records import Record, parse_json

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)\*/)|/\*(?s:.*)")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*,|(,)(?=\s*[\]}}])")
_GAP = re.compile(r"[\s:,]*")
_SPACE = " \t\r\n"
_value_at = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str
    start: int
    value: int
    end: int


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """`text` with spaces over what the pattern's group matches, so that every position stays."""
    return pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0], text)


def load(text: str) -> Record:
    code = _blank(_COMMENT, text)
    if not code.strip(_SPACE):
        return {}
    document = parse_json(_blank(_TRAILING_COMMA, code), "it cannot be parsed")
    if not isinstance(document, dict):
        raise JevError("it does not hold a JSON object")
    return document


class _Object:
    """The object that `keys` lead to, or the last one on the way that exists; `missing` has the keys that are left."""

    def __init__(self, text: str, keys: Sequence[str]) -> None:
        self.code = _blank(_COMMENT, text)
        self._strict = _blank(_TRAILING_COMMA, self.code)
        self._enter(self.code.index("{"))
        self.missing = list(keys)
        while self.missing and (member := self.find(self.missing[0])):
            del self.missing[0]
            self._enter(member.value)

    def _enter(self, opening: int) -> None:
        self.opening = opening
        self.members: list[_Member] = []
        position = self._skip(opening + 1)
        while self._strict[position] != "}":
            key, key_end = _value_at(self._strict, position)
            _, end = _value_at(self._strict, value := self._skip(key_end))
            self.members.append(_Member(key, position, value, end))
            position = self._skip(end)
        self.closing = position

    def _skip(self, position: int) -> int:
        gap = _GAP.match(self._strict, position)
        assert gap is not None
        return gap.end()

    def find(self, key: str) -> _Member | None:
        found = [member for member in self.members if member.key == key]
        if len(found) > 1:
            raise JevError(f'"{key}" appears twice in one object')
        return found[0] if found else None

    def comma_after(self, member: _Member) -> int | None:
        position = self.code.find(",", member.end, self._skip(member.end))
        return position if position >= 0 else None


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set the value at `keys`, in the file's own indentation. `load` has accepted the text."""
    if not _blank(_COMMENT, text).strip(_SPACE):
        text += "\n" * (text[-1:] not in ("", "\n")) + "{}\n"
    holder = _Object(text, keys[:-1])
    first_indent = re.search(r'(?m)^[ \t]+(?=")', holder.code)
    step = first_indent[0] if first_indent else "  "

    def spelled(value: Any, indent: str) -> str:
        return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", "\n" + indent)

    if not holder.missing and (old := holder.find(keys[-1])):
        return text[: old.value] + spelled(value, _indent_at(text, old.start)) + text[old.end :]
    key, *inner = *holder.missing, keys[-1]
    for name in reversed(inner):
        value = {name: value}
    outer = _indent_at(text, holder.opening)
    addition = f"\n{outer}{step}{json.dumps(key)}: {spelled(value, outer + step)}"
    # At the end of the last line that holds a member or a comment.
    place = len(text[: holder.closing].rstrip(_SPACE))
    if line_end := re.search(r"\r?\n", text[place : holder.closing]):
        place += line_end.start()
    before, after = text[:place], text[place:]
    if not holder.members:
        return before + addition + f"\n{outer}" * (not line_end) + after
    if holder.comma_after(last := holder.members[-1]) is not None:
        return f"{before}{addition},{after}"
    return f"{before[: last.end]},{before[last.end :]}{addition}{after}"


def drop(text: str, keys: Sequence[str]) -> str:
    """Remove the member at `keys`, which exists, and the objects that this leaves with nothing in them."""
    holder = _Object(text, keys[:-1])
    member = holder.find(keys[-1])
    assert member is not None
    start = len(text[: member.start].rstrip(" \t").removesuffix("\n"))
    before, after = text[:start], text[member.end :]
    if (comma := holder.comma_after(member)) is not None:
        after = text[member.end : comma] + text[comma + 1 :]
    elif len(holder.members) > 1:
        comma = holder.comma_after(holder.members[-2])
        assert comma is not None
        before = text[:comma] + text[comma + 1 : start]
    if not before[holder.opening + 1 :].strip(_SPACE) and after.lstrip(_SPACE).startswith("}"):
        emptied = before.rstrip(_SPACE) + after.lstrip(_SPACE)
        return drop(emptied, keys[:-1]) if keys[:-1] else "" if emptied.strip(_SPACE) == "{}" else emptied
    # What follows must not slide into a line comment.
    ends_in_comment = _blank(_COMMENT, before + "}").endswith(" ")
    return before + "\n" * (ends_in_comment and not after.lstrip(" \t\r").startswith("\n")) + after
