"""The change since a merge base as fragments. git names the files; what they hold is read here, byte for byte."""

import hashlib
import os
import stat
from collections.abc import Iterator, Sequence

from jevkit.config.settings import FILE_BYTES
from jevkit.errors import JevError
from jevkit.parallel import ordered_map
from jevkit.records import Record, Summary
from jevkit.sources.compare import Edit, compare
from jevkit.sources.hunks import patch_fragments
from jevkit.sources.revision import Objects, Revision, merge_base, open_objects
from jevkit.sources.touched import ABSENT, LINK, SUBMODULE, Touched, ignored_by, touched_paths
from jevkit.sources.unified import FilePatch
from jevkit.sources.unjudged import check_secret, has_nul, note_unjudged, passes_for_text, poses_as_utf16
from jevkit.tree.exclusions import IGNORE_FILES, IgnoreFiles
from jevkit.tree.git import git
from jevkit.tree.roots import Paths, work_tree
from jevkit.tree.text import Skipped, decode, flaw_in, is_damaged, read_bytes
from jevkit.tree.walk import Scope, note_flaws

_LFS_POINTER = b"version https://git-lfs"


def changed_files(rev: str, paths: Sequence[str], summary: Summary, base: str = ".") -> tuple[Paths, list[Edit]]:
    """What the work tree has changed since its merge base with `rev`: under `paths`, or else anywhere."""
    root = work_tree(os.path.realpath(base))
    if root is None:
        raise JevError("a change since a revision needs a git work tree")
    revision = Revision(root, merge_base(rev, root))
    summary.details["merge_base"] = revision.commit
    change = _Change(revision, _scope(revision, paths, base), summary)
    edits = list(change.edits("", revision.commit))
    note_flaws(summary, change.flaws)
    summary.count("files", len(edits))
    return change.scope.paths, edits


def changed_fragments(rev: str, paths: Sequence[str], summary: Summary, base: str = ".") -> Iterator[Record]:
    root_paths, edits = changed_files(rev, paths, summary, base)
    summary.count("fragments", 0)
    for fragments in ordered_map(_fragments, compare(edits, root_paths)):
        summary.count("fragments", len(fragments))
        yield from fragments


def _fragments(compared: tuple[FilePatch, str, str]) -> list[Record]:
    return list(patch_fragments(*compared))


def _scope(revision: Revision, named: Sequence[str], base: str) -> Scope:
    paths = Paths(revision.root, base)
    parts: list[str] = []
    for path in named:
        absolute = os.path.normpath(os.path.join(paths.base, path))
        # Both where it is and where it leads: the change may have made it a link to something that is unchanged.
        own = {paths.under_root(path), os.path.relpath(absolute, revision.root)}
        if not os.path.lexists(absolute) and not any(map(Scope(paths, tuple(own)).holds, revision.paths)):
            raise JevError(f"{path}: no such file or folder, now or at the merge base")
        parts += own
    return Scope(paths, tuple(parts) or ("",))


class _IgnoreFilesAtBase(IgnoreFiles):
    def __init__(self, revision: Revision, names: tuple[str, ...]) -> None:
        super().__init__(revision.root, names)
        self._revision = revision

    def read(self, path: str) -> str:
        return decode(self._revision.read(path) or b"")


