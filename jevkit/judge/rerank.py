"""`jev-pack | jev-score` in one process, where the cache is at hand, so that only misses are packed and capped."""

from collections.abc import Iterable, Sequence
from itertools import batched

from jevkit import progress
from jevkit.errors import JevError
from jevkit.judge.options import RemoteOptions, why_local
from jevkit.judge.outcome import Failure, Tally, conclude
from jevkit.records import Record, Summary

# What a line number and a heading add to each line and each fragment of a text answer.
_LINE_BYTES, _HEADING_BYTES = 8, 100


def judge_fragments(
    query: str,
    fragments: Iterable[Record],
    remote: RemoteOptions,
    summary: Summary,
    base: str = ".",
    mode: str = "auto",
    budget_bytes: int | None = None,
) -> list[Record]:
    """Fragments that come in the local order, in Jev's: ties stay as they were, and the unjudged go last.

    In `auto`, Jev is not asked when all of them fit an answer of `budget_bytes`.
    """
    ranked = list(fragments)
    if mode not in ("auto", "jev"):
        return ranked
    if why := why_local(remote, base):
        if mode == "jev":
            raise JevError(f"--mode jev: {why}")
        summary.details["why"] = why
        return ranked
    if not ranked:
        return ranked
    if mode == "auto" and budget_bytes and _all_fit(ranked, budget_bytes):
        summary.details["why"] = "every candidate fits the answer, so Jev was not asked"
        return ranked
    tally = Tally(summary, mode == "jev", remote.allow_partial)
    judged = list(map(tally.add, ranked, _ask(query, ranked, remote, summary, base), strict=True))
    if error := tally.close():
        raise JevError(error)
    conclude(summary)
    return sorted(judged, key=lambda fragment: -fragment["score"] if fragment.get("judge") == "jev" else 1)


def _all_fit(fragments: Sequence[Record], room: int) -> bool:
    for fragment in fragments:
        text = fragment["text"]
        room -= len(text.encode(errors="replace")) + _LINE_BYTES * text.count("\n") + _HEADING_BYTES
        if room < 0:
            return False
    return True


def _ask(
    query: str, fragments: Sequence[Record], remote: RemoteOptions, summary: Summary, base: str
) -> list[Record | Failure]:
    from jevkit.judge.cache import question_keys
    from jevkit.judge.caps import Caps
    from jevkit.judge.packing import MOST_QUESTIONS, plan
    from jevkit.judge.questions import Wording, search_state
    from jevkit.judge.session import Request, Session
    from jevkit.judge.wire import estimate_tokens
    from jevkit.tree.secrets import mask_fragments

    state, wording = search_state(query), Wording(() if remote.public else remote.run_roots(base), base)
    masked = fragments if remote.public else mask_fragments(fragments, base)

    def request(indexes: Sequence[int]) -> Request:
        questions = {f"q{index}": wording.question(masked[index]) for index in indexes}
        return Request(state, questions, {masked[index]["path"] for index in indexes})

    results: dict[int, Record | Failure] = {}
    with Session(remote, summary, base) as session:
        for index, fragment in enumerate(fragments):
            if failure := session.refusal(fragment["path"]):
                results[index] = failure
        hits, misses = [], []
        for some in batched((index for index in range(len(masked)) if index not in results), 500, strict=False):
            questions = request(some).questions
            keys = question_keys(state, questions)
            known = session.known(keys.values())
            for index, name in zip(some, questions, strict=True):
                if keys[name] in known or remote.replay:
                    hits.append(index)
                else:
                    misses.append((index, estimate_tokens(questions[name])))
        provider = session.endpoint.provider
        parcels, excess, left_out = plan(misses, state, provider, Caps(remote, provider))
        if excess:
            if not remote.allow_partial:
                raise JevError(excess.refusal)
            results |= dict.fromkeys(left_out, Failure(*excess))
        groups = [*batched(hits, MOST_QUESTIONS, strict=False), *(parcel.items for parcel in parcels)]
        outcomes = progress.track(session.ask_each(map(request, groups)), "asking Jev", len(groups))
        for indexes, outcome in zip(groups, outcomes, strict=True):
            results |= {index: outcome[f"q{index}"] for index in indexes}
    return [results[index] for index in range(len(fragments))]
