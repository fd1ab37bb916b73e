"""Bring an index up to date with the tree."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import tantivy

from jevkit import progress
from jevkit.config.settings import EXTENSIONS, FILE_BYTES
from jevkit.index.corpus import writing
from jevkit.index.documents import FileDocuments, file_documents
from jevkit.index.manifest import UNSETTLED, Manifest, is_settled
from jevkit.parallel import ordered_map
from jevkit.syntax.chunks import chunk_text
from jevkit.syntax.languages import language_of
from jevkit.tree.exclusions import RULE_FILES, check_content
from jevkit.tree.text import Skipped, content_hash, decode, flaw_in, read_bytes
from jevkit.tree.walk import listed_rules


class _Job(NamedTuple):
    path: str
    wanted: bool
    indexed_hash: str


class _Reading(NamedTuple):
    path: str
    settled: bool
    hash: str = ""
    # None when the content is as indexed, or is skipped.
    documents: FileDocuments | None = None
    skip: tuple[str, str] | None = None
    flaw: str = ""


def refresh(index: tantivy.Index, root: str, old: Manifest, paths: list[str], stamps: list[int]) -> None:
    """Commit the files whose `stamps` differ from the manifest's. The stamps were taken before any file is read."""
    old_stamps, stamp_of = dict(zip(old.paths, old.stamps, strict=True)), dict(zip(paths, stamps, strict=True))
    hashes = dict(zip(old.paths, old.hashes, strict=True))
    term_counts = dict(zip(old.paths, old.term_counts, strict=True))
    changed = [path for path, stamp in stamp_of.items() if old_stamps.get(path) != stamp]
    gone = [path for path in old.paths if path not in stamp_of]
    if any(path.endswith(RULE_FILES) for path in (*changed, *gone)):
        changed = paths
    skips, flaws, churn = dict(old.skips), dict(old.flaws), old.churn
    with writing(index) as writer:
        for reading in progress.track(_read_files(root, paths, changed, hashes), "Indexing", len(changed)):
            path = reading.path
            if hashes.get(path) and reading.hash != hashes[path]:
                writer.remove(path)
                term_counts[path], churn = 0, churn + 1
            if reading.documents:
                writer.add(reading.documents)
                term_counts[path] = reading.documents.term_count
            hashes[path] = reading.hash
            skips.pop(path, None)
            if reading.skip:
                skips[path] = reading.skip
            flaws[path] = reading.flaw
            if not reading.settled:
                stamp_of[path] = UNSETTLED
        for path in gone:
            writer.remove(path)
            skips.pop(path, None)
            flaws.pop(path, None)
        manifest = Manifest(
            old.version,
            paths,
            list(stamp_of.values()),
            [hashes[path] for path in paths],
            [term_counts.get(path, 0) for path in paths],
            skips,
            {path: flaw for path, flaw in flaws.items() if flaw},
            churn + len(gone),
        )
        writer.set_manifest(sum(manifest.term_counts), tuple(manifest))


def _read_files(root: str, listed: list[str], changed: list[str], hashes: dict[str, str]) -> Iterator[_Reading]:
    rules, jobs = listed_rules(root, listed), []
    for path in changed:
        try:
            jobs.append(_Job(path, rules.check(path), hashes.get(path, "")))
        except Skipped as skipped:
            settled = not path.endswith(RULE_FILES) or is_settled(f"{root}/{path}")
            yield _Reading(path, settled, skip=(skipped.reason, skipped.detail))
    yield from ordered_map(partial(_read, root, FILE_BYTES.get(), EXTENSIONS.get()), jobs, batch_size=12)


def _read(root: str, limit: int, extensions: dict[str, str], job: _Job) -> _Reading:
    settled = is_settled(absolute := f"{root}/{job.path}")
    try:
        check_content(job.path, data := read_bytes(absolute, limit), job.wanted)
    except Skipped as skipped:
        return _Reading(job.path, settled or skipped.reason == "missing", skip=(skipped.reason, skipped.detail))
    text, digest, documents = decode(data), content_hash(data), None
    if digest != job.indexed_hash:
        documents = file_documents(job.path, chunk_text(text, language_of(job.path, extensions)))
    return _Reading(job.path, settled, digest, documents, flaw=flaw_in(data, text))
