"""Records as JSON Lines, and the summary that ends every stream. schemas/ defines each kind."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import xxhash

from jevkit.config.settings import LINE_BYTES, NESTING
from jevkit.errors import JevError

# Plain dicts, because filters pass on the kinds and fields that they do not know.
type Record = dict[str, Any]

FOUND, NOTHING_FOUND, FAILED = 0, 1, 2

_NUMBER = (int, float)
_NESTED = frozenset((dict, list))
_MOST_LINES = 2**31
# The fields that filters rely on, as (required, optional). Checking whole schemas would cost more than the filters do.
_FIELDS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "file": ({"path": str}, {"language": str}),
    "query": ({"text": str}, {}),
    "fragment": (
        {"path": str, "start": int, "end": int, "text": str},
        {"score": _NUMBER, "symbol": str, "offset": int, "order": int, "patch": str, "rule": dict}
        | dict.fromkeys(("defines", "whole", "marks", "sites"), list),
    ),
    "batch": ({"run": str, "number": int}, {}),
    "verdict": ({"id": str, "verdict": str}, {}),
    "summary": (
        {"status": int, "complete": bool},
        {"stops": list, "counts": dict, "excluded": dict, "notices": list, "runs": dict, "details": dict},
    ),
}


def fragment(path: str, start: int, end: int, text: str, **fields: Any) -> Record:
    """A fragment record. Fields that are None are left out."""
    place = f"{path}\0{start}\0{fields.get('offset') or 0}\0{text}{fields.get('patch') or ''}"
    record = {
        "kind": "fragment",
        "id": xxhash.xxh3_64_hexdigest(place.encode(errors="backslashreplace"))[:12],
        "path": path,
        "start": start,
        "end": end,
    }
    return record | {name: value for name, value in fields.items() if value is not None} | {"text": text}


class Summary:
    """What a run covered and why it stopped. Stages add to one shared summary; it is written last."""

    def __init__(self, on_notice: Callable[[str], None] | None = None) -> None:
        self.status = FOUND
        self.stops: list[str] = []
        self.notices: list[str] = []
        self.counts: dict[str, float] = {}
        self.excluded: Counter[str] = Counter()
        # Facts of which the latest wins, such as the judge that was used and why.
        self.details: dict[str, Any] = {}
        self._batch_totals: dict[str, int] = {}
        self._batches_done: dict[str, set[int]] = {}
        self._on_notice = on_notice

    def count(self, name: str, amount: float = 1) -> None:
        self.counts[name] = self.counts.get(name, 0) + amount

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)
            if self._on_notice:
                self._on_notice(message)

    def stop(self, reason: str, message: str | None = None) -> None:
        """Mark the result as partial. `reason` is a short word for programs; `message` tells a person."""
        if reason not in self.stops:
            self.stops.append(reason)
        if message:
            self.notice(message)

    def fail(self, message: str, reason: str = "error") -> None:
        """Report an error that the run survives."""
        self.stop(reason, message)
        self.worsen(FAILED)

    def worsen(self, status: int) -> None:
        self.status = max(self.status, status)

    def expect_batches(self, run: str, total: int) -> None:
        self._batch_totals[run] = total

    def finish_batch(self, run: str, number: int) -> None:
        self._batches_done.setdefault(run, set()).add(number)

    def require_all_batches(self) -> None:
        """For the last reader of a stream, since a single worker sees only its share of the batches."""
        for run in self._batch_totals.keys() | self._batches_done.keys():
            total = self._batch_totals.get(run)
            if total is None:
                self.stop("lost_batches", "the total number of batches never arrived, so some may be lost")
            elif lost := total - sum(1 <= number <= total for number in self._batches_done.get(run, ())):
                self.stop("lost_batches", f"{lost} of {total} batches were never scored")

    @property
    def complete(self) -> bool:
        return not self.stops

    def fold(self, record: Record) -> None:
        """Take in an upstream summary. Its notices were shown upstream, so they are only carried."""
        self.worsen(record["status"] if 0 <= record["status"] < FAILED else FAILED)
        for reason in record.get("stops") or ([] if record["complete"] else ["upstream"]):
            self.stop(str(reason))
        self.notices += [message for message in map(str, record.get("notices", ())) if message not in self.notices]
        for name, amount in record.get("counts", {}).items():
            self.count(name, amount)
        for reason, amount in record.get("excluded", {}).items():
            self.excluded[reason] += int(amount)
        self.details |= record.get("details", {})
        for run, batches in record.get("runs", {}).items():
            if "total" in batches:
                self.expect_batches(run, int(batches["total"]))
            for number in batches.get("done", ()):
                self.finish_batch(run, int(number))

    def record(self) -> Record:
        runs: dict[str, Record] = {run: {"total": total} for run, total in self._batch_totals.items()}
        for run, done in self._batches_done.items():
            runs.setdefault(run, {})["done"] = sorted(done)
        optional = {"excluded": dict(self.excluded), "details": self.details, "notices": self.notices, "runs": runs}
        return {
            "kind": "summary",
            "status": self.status,
            "complete": self.complete,
            "stops": self.stops,
            "counts": {name: round(amount, 9) for name, amount in self.counts.items()},
        } | {name: value for name, value in optional.items() if value}


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def dump(record: Record) -> bytes:
    # A file name that is not UTF-8 holds lone surrogates, and their Python escapes are also JSON escapes.
    return (_encode(record) + "\n").encode(errors="backslashreplace")


def read_lines(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Numbered lines that are not blank, each within the limit."""
    limit, number = LINE_BYTES.get(), 0
    while line := stream.readline(limit + 1):
        number += 1
        if len(line) > limit:
            raise JevError(f"line {number}: {LINE_BYTES.exceeded()}")
        if not line.isspace():
            yield number, line


