"""What agents are told, and the marked block that carries it in a rules file."""

import re
from collections.abc import Iterator
from importlib.resources import files

from jevkit.errors import JevError

# The names of our entries in a client's list of servers, and of their blocks.
LOCAL, TEAM = "jevkit", "jevkit-team"

_SKILL_HEAD = """\
---
name: jevkit
description: >-
  Find code by what it does, list a symbol's callers and what a change affects, open the functions in a traceback, and
  check claims about code. Use it before grepping for guessed names or reading files to explore.
---

"""
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})(.*)")


def instructions(name: str) -> str:
    return (files(__package__) / "texts" / ("team.md" if name == TEAM else "code.md")).read_text("utf-8")


def skill() -> str:
    """A SKILL.md, for agents that load skills."""
    return _SKILL_HEAD + instructions(LOCAL)


def block(name: str) -> str:
    start, end = _markers(name)
    return f"{start}\n{instructions(name)}{end}\n"


def with_block(text: str, name: str) -> str:
    """A rules file with one current block: where the old one was, else at the end."""
    if spans := _spans(text, name):
        start, end = spans[0]
        return text[:start] + block(name) + _without_block(text[end:], name)
    return text + "\n" * bool(text) + "\n" * (text[-1:] not in ("", "\n")) + block(name)


def without_blocks(text: str) -> str:
    return _without_block(_without_block(text, TEAM), LOCAL)


def _without_block(text: str, name: str) -> str:
    for start, end in reversed(_spans(text, name)):
        # The blank line that set the block apart goes too, unless it now separates the user's paragraphs.
        was_set_apart = text.endswith("\n\n", 0, start) and text[end : end + 1] in ("", "\n")
        text = text[: start - was_set_apart] + text[end:]
    return text


def _markers(name: str) -> tuple[str, str]:
    return f"<!-- {name}:start (jev setup rewrites this block) -->", f"<!-- {name}:end -->"


def _spans(text: str, name: str) -> list[tuple[int, int]]:
    opening, closing = _markers(name)
    marks = [line for line in _unfenced_lines(text) if line[0].rstrip() in (opening, closing)]
    if [line[0].rstrip() for line in marks] != [opening, closing] * (len(marks) // 2):
        raise JevError(f"the {name}:start and {name}:end lines do not pair up; repair or delete them")
    return [(first.start(), last.end()) for first, last in zip(marks[::2], marks[1::2], strict=True)]


def _unfenced_lines(text: str) -> Iterator[re.Match[str]]:
    """Lines outside code fences, where a marker is only quoted. A fence that never closes hides nothing."""
    fence = ""
    held: list[re.Match[str]] = []
    for line in re.finditer(r".+\n?", text):
        mark = _FENCE.match(line[0])
        if not fence and mark and "`" not in mark[2]:
            fence = mark[1]
        elif not fence:
            yield line
        elif mark and mark[1].startswith(fence) and not mark[2].strip():
            fence, held = "", []
        else:
            held.append(line)
    yield from held
