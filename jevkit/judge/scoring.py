"""jev-score: batches as scored fragments."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from jevkit import progress
from jevkit.errors import JevError
from jevkit.judge.local_order import in_local_order, numbered
from jevkit.judge.options import RemoteOptions, why_local
from jevkit.judge.outcome import Failure, Tally, conclude
from jevkit.judge.wire import dig
from jevkit.records import Record, Summary

type Results = Iterator[tuple[Record, list[Record | Failure]]]


def score_records(records: Iterable[Record], remote: RemoteOptions, summary: Summary, mode: str) -> Iterator[Record]:
    """Each batch's fragments, in the order of the batches. One that has no score of any kind is left out."""
    tally = Tally(summary, mode == "jev", remote.allow_partial)
    queries = set()
    for origin, group in groupby(records, _origin):
        if origin is None:
            yield from group
            continue
        base, *roots = origin
        for batch, results in _results(group, remote._replace(roots=tuple(roots)), summary, base, mode):
            if "query" in batch and batch["query"] not in queries:
                queries.add(batch["query"])
                yield {"kind": "query", "text": batch["query"]}
            fragments = map(tally.add, batch["fragments"], results, strict=True)
            yield from (fragment for fragment in fragments if "score" in fragment)
            # The total comes only with jev-pack's summary, so that losing the summary is noticed.
            summary.finish_batch(batch["run"], batch["number"])
            progress.report("scoring batches", batch["number"], batch["total"])
    if error := tally.close():
        raise JevError(error)
    runs = summary.record().get("runs", {}).values()
    if all(run.get("total") == len(run.get("done", ())) for run in runs):
        conclude(summary)


def _origin(record: Record) -> tuple[str, ...] | None:
    """The folder that a batch's paths start from, then its roots."""
    if record["kind"] != "batch":
        return None
    if not _is_sound(record):
        raise JevError(f"batch {record['number']} does not follow schemas/batch.json")
    return record["base"], *record["roots"]


def _is_sound(batch: Record) -> bool:
    def is_folder(path: object) -> bool:
        return isinstance(path, str) and path.startswith("/") and "\0" not in path

    def is_fragment(fragment: Any) -> bool:
        match fragment:
            case {"kind": "fragment", "path": str(), "start": int(), "end": int(), "text": str()}:
                return "rule" in fragment or isinstance(batch.get("query"), str)
        return False

    match batch:
        case {"total": int(), "base": base, "roots": list(roots), "fragments": list(fragments)}:
            if not all(map(is_folder, [base, *roots])) or not all(map(is_fragment, fragments)):
                return False
        case _:
            return False
    match batch:
        case {"held": {"reason": str(), "message": str()}}:
            return True
        case {"request": {"state": _, "questions": dict(questions)}} if "held" not in batch:
            return len(questions) == len(fragments) and all(dig(one, "type") == "noul" for one in questions.values())
    return False


def _results(batches: Iterator[Record], remote: RemoteOptions, summary: Summary, base: str, mode: str) -> Results:
    why = why_local(remote, base) if mode in ("auto", "jev") else f"--mode {mode} stays on this machine"
    if not why:
        yield from _from_jev(batches, remote, summary, base)
        return
    if mode == "jev":
        raise JevError(f"--mode jev: {why}")
    for query, group in groupby(batches, lambda batch: batch.get("query")):
        if query is None:
            raise JevError(f"--ask and --rules need Jev: {why}")
        for batch in group if mode == "auto" else _ranked_by(mode, query, list(group), summary, base):
            yield batch, [Failure("local", why)] * len(batch["fragments"])


def _ranked_by(mode: str, query: str, batches: list[Record], summary: Summary, base: str) -> list[Record]:
    """The batches as they are if this local judge scored them, else with all fragments ranked anew in the first."""
    fragments = [fragment for batch in batches for fragment in batch["fragments"]]
    if any(fragment.get("judge") == "semantic" for fragment in fragments) == (mode == "semantic"):
        return batches
    ranked = numbered(in_local_order(query, fragments, summary, mode, base))
    return [batches[0] | {"fragments": ranked}, *(batch | {"fragments": []} for batch in batches[1:])]


def _from_jev(batches: Iterator[Record], remote: RemoteOptions, summary: Summary, base: str) -> Results:
    from jevkit.judge.session import Request, Session

    # Each batch that is under way, with the failures that were known before asking.
    under_way: deque[tuple[Record, dict[str, Failure | None]]] = deque()

    def request(batch: Record) -> Request:
        fragments = batch["fragments"]
        if held := batch.get("held"):
            if held["reason"] == "over_cap":
                raise JevError(f"jev-pack held these batches back: {held['message']}")
            failure = Failure(held["reason"], held["message"])
            under_way.append((batch, {str(index): failure for index in range(len(fragments))}))
            return Request(None, {})
        questions = batch["request"]["questions"]
        paths = {name: fragment["path"] for name, fragment in zip(questions, fragments, strict=True)}
        under_way.append((batch, refusals := {name: session.refusal(path) for name, path in paths.items()}))
        allowed = [name for name in questions if not refusals[name]]
        return Request(
            batch["request"]["state"], {name: questions[name] for name in allowed}, {paths[name] for name in allowed}
        )

    with Session(remote, summary, base) as session:
        for outcome in session.ask_each(map(request, batches)):
            batch, failures = under_way.popleft()
            yield batch, [failure or outcome[name] for name, failure in failures.items()]