def parse_json(data: bytes | str, where: str, nesting: int | None = None) -> Any:
    """One JSON value of finite numbers within the nesting limit, which a loop reads once and passes in.

    `where` starts the error message.
    """
    try:
        value = json.loads(data, parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise JevError(f"{where}: {NESTING.exceeded()}") from None
    except ValueError as error:
        cause = re.sub(r"line 1 (?=column)| \(char \d+\)", "", str(error))
        raise JevError(f"{where}: not valid JSON ({cause})") from None
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(NESTING.get(nesting)):
        if not level:
            break
        children = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for group in children for child in group if type(child) in _NESTED]
    if level:
        raise JevError(f"{where}: {NESTING.exceeded()}")
    return value


def _finite(written: str) -> float:
    # Python reads NaN and 1e999, and would write them out again as no JSON parser takes them.
    if not math.isfinite(number := float(written)):
        raise ValueError(f"{written[:20]} is not a finite number")
    return number


def read_records(stream: BinaryIO, summary: Summary) -> Iterator[Record]:
    """Every record but the summaries, which are folded into `summary`, as is the lack of one."""
    last_kind, nesting = None, NESTING.get()
    for number, line in read_lines(stream):
        try:
            record = parse_json(line, f"line {number}", nesting)
        except JevError:
            if line.endswith(b"\n") or not line.startswith(b'{"kind":'):
                raise
            raise JevError(f"line {number}: the input was cut short in the middle of a record") from None
        _check_fields(record, number)
        last_kind = record["kind"]
        if last_kind != "summary":
            yield record
            continue
        try:
            summary.fold(record)
        except TypeError, ValueError, AttributeError:
            raise JevError(f"line {number}: the summary does not follow schemas/summary.json") from None
    if last_kind is None:
        summary.stop("no_input", "the input was empty")
    elif last_kind not in ("summary", "batch"):
        summary.stop("no_summary", "the input ended without a summary, so it may be partial")


def _check_fields(record: Any, number: int) -> None:
    if not isinstance(record, dict) or not isinstance(kind := record.get("kind"), str):
        raise JevError(f'line {number}: a record is a JSON object with a "kind"')
    required, optional = _FIELDS.get(kind, ({}, {}))
    for name, expected in required.items():
        if type(record.get(name)) is not expected:
            raise JevError(f'line {number}: the {kind} record lacks a valid "{name}"')
    for name, expected in optional.items():
        if name in record and not isinstance(record[name], expected):
            raise JevError(f'line {number}: the {kind} record has an invalid "{name}"')
    if kind == "fragment" and not 1 <= record["start"] <= record["end"] < _MOST_LINES:
        raise JevError(f'line {number}: the fragment record needs 1 <= "start" <= "end"')
