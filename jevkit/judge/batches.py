"""jev-pack: fragments as numbered batches, each of which can be scored anywhere, by itself."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched

from jevkit.errors import JevError
from jevkit.judge.caps import Caps
from jevkit.judge.local_order import in_local_order, numbered, unanswered
from jevkit.judge.options import RemoteOptions, names_credentials, real_path, why_local
from jevkit.judge.packing import MOST_QUESTIONS, plan
from jevkit.judge.questions import REVIEW_STATE, Wording, search_state
from jevkit.judge.rules import Rule, asked_rule, read_rules
from jevkit.judge.wire import estimate_tokens
from jevkit.records import Record, Summary
from jevkit.tree.secrets import mask, mask_fragments

# These answer whatever was asked earlier in the pipeline.
_EARLIER_COUNTS = ("judged", "unjudged", "relevant")


def pack_records(
    records: Iterable[Record],
    query: str | None,
    asked: Sequence[str],
    rule_files: Sequence[str],
    remote: RemoteOptions,
    summary: Summary,
    base: str = ".",
) -> Iterator[Record]:
    """Other records as they come, then the batches, most promising first."""
    fragments, ranked_for = [], None
    for record in records:
        if record["kind"] == "fragment":
            fragments.append(record)
        elif record["kind"] == "query":
            ranked_for = record["text"]
        else:
            yield record
    for name in _EARLIER_COUNTS:
        summary.counts.pop(name, None)
    rules = [*map(asked_rule, asked), *(rule for path in rule_files for rule in read_rules(path, summary, base))]
    if twice := [name for name, count in Counter(rule.record["id"] for rule in rules).items() if count > 1]:
        raise JevError(f"the rule {twice[0]} is given twice")
    fragments = _without_credentials(fragments, bool(rules), summary, base)
    wording = Wording(roots := remote.run_roots(base), base)
    if rules:
        state: object = REVIEW_STATE
        fragments = _under_rules(mask_fragments(fragments, base), rules, wording)
    elif (query := query or ranked_for) and query.strip():
        state = search_state(query)
        if query != ranked_for or not all("score" in one and one.get("judge") != "jev" for one in fragments):
            # Here all of them are in view; scores that each worker gave to its own share would not compare.
            fragments = in_local_order(query, fragments, summary, "auto", base)
        fragments = mask_fragments(fragments, base)
    elif fragments:
        raise JevError("no question: give a QUERY, --ask or --rules, or pipe in jev-rank")
    else:
        return
    common = {"base": os.path.realpath(base), "roots": list(roots)} | ({} if rules else {"query": mask(query or "")})
    fragments = numbered(fragments)
    yield from _batches(fragments, state, common, wording, remote, summary)


def _without_credentials(fragments: list[Record], is_gate: bool, summary: Summary, base: str) -> list[Record]:
    paths = dict.fromkeys(fragment["path"] for fragment in fragments)
    secret = {path: None for path in paths if names_credentials(path, real_path(path, base))}
    for path in secret:
        summary.excluded["secret"] += 1
        summary.notice(f"{path}: left out, a credential file")
        if is_gate:
            summary.stop("unjudged")
    return [fragment for fragment in fragments if fragment["path"] not in secret]


def _under_rules(fragments: Iterable[Record], rules: Sequence[Rule], wording: Wording) -> list[Record]:
    return [
        unanswered(fragment) | {"rule": rule.record}
        for fragment in fragments
        for rule in rules
        if rule.covers(*wording.names(fragment["path"]))
    ]


def _batches(
    fragments: list[Record], state: object, common: Record, wording: Wording, remote: RemoteOptions, summary: Summary
) -> Iterator[Record]:
    provider = remote.endpoint().provider
    sized = [(fragment, estimate_tokens(wording.question(fragment))) for fragment in fragments]
    parcels, excess, left_out = plan(sized, state, provider, Caps(remote, provider))
    held: Record = {}
    if excess and remote.allow_partial:
        held = excess._asdict()
    elif excess:
        is_named = (remote.max_cost, remote.max_tokens, remote.max_requests) != (None, None, None)
        if is_named or "query" not in common or not why_local(remote, common["base"]):
            raise JevError(excess.refusal)
        # It will most likely be ranked locally, which is free. A worker that does have Jev refuses these batches.
        parcels, left_out, held = [], fragments, {"reason": "over_cap", "message": excess.refusal}
    rest = list(batched(left_out, MOST_QUESTIONS, strict=False))
    run = os.urandom(6).hex()
    summary.expect_batches(run, total := len(parcels) + len(rest))
    summary.count("batches", total)
    summary.count("estimated_tokens", tokens := sum(parcel.tokens for parcel in parcels))
    summary.count("estimated_cost", provider.cost(tokens))
    head = {"kind": "batch", "run": run}
    for number, parcel in enumerate(parcels, 1):
        questions = {f"q{index}": wording.question(fragment) for index, fragment in enumerate(parcel.items)}
        request = {"tokens": parcel.tokens, "request": {"state": state, "questions": questions}}
        yield head | {"number": number, "total": total} | common | request | {"fragments": parcel.items}
    for number, unsent in enumerate(rest, len(parcels) + 1):
        yield (
            head | {"number": number, "total": total} | common | {"tokens": 0, "held": held, "fragments": list(unsent)}
        )
