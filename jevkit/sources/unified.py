"""Read unified diffs. unidiff reads the hunks; git's headers are read here, since it misreads odd file names."""

import codecs
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchedFile, PatchSet

from jevkit.errors import JevError

ADDED, REMOVED, CONTEXT = "+", "-", " "

_GIT_HEADER = "diff --git "
NO_FILE = "/dev/null"
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_EXTENDED_HEADERS = re.compile(
    r"(?:(?:(?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) .*\n)*"
)


class Row(NamedTuple):
    sign: str
    # The line's number on each side. On a side that lacks the line, it is the number of the next one.
    old: int
    new: int
    text: str
    ends_line: bool = True


class FilePatch(NamedTuple):
    # None for the side on which the file does not exist.
    old_path: str | None
    new_path: str | None
    hunks: list[list[Row]]
    # git's lines for what hunks cannot say, such as "new mode 100755".
    notes: tuple[str, ...] = ()
    is_binary: bool = False
    is_rename: bool = False
    # For a diff without git's headers, the two names as written: only the work tree can tell a prefix from a folder.
    labels: tuple[str, str] | None = None


def read_patches(diff: str) -> Iterator[FilePatch]:
    """Every file in a diff. Text around them, such as a commit message, is passed over."""
    if re.search(r"(?m)^diff --(?:cc|combined) ", diff):
        raise JevError("a merge's combined diff cannot be read; diff against one parent, as with git show -m")
    # No line of a hunk can start like this, whatever the file holds.
    plain, *sections = re.split(f"(?m)^(?={_GIT_HEADER})", diff.removesuffix("\n") + "\n")
    yield from map(_plain_patch, _parse(plain))
    for section in sections:
        yield from _git_patches(section)


def _parse(text: str, name: str = "") -> list[PatchedFile]:
    try:
        return list(PatchSet(text))
    except (UnidiffParseError, ValueError) as error:
        cause = str(error).partition("\n")[0][:120]
        raise JevError(f"the diff{f' of {name}' if name else ''} is damaged or cut short ({cause})") from None


def _plain_patch(file: PatchedFile) -> FilePatch:
    labels = unquote(file.source_file), unquote(file.target_file)
    old, new = (None if name == NO_FILE else name or None for name in labels)
    if not (new or old) or not (file or file.is_binary_file):
        raise JevError(f"the diff of {file.target_file} is damaged or cut short (it has no hunk)")
    # diff -N gives a missing file its name, and the start of 1970 as its time.
    old = None if file.is_added_file and _is_epoch(file.source_timestamp) and new else old
    new = None if file.is_removed_file and _is_epoch(file.target_timestamp) and old else new
    return FilePatch(old, new, [_rows(hunk) for hunk in file], is_binary=file.is_binary_file, labels=labels)


def _is_epoch(timestamp: str | None) -> bool:
    return (timestamp or "").startswith(("1970-01-01", "1969-12-31"))


def _git_patches(section: str) -> Iterator[FilePatch]:
    first, _, rest = section.partition("\n")
    headers = _EXTENDED_HEADERS.match(rest)
    assert headers is not None
    body = rest[headers.end() :]
    notes = tuple(line for line in headers[0].split("\n")[:-1] if "index" not in line.split(" ")[:2])
    said = {" ".join(words[:2]): words[-1] for note in notes if (words := note.split(" ", 2))}
    old, new = said.get("rename from") or said.get("copy from"), said.get("rename to") or said.get("copy to")
    old, new = (unquote(old), unquote(new)) if old and new else _header_names(first.removeprefix(_GIT_HEADER))
    is_binary = body.startswith(("Binary files ", "GIT binary patch"))
    files = _parse(body.partition("\n")[2] if is_binary else body, new)
    hunks = [_rows(hunk) for hunk in files.pop(0)] if body.startswith("--- ") and files else []
    if not hunks and (body.startswith("--- ") or not (notes or is_binary)):
        raise JevError(f"the diff of {new} is damaged or cut short (it has no hunk)")
    is_added, is_deleted = "new file" in said, "deleted file" in said and "new file" not in said
    yield FilePatch(
        None if is_added else old, None if is_deleted else new, hunks, notes, is_binary, is_rename="rename to" in said
    )
    yield from map(_plain_patch, files)


def _header_names(names: str) -> tuple[str, str]:
    """The two names after `diff --git`, without their prefixes, whichever git is set to use."""
    quoted = re.fullmatch(f'({_QUOTED}) (.+)|([^"]+) ({_QUOTED})', names)
    if quoted:
        pairs = [(unquote(quoted[1] or quoted[3]), unquote(quoted[2] or quoted[4]))]
    else:
        # Spaces are not quoted, but the name is the same on both sides, so the gap is near the middle.
        gaps = sorted((gap.start() for gap in re.finditer(" ", names)), key=lambda at: abs(2 * at - len(names)))
        pairs = [(names[:at], names[at + 1 :]) for at in gaps[:16]]
    for old, new in pairs:
        if old == new and new:
            return old, new
        if (name := without_prefix(new)) == without_prefix(old) and name:
            return name, name
    # git diff --no-index compares files of different names.
    for old, new in pairs:
        if without_prefix(old) and without_prefix(new):
            return without_prefix(old), without_prefix(new)
    raise JevError(f"the diff is damaged (no two file names in: {_GIT_HEADER}{names[:120]})")


def without_prefix(name: str) -> str:
    return name.partition("/")[2] if "/" in name else name


def unquote(name: str) -> str:
    """git and diff write an unusual name as a C string."""
    if not re.fullmatch(r'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})+"', name):
        return name
    return os.fsdecode(codecs.decode(os.fsencode(name[1:-1]), "unicode_escape").encode("latin-1"))


def _rows(hunk: Hunk) -> list[Row]:
    # A side without lines is numbered by the line before the gap.
    old = max(1, hunk.source_start + (not hunk.source_length))
    new = max(1, hunk.target_start + (not hunk.target_length))
    rows: list[Row] = []
    for line in hunk:
        if (sign := line.line_type) in (ADDED, REMOVED, CONTEXT):
            rows.append(Row(sign, old, new, line.value.removesuffix("\n")))
            old += sign != ADDED
            new += sign != REMOVED
        elif sign == "\\" and rows:
            rows[-1] = rows[-1]._replace(ends_line=False)
    return rows
