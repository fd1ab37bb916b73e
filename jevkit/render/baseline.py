"""Known findings, which a gate waives. schemas/baseline.json defines the file."""

import hashlib
import json
import os
from collections.abc import Sequence
from textwrap import dedent

from jevkit.config.folders import replace_file
from jevkit.errors import JevError
from jevkit.records import Record, Summary, parse_json
from jevkit.sources.revision import text_before_change
from jevkit.tree.roots import Paths
from jevkit.tree.text import decode

FORMAT = 1


def rule_of(record: Record) -> str:
    if record["kind"] == "verdict":
        return f"claim-{record['verdict']}"
    return str(record.get("rule", {}).get("id", "match"))


def fingerprint(record: Record) -> str:
    """Names a finding by its rule and content, so that it survives a move and no edit."""
    if record["kind"] == "verdict":
        content = [record.get("text", record["id"]), *(lines["text"] for lines in record.get("lines", ()))]
    else:
        # What a change takes away is not in the text that it leaves.
        removed = [line for line in record.get("patch", "").split("\n") if line.startswith("-")]
        content = ["\n".join(line.rstrip() for line in dedent(record["text"]).split("\n")), *removed]
    # A cryptographic hash, or new code could be shaped to match a waived finding.
    return hashlib.sha256(json.dumps([rule_of(record), *content]).encode()).hexdigest()[:32]


def _path_under_root(record: Record, paths: Paths) -> str:
    return os.path.relpath(os.path.join(paths.base, record["path"]), paths.root) if "path" in record else ""


def write_baseline(file: str, findings: Sequence[Record], paths: Paths) -> None:
    """Add to what the file lists, since a run may cover only a change. Sorted and one a line, for review."""
    absolute = os.path.join(paths.base, file)
    if not os.path.isdir(os.path.dirname(absolute)):
        raise JevError(f"{file}: its folder does not exist")
    earlier = _entries(_read(absolute), file) if os.path.exists(absolute) and os.path.getsize(absolute) else []
    added = (
        {"path": _path_under_root(record, paths), "rule": rule_of(record), "fingerprint": fingerprint(record)}
        for record in findings
    )
    entries = {(entry["path"], entry["fingerprint"]): entry for entry in (*added, *earlier)}
    listed = ",".join(f"\n    {json.dumps(entries[key])}" for key in sorted(entries))
    replace_file(absolute, f'{{\n  "format": {FORMAT},\n  "findings": [{listed}\n  ]\n}}\n'.encode(), 0o644)


def _read(absolute: str) -> str:
    with open(absolute, "rb") as stream:
        return decode(stream.read())


def waive(findings: Sequence[Record], file: str, paths: Paths, summary: Summary) -> None:
    """Mark the findings that the baseline knows. A waiver follows a file that moves, but not a copy of its code."""
    known: dict[str, set[str]] = {}
    for entry in _entries(_trusted_text(file, paths, summary), file):
        known.setdefault(entry["fingerprint"], set()).add(entry["path"])
    for finding in findings:
        places, here = known.get(fingerprint(finding), set()), _path_under_root(finding, paths)
        gone = (path for path in sorted(places) if not os.path.lexists(paths.absolute(path)))
        if here not in places and (moved_from := next(gone, None)):
            places.symmetric_difference_update((moved_from, here))
        if here in places:
            finding["suppressed"] = True


def _trusted_text(file: str, paths: Paths, summary: Summary) -> str:
    """For a change it is the baseline at the merge base, or the change could waive its own findings."""
    text, earlier = _read(os.path.join(paths.base, file)), text_before_change(file, summary, paths.base)
    if earlier not in (None, text):
        summary.notice(f"{file}: the change edits it, so the version at the merge base is used")
    return text if earlier is None else earlier


def _entries(text: str, file: str) -> list[Record]:
    match parse_json(text, file):
        case {"format": int(version)} if version > FORMAT:
            raise JevError(f"{file}: written by a newer jevkit; upgrade to read it")
        case {"format": 1, "findings": list(entries)}:
            for number, entry in enumerate(entries, 1):
                if not isinstance(entry, dict) or not all(
                    isinstance(entry.get(name), str) for name in ("path", "fingerprint")
                ):
                    raise JevError(f'{file}: finding {number} needs a "path" and a "fingerprint"')
            return entries
    raise JevError(f"{file}: not a baseline; jev-render --write-baseline writes one")
