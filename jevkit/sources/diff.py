"""A unified diff as fragments. Where the work tree holds its result, they are whole functions; else only its hunks."""

import os
from collections.abc import Iterator
from typing import BinaryIO

from jevkit.errors import JevError
from jevkit.records import Record, Summary
from jevkit.sources.hunks import patch_fragments
from jevkit.sources.plain import read_all
from jevkit.sources.unified import ADDED, NO_FILE, REMOVED, FilePatch, read_patches, without_prefix
from jevkit.sources.unjudged import check_secret, note_unjudged, passes_for_text
from jevkit.tree.exclusions import HEAD_BYTES, IGNORE_FILES, IgnoreFiles
from jevkit.tree.roots import Paths, find_root, is_within
from jevkit.tree.text import Skipped, decode, flaw_in, read_bytes, split_lines
from jevkit.tree.walk import Sources, note_flaws


def diff_fragments(stream: BinaryIO, summary: Summary, base: str = ".") -> Iterator[Record]:
    text = decode(data := read_all(stream, summary))
    if "\r" in text and "\n" not in text:
        raise JevError("the diff's lines end with CR alone; save it with LF or CRLF")
    note_flaws(summary, {"the diff": flaw_in(data, text)})
    patches = list(read_patches(text))
    if not patches and text.strip():
        hint = "; it is coloured, so add --no-color" if "\x1b[" in text else ""
        raise JevError(f"the input is not a unified diff{hint}")
    tree = _Tree(Paths(find_root(".", base), base), patches)
    summary.count("files", 0)
    summary.count("fragments", 0)
    for patch in patches:
        for part in tree.locate(patch):
            try:
                fragments = list(patch_fragments(part, *tree.texts(part)))
            except Skipped as skipped:
                note_unjudged(summary, part.new_path or part.old_path or "", skipped)
                continue
            summary.count("files")
            summary.count("fragments", len(fragments))
            yield from fragments


class _Tree:
    """The work tree that a diff is read beside."""

    def __init__(self, paths: Paths, patches: list[FilePatch]) -> None:
        self._paths = paths
        self._sources = Sources(paths)
        names = {os.path.basename(name or "") for patch in patches for name in (patch.old_path, patch.new_path)}
        # The rules from before the change are not at hand, so a diff that edits them gets none.
        self._rules = IgnoreFiles(paths.root, IGNORE_FILES if names.isdisjoint(IGNORE_FILES) else ())

    def locate(self, patch: FilePatch) -> list[FilePatch]:
        """The patch with paths from the working directory."""
        old, new = patch.old_path, patch.new_path
        if patch.labels:
            name = self._plain_name(*patch.labels)
            old, new = old and name, new and name
        # git gives paths from the root, unless it ran with --relative.
        folders = (self._paths.base, self._paths.root) if patch.labels else (self._paths.root, self._paths.base)
        folder = next((folder for folder in folders if os.path.lexists(f"{folder}/{new or old}")), folders[0])
        old, new = (name and os.path.relpath(os.path.join(folder, name), self._paths.base) for name in (old, new))
        patch = patch._replace(old_path=old, new_path=new)
        if patch.is_rename and self._is_ignored(new) and not self._is_ignored(old):
            return [patch._replace(new_path=None, hunks=[], is_rename=False), patch]
        return [patch]

    def _plain_name(self, old: str, new: str) -> str:
        """The file that two labels stand for. The old one is often a backup's."""
        name = new if new not in ("", NO_FILE) else old
        short = without_prefix(name) or name
        if all(label.startswith((prefix, NO_FILE)) for label, prefix in ((old, "a/"), (new, "b/"))):
            return short
        is_prefixed = old != new and without_prefix(old) == without_prefix(new)
        return short if is_prefixed and not os.path.lexists(os.path.join(self._paths.base, name)) else name

    def _is_ignored(self, shown: str | None) -> bool:
        absolute = os.path.normpath(os.path.join(self._paths.base, shown or "."))
        return is_within(absolute, self._paths.root) and bool(
            self._rules.ignores(absolute[len(self._paths.root) + 1 :])
        )

    def texts(self, patch: FilePatch) -> tuple[str | None, str | None]:
        """The whole file before and after, each if it can be known. Raises `Skipped` for one that is not judged."""
        path = patch.new_path or patch.old_path or ""
        if self._is_ignored(path):
            raise Skipped("ignored")
        rows = [row for hunk in patch.hunks for row in hunk]
        old, new = ("".join(row.text + "\n" for row in rows if row.sign != other) for other in (ADDED, REMOVED))
        check_secret(patch.old_path or path, old[:HEAD_BYTES].encode())
        check_secret(path, new[:HEAD_BYTES].encode())
        if patch.is_binary:
            if passes_for_text(path, self._head(path)):
                raise Skipped("no_patch", "the diff calls it binary; use --diff REV, or git diff --text")
            raise Skipped("binary", "a binary file")
        if not patch.old_path or not patch.new_path:
            is_whole = all((row.old if patch.old_path else row.new) == at for at, row in enumerate(rows, 1))
            return (old, new) if is_whole else (None, None)
        return self._around(patch)

    def _head(self, shown: str) -> bytes:
        try:
            return read_bytes(self._paths.absolute(self._paths.under_root(shown)), limit=2**63, most=HEAD_BYTES)
        except Skipped, JevError, ValueError:
            return b""

    def _around(self, patch: FilePatch) -> tuple[str | None, str | None]:
        """The work tree's file if the diff leads to it, and the file that it then started from."""
        try:
            text = self._sources.read(patch.new_path or "")
        except Skipped as skipped:
            if skipped.reason == "secret":
                raise
            return None, None
        lines, before, done = split_lines(text), [], 0
        for row in (row for hunk in patch.hunks for row in hunk):
            before += lines[done : row.new - 1]
            is_there = row.sign == REMOVED or lines[row.new - 1 : row.new] == [row.text.removeprefix("\ufeff")]
            if not is_there or row.new <= done or row.old != len(before) + 1:
                return None, None
            before += [row.text] * (row.sign != ADDED)
            done = row.new - (row.sign == REMOVED)
        return "".join(line + "\n" for line in before + lines[done:]), text
