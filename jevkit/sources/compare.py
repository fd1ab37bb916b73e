"""Edited files as patches."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jevkit.errors import JevError
from jevkit.sources.touched import Touched
from jevkit.sources.unified import FilePatch, read_patches
from jevkit.tree.git import start_git
from jevkit.tree.roots import Paths

# Every setting that could bend the output is overridden.
_COMPARE = """diff --no-index --text --no-ext-diff --no-textconv --no-color --no-relative --no-prefix -O/dev/null
    --unified=3 --inter-hunk-context=0 --diff-algorithm=myers --indent-heuristic --find-renames -l1000""".split()


class Edit(NamedTuple):
    """A file that differs. A text is None on the side that lacks the file."""

    entry: Touched
    old: str | None
    new: str | None


def compare(edits: Sequence[Edit], paths: Paths) -> Iterator[tuple[FilePatch, str, str]]:
    """Each edit's patch, with its old and new text, in the order of `edits`. A file that moved makes two into one."""
    found = {int((patch.new_path or patch.old_path or "").rpartition("/")[2]): patch for patch in _diff(edits)}
    sources = {
        at: int(patch.old_path.rpartition("/")[2]) for at, patch in found.items() if patch.is_rename and patch.old_path
    }
    moved = set(sources.values())
    for at, after in enumerate(edits):
        if at in moved:
            continue
        before = edits[sources.get(at, at)]
        old_path = None if before.old is None else paths.shown(before.entry.path)
        new_path = None if after.new is None else paths.shown(after.entry.path)
        old_mode, new_mode = before.entry.old_mode, after.entry.new_mode
        notes = [f"rename from {old_path}", f"rename to {new_path}"] if at in sources else []
        if not old_path or not new_path:
            notes.append(f"new file mode {new_mode}" if new_path else f"deleted file mode {old_mode}")
        elif old_mode != new_mode:
            notes += [f"old mode {old_mode}", f"new mode {new_mode}"]
        hunks = found[at].hunks if at in found else []
        yield (
            FilePatch(old_path, new_path, hunks, tuple(notes), is_rename=at in sources),
            before.old or "",
            after.new or "",
        )


def _diff(edits: Sequence[Edit]) -> Iterator[FilePatch]:
    """git compares numbered copies of the decoded texts, which no attribute of the repository can match."""
    if not edits:
        return iter(())
    with tempfile.TemporaryDirectory(prefix="jevkit-") as scratch:
        for side, texts in (("old", [edit.old for edit in edits]), ("new", [edit.new for edit in edits])):
            os.mkdir(f"{scratch}/{side}")
            for at, text in enumerate(texts):
                if text is not None:
                    with open(f"{scratch}/{side}/{at}", "wb") as file:
                        file.write(text.encode())
        settings = ("core.autocrlf=false", f"core.attributesFile={os.devnull}")
        process = start_git(scratch, *_COMPARE, "old", "new", config=settings)
        output, errors = process.communicate()
    # Exit 1 means that they differ, but is also given for some failures.
    if process.returncode != bool(output):
        raise JevError(f"git diff failed: {errors.decode(errors='replace').strip() or f'exit {process.returncode}'}")
    return read_patches(output.decode(errors="replace"))
