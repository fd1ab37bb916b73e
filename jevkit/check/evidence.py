"""Verify citations: is the evidence in the tree where it says?"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from jevkit.check.citations import Citation, is_url, names_a_file, parse_citation
from jevkit.check.files import Excerpt, File, Files
from jevkit.records import Record
from jevkit.tree.exclusions import is_credential_file

type State = Literal["verified", "moved", "not_found", "refused", "unverified"]

_LOG_ENDINGS = (".log", ".out", ".txt")
_LINE_NUMBER = r"(?m)^[ \t]*\d+(?:[:|\t\u2192-]| \|| |$)"
_GAP = r"(?m)^[ \t]*(?:(?:#|//|--|/\*) ?)?(?:\.\.\.|\u2026)(?: ?\*/)?[ \t]*$"


class Evidence(NamedTuple):
    id: str
    source: str
    state: State
    detail: str = ""
    # The tree's own lines. Only these can yield a proof.
    excerpts: tuple[Excerpt, ...] = ()
    # Text from elsewhere.
    text: str = ""

    def record(self) -> Record:
        """Its entry in a verdict's `citations`."""
        record: Record = {"id": self.id, "source": self.source, "state": self.state, "detail": self.detail}
        if self.excerpts:
            first, last = self.excerpts[0], self.excerpts[-1]
            record |= {"path": first.file.path, "start": first.start, "end": last.end}
        return record


def as_evidence(fragment: Record) -> Record:
    """A fragment as a request would cite it, less the id."""
    source = fragment.get("url") or f"{fragment['path']}:{fragment['start']}-{fragment['end']}"
    # Masked text is not what the file holds, so the lines are read again.
    return {"source": source} | ({} if fragment.get("masked") and "url" not in fragment else {"text": fragment["text"]})


def verify(item: Record, files: Files) -> Evidence:
    """One entry of a request's `evidence`."""
    source, text = item.get("source", ""), item.get("text", "")
    evidence = Evidence(item["id"], source, "verified")
    if not text.strip() and "text" in item:
        return evidence._replace(state="not_found", detail="its text is empty")
    if is_url(source) or not source.strip():
        return _from_elsewhere(evidence, text, "URLs are never fetched" if source.strip() else "it has no source")
    cited = parse_citation(source)
    file = files.get(cited.path)
    if isinstance(file, File):
        return _quoted(evidence, text, cited, file, files) if text else _read(evidence, cited, file)
    if file.reason == "secret" or is_credential_file(cited.path):
        return evidence._replace(state="refused", detail="credential files are never cited")
    is_log = cited.path.endswith(_LOG_ENDINGS)
    if file.reason == "missing":
        if text and (is_log or not (names_a_file(cited.path) or _has_place(cited))):
            return _from_elsewhere(evidence, text, "")
        missing = evidence._replace(state="not_found", detail="no such file")
        return _elsewhere_in_tree(missing, text, files, cited)
    if text and (file.reason == "outside" or (is_log and ".gitignore" in file.detail)):
        return _from_elsewhere(evidence, text, "")
    return evidence._replace(state="refused", detail=f"not read ({file.detail})")


def _has_place(cited: Citation) -> bool:
    return cited.start is not None and " " not in cited.path and ("/" in cited.path or "." in cited.path)


def _from_elsewhere(evidence: Evidence, text: str, why_not_read: str) -> Evidence:
    if text:
        return evidence._replace(state="unverified", detail="it is not from the tree", text=text)
    return evidence._replace(state="refused", detail=why_not_read)


def _read(evidence: Evidence, cited: Citation, file: File) -> Evidence:
    total = len(file.lines)
    if cited.start is None or cited.end is None:
        if not file.text.strip():
            return evidence._replace(detail="the file is empty")
        return evidence._replace(excerpts=(file.whole(evidence.id),))
    if not 1 <= cited.start <= cited.end:
        return evidence._replace(state="not_found", detail="lines count from 1, and a range runs forwards")
    too_short = f"the file ends at line {total}"
    if cited.start > total:
        return evidence._replace(state="not_found", detail=too_short)
    evidence = evidence._replace(excerpts=(Excerpt(file, cited.start, min(cited.end, total), evidence.id),))
    return evidence._replace(state="moved", detail=too_short) if cited.end > total else evidence


def _quoted(evidence: Evidence, text: str, cited: Citation, file: File, files: Files) -> Evidence:
    first, last = (1, len(file.lines)) if cited.start is None or cited.end is None else (cited.start, cited.end)

    def is_as_cited(place: tuple[Excerpt, ...]) -> bool:
        start, end = place[0].start, place[-1].end
        # One line may stand for the passage that starts there or surrounds it.
        return first <= start <= end <= last or start <= first == last <= end

    nearest = next(_places(text, file, evidence.id, min(max(first, 1), len(file.lines) + 1)), None)
    places = [nearest] if nearest and is_as_cited(nearest) else list(_places(text, file, evidence.id))
    if not places:
        absent = evidence._replace(state="not_found", detail="its text is not in the file")
        return _elsewhere_in_tree(absent, text, files, cited)
    if place := next(filter(is_as_cited, places), None):
        return evidence._replace(excerpts=place)
    return _moved(evidence, min(places, key=lambda place: abs(place[0].start - first)))


def _elsewhere_in_tree(absent: Evidence, text: str, files: Files, cited: Citation) -> Evidence:
    """Moved to another file, if just one holds the text: a line that is everywhere has not moved."""
    pieces = _readings(text)[-1] if text else []
    if not (word := max(" ".join(pieces).split(), key=len, default="")):
        return absent
    for holders in _holders(word, cited.path, files):
        places = [place for file in holders if (place := next(_places(text, file, absent.id), None))]
        if len(places) == 1:
            return _moved(absent, places[0])
    return absent


def _holders(word: str, path: str, files: Files) -> Iterator[list[File]]:
    """Among the files that the path may mean, and only then in the whole tree."""
    yield [file for file in map(files.get, files.named(path)) if isinstance(file, File) and word in file.text]
    yield files.holding(word).files


def _moved(evidence: Evidence, place: tuple[Excerpt, ...]) -> Evidence:
    return evidence._replace(state="moved", detail=f"it is at {place[0]._replace(end=place[-1].end)}", excerpts=place)


def _readings(text: str) -> list[list[str]]:
    """The text as it stands; then as pieces, without the line numbers and the "..." lines that agents add."""
    lines = [line for line in re.sub(_GAP, "", text).split("\n") if line.strip()]
    is_numbered = len(re.findall(_LINE_NUMBER, text)) >= len(lines)
    pieces = [
        piece for piece in re.split(_GAP, re.sub(_LINE_NUMBER, "", text) if is_numbered else text) if piece.strip()
    ]
    return [[text]] if pieces in ([text], []) else [[text], pieces]


def _places(text: str, file: File, evidence: str, start: int = 1) -> Iterator[tuple[Excerpt, ...]]:
    """Each place where the file holds all the pieces of the text in order."""
    for first, *rest in _readings(text.replace("\r\n", "\n")):
        for opening in (found for found in file.occurrences(first, start) if found.is_whole):
            place = [Excerpt(file, opening.start, opening.end, evidence)]
            for piece in rest:
                later = (found for found in file.occurrences(piece, place[-1].end + 1) if found.is_whole)
                if not (found := next(later, None)):
                    return
                place.append(Excerpt(file, found.start, found.end, evidence))
            yield tuple(place)
