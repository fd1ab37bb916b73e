"""Assertions whose evidence is the whole tree, or the change since a revision."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from jevkit.check.assertions import Assertion
from jevkit.check.files import Excerpt, File, Files, flatten
from jevkit.check.proofs.prove import find_fact, prove
from jevkit.check.proofs.view import Outcome, View, doubt, is_prose, path_matches, split_name
from jevkit.errors import JevError
from jevkit.records import Summary

# A file that is skipped for one of these was meant to be searched.
_BLIND_SPOTS = ("too_large", "unreadable")


def _needle(assertion: Assertion) -> str:
    """Text that every file which matters to the assertion has."""
    if assertion.subject or assertion.callee:
        return split_name(assertion.subject or assertion.callee)[-1]
    # A sentence may misquote any word, and the near miss must be seen.
    return "" if assertion.manner else max(assertion.text.split(), key=len, default="")


def _view(candidates: Iterable[File], files: Files, assertion: Assertion) -> View:
    needle = _needle(assertion)
    return View([file.whole() for file in candidates if needle in file.text], files, is_closed=True)


def _under(assertion: Assertion, path: str) -> bool:
    return not assertion.path or path_matches(assertion.path, path)


def _searched(files: Files, assertion: Assertion) -> tuple[int, list[File], list[str]]:
    """Under the assertion's path: how many files were read, those that matter, and the paths that could not be read."""
    found = files.holding(_needle(assertion), partial(_under, assertion))
    return found.read, found.files, [path for path, reason in found.skipped.items() if reason in _BLIND_SPOTS]


def prove_in_tree(files: Files, assertion: Assertion) -> Outcome:
    if assertion.type == "file":
        paths = [path for path in files.listed if _under(assertion, path) and files.exists(path)]
        reason = f"{paths[0]} exists" if paths else f"the tree has no file {assertion.path}"
        return Outcome(bool(paths) != (assertion.expect == "absent"), reason)
    read, searched, blind = _searched(files, assertion)
    if not read:
        return doubt(f"no searchable file matches {assertion.path or 'the tree'}")
    outcome = prove(_view(searched, files, assertion), assertion)
    if blind and outcome.holds == (assertion.expect == "absent"):
        return doubt(f"{blind[0]} is too large or cannot be read")
    return outcome


class Change:
    """The files that differ from the merge base, as they were and as they are."""

    def __init__(self, since: str | None, files: Files, summary: Summary) -> None:
        self._since = since
        self._files = files
        self._summary = summary

    @cached_property
    def _sides(self) -> dict[str, tuple[File | None, File | None]]:
        if self._since is None:
            raise JevError("an assertion about the change needs --base REV")
        from jevkit.sources.change import changed_files

        paths, edits = changed_files(self._since, [self._files.paths.root], self._summary, self._files.paths.base)
        sides = {}
        for edit in edits:
            if (path := paths.shown(edit.entry.path)) not in self._files.own:
                old = None if edit.old is None else File(path, edit.old, self._since)
                sides[path] = old, None if edit.new is None else File(path, edit.new)
        return sides

    def prove(self, assertion: Assertion) -> Outcome:
        changed = {path: sides for path, sides in self._sides.items() if _under(assertion, path)}
        old = [file for file, _ in changed.values() if file]
        new = [file for _, file in changed.values() if file]
        is_known = changed or any(_under(assertion, path) for path in self._files.listed)
        if assertion.type == "file":
            return _file_change(assertion, changed) if is_known or assertion.expect != "unchanged" else _NO_SUCH_PATH
        if not is_known:
            return _NO_SUCH_PATH
        same: list[File] = []
        if assertion.expect in ("removed", "unchanged"):
            _, searched, blind = _searched(self._files, assertion)
            if blind:
                return doubt(f"{blind[0]} is too large or cannot be read")
            same = [file for file in searched if file.path not in changed]
        before, after = (find_fact(_view(side + same, self._files, assertion), assertion) for side in (old, new))
        if assertion.expect in ("present", "absent"):
            brought = _brought_in(assertion, before, after, old, new)
            is_right = None if brought.holds is None else brought.holds == (assertion.expect == "present")
            return brought._replace(holds=is_right)
        return _compare(assertion.expect, before, after)