class _Change:
    def __init__(self, revision: Revision, scope: Scope, summary: Summary) -> None:
        self.scope = scope
        self.flaws: dict[str, str] = {}
        self._revision = revision
        self._summary = summary
        self._rules = _IgnoreFilesAtBase(revision, IGNORE_FILES)
        self._limit = FILE_BYTES.get()

    def edits(self, folder: str, commit: str) -> Iterator[Edit]:
        """The edits in the repository at `folder`: "" for the root, or a submodule's path and a slash."""
        repository = self.scope.paths.absolute(folder)
        entries = [entry._replace(path=folder + entry.path) for entry in touched_paths(repository, commit)]
        with open_objects(repository) as objects:
            for entry in entries:
                try:
                    if self.scope.holds(entry.path) and (edit := self._edit(entry, objects)):
                        yield edit
                    if entry.new_mode == SUBMODULE:
                        yield from self._submodule(entry)
                except Skipped as skipped:
                    self._pass_over(entry.path, skipped)
        if not folder and (rewritten := {entry.path for entry in entries if entry.path.endswith(".gitignore")}):
            self._note_hidden(rewritten)

    def _pass_over(self, path: str, skipped: Skipped) -> None:
        note_unjudged(self._summary, self.scope.paths.shown(path), skipped)

    def _note_hidden(self, gitignores: set[str]) -> None:
        """Named and not read, since a file that someone chose to ignore may be private."""
        earlier = _IgnoreFilesAtBase(self._revision, (".gitignore",))
        for path in ignored_by(self._revision.root, gitignores):
            is_new = self.scope.holds(path) and path not in self._revision.paths
            if is_new and not earlier.ignores(path) and not self._rules.ignores(path):
                self._pass_over(path, Skipped("hidden", "the change itself adds it to .gitignore"))

    def _submodule(self, entry: Touched) -> Iterator[Edit]:
        folder = entry.path + "/"
        is_asked_for = self.scope.holds(entry.path) or any(part.startswith(folder) for part in self.scope.parts)
        if not is_asked_for or self._rules.ignores(folder):
            return
        repository = self.scope.paths.absolute(folder)
        if not os.path.lexists(repository + ".git"):
            if entry.old_id != entry.new_id:
                raise Skipped("submodule", "the submodule is not checked out")
            return
        try:
            if entry.old_mode == SUBMODULE:
                git(repository, "cat-file", "-e", start := entry.old_id)
            else:
                start = git(repository, "hash-object", "-t", "tree", "--stdin").decode().strip()
        except JevError:
            raise Skipped("submodule", "the submodule lacks its earlier commit; fetch its history") from None
        yield from self.edits(folder, start)

    def _edit(self, entry: Touched, objects: Objects) -> Edit | None:
        path, has_same_mode = entry.path, entry.old_mode == entry.new_mode
        if has_same_mode and self._is_unchanged(entry):
            return None
        if self._rules.ignores(path + "/" * (SUBMODULE in (entry.old_mode, entry.new_mode))):
            raise Skipped("ignored")
        old = None if entry.old_mode == ABSENT else self._stored(entry.old_mode, entry.old_id, objects)
        new = None if entry.new_mode == ABSENT else self._present(entry, objects)
        sides = [data for data in (old, new) if data is not None]
        is_whole = all(len(data) <= self._limit for data in sides)
        # A checkout may turn LF into CRLF.
        if not sides or (has_same_mode and is_whole and len({data.replace(b"\r\n", b"\n") for data in sides}) == 1):
            return None
        _check_judgeable(path, sides, is_whole)
        old_text, new_text = None if old is None or has_nul(old) else decode(old), None if new is None else decode(new)
        latest = sides[-1], new_text or old_text or ""
        if has_same_mode and old_text == new_text:
            if is_damaged(*latest):
                raise Skipped("undecodable", "only bytes that are not valid UTF-8 differ")
            return None
        self.flaws[self.scope.paths.shown(path)] = flaw_in(*latest)
        return Edit(entry, old_text, new_text)

    def _is_unchanged(self, entry: Touched) -> bool:
        """A quick yes for a file that was only touched, as all are in a copied repository."""
        if entry.new_id or entry.new_mode in (ABSENT, LINK, SUBMODULE):
            return entry.new_id == entry.old_id and bool(entry.new_id)
        try:
            status = os.lstat(absolute := self.scope.paths.absolute(entry.path))
            if not stat.S_ISREG(status.st_mode):
                return False
            digest = hashlib.new("sha1" if len(entry.old_id) == 40 else "sha256", b"blob %d\0" % status.st_size)
            with open(absolute, "rb", buffering=0) as file:
                while block := file.read(2**16):
                    digest.update(block)
        except OSError:
            return False
        return digest.hexdigest() == entry.old_id

    def _stored(self, mode: str, object_id: str, objects: Objects) -> bytes:
        return (
            f"Subproject commit {object_id}\n".encode()
            if mode == SUBMODULE
            else objects.blob(object_id, self._limit + 1)
        )

    def _present(self, entry: Touched, objects: Objects) -> bytes:
        absolute = self.scope.paths.absolute(entry.path)
        if entry.new_mode == SUBMODULE:
            try:
                return self._stored(
                    SUBMODULE, entry.new_id or git(absolute, "rev-parse", "HEAD").decode().strip(), objects
                )
            except JevError:
                return b"Subproject without a commit\n"
        if os.path.islink(absolute):
            return os.fsencode(os.readlink(absolute))
        # A sparse checkout leaves files out of the work tree.
        if entry.new_id and not os.path.lexists(absolute):
            return self._stored(entry.new_mode, entry.new_id, objects)
        return read_bytes(absolute, limit=2**63, most=self._limit + 1)


def _check_judgeable(path: str, sides: Sequence[bytes], is_whole: bool) -> None:
    """Raise `Skipped` unless the file can be shown to a judge. `sides` are its old and new bytes, or the only ones."""
    for data in sides:
        check_secret(path, data)
    first, last = sides[0], sides[-1]
    if has_nul(last):
        was_text = first and not has_nul(first) and not first.startswith(_LFS_POINTER)
        if was_text or passes_for_text(path, last):
            raise Skipped("nul_bytes", "it may be text, but it holds NUL bytes")
        raise Skipped("binary", "a binary file")
    if not is_whole:
        raise Skipped("too_large", FILE_BYTES.exceeded())
    if poses_as_utf16(last):
        raise Skipped("undecodable", "it is marked as UTF-16, but holds plain ASCII")