_NO_SUCH_PATH = doubt("no file matches the path, now or at the base")


def _file_change(assertion: Assertion, changed: dict[str, tuple[File | None, File | None]]) -> Outcome:
    added = [path for path, (old, _) in changed.items() if not old]
    removed = [path for path, (_, new) in changed.items() if not new]
    verb, paths = {"added": ("adds", added), "removed": ("removes", removed)}.get(
        assertion.expect, ("touches", list(changed))
    )
    reason = f"the change {verb} {paths[0] if paths else f'no file {assertion.path}'}"
    return Outcome(bool(paths) != (assertion.expect in ("unchanged", "absent")), reason)


def _fresh(lines: Sequence[Excerpt], earlier: Sequence[Excerpt]) -> list[Excerpt]:
    """The lines that `earlier` lacks. A line that only moved is not new."""
    unmatched = Counter((line.file.path, flatten(line.text)) for line in earlier)
    in_place = []
    for line in lines:
        if unmatched[key := (line.file.path, flatten(line.text))]:
            unmatched[key] -= 1
        else:
            in_place.append(line)
    elsewhere = Counter(text for _, text in unmatched.elements())
    fresh = []
    for line in in_place:
        if elsewhere[text := flatten(line.text)]:
            elsewhere[text] -= 1
        else:
            fresh.append(line)
    return fresh


def _mentions(files: list[File], assertion: Assertion) -> list[Excerpt]:
    """The lines that name what the assertion is about."""
    name = split_name(assertion.callee)[-1] if assertion.callee else assertion.text or _needle(assertion)
    found: list[Excerpt] = []
    for file in files:
        if assertion.type == "contains" or not file.code:
            is_inert = assertion.type != "contains" and is_prose(file)
            found += [Excerpt(file, at.start, at.end) for at in file.occurrences(name) if at.is_whole and not is_inert]
        elif name in file.text:
            code, whole = file.code, (0, len(file.code.source))
            lines = {code.line_at(at) for word in (name, *code.aliases(name)) for at in code.mentions(word, whole)}
            found += [Excerpt(file, line, line) for line in sorted(lines)]
    return found


def _brought_in(assertion: Assertion, before: Outcome, after: Outcome, old: list[File], new: list[File]) -> Outcome:
    """Whether a line that the change adds or edits holds the fact."""
    if after.holds and (fresh := _fresh(after.lines, before.lines if before.holds else ())):
        is_sure = (
            before.holds is not None
            or before.lacks_subject
            or _fresh(_mentions(new, assertion), _mentions(old, assertion))
        )
        return Outcome(True, f"the change brings in {fresh[0]}", fresh) if is_sure else before
    is_by_name = assertion.type in ("calls", "contains", "defined")
    if after.holds is False or after.lacks_subject or (after.holds and not is_by_name):
        return Outcome(False, "no line of the change has it")
    if not is_by_name:
        return after
    if unclear := _fresh(_mentions(new, assertion), _mentions(old, assertion)):
        return doubt(f"the change mentions it at {unclear[0]}, but not plainly", unclear[0])
    return Outcome(False, "no line of the change has it")


def _compare(expect: str, before: Outcome, after: Outcome) -> Outcome:
    for side, when in ((before, "at the base"), (after, "now")):
        if side.holds is None and not side.lacks_subject:
            return side._replace(reason=f"{when}, {side.reason}")
    was, now = (list(side.lines) if side.holds else [] for side in (before, after))
    counts = f"places that have it: {len(was)} at the base, {len(now)} now"
    if expect == "added":
        return Outcome(len(now) > len(was), counts, _fresh(now, was))
    if expect == "removed":
        return Outcome(bool(was) and not now, counts, now or was)
    if not was and not now:
        return doubt("it is neither at the base nor here now")
    # Indentation counts, since it can change what code means.
    is_same = Counter((line.file.path, line.text) for line in was) == Counter(
        (line.file.path, line.text) for line in now
    )
    if is_same:
        return Outcome(True, f"it is at {now[0]} as it was at the base", now)
    return Outcome(False, f"it differs from the base ({counts})", _fresh(now, was) + _fresh(was, now) or now)
