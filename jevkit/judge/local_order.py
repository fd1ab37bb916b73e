"""The local order: it breaks ties, decides what a partial scan covers, and is the answer when Jev gives none."""

from collections.abc import Iterable

from jevkit.records import Record, Summary

# These answer whatever was asked earlier in the pipeline.
_EARLIER_ANSWER = ("score", "judge", "explain", "rule", "order", "suppressed")


def unanswered(fragment: Record) -> Record:
    if fragment.keys().isdisjoint(_EARLIER_ANSWER):
        return fragment
    return {name: value for name, value in fragment.items() if name not in _EARLIER_ANSWER}


def in_local_order(query: str, fragments: Iterable[Record], summary: Summary, mode: str, base: str) -> list[Record]:
    """Those that the ranker likes, with its scores, then the rest as they came."""
    from jevkit.rank.question import check_query
    from jevkit.rank.ranker import rank_fragments

    check_query(query)
    fragments = list(map(unanswered, fragments))
    # Jev may yet find what the ranker cannot, so the ranker's "nothing found" is not taken over.
    ranked = rank_fragments(query, fragments, local := Summary(summary.notice), mode=mode, base=base)
    summary.details.pop("match", None)
    summary.details |= local.details
    places = set(map(_place, ranked))
    return ranked + [fragment for fragment in fragments if _place(fragment) not in places]


def numbered(fragments: Iterable[Record]) -> list[Record]:
    return [fragment | {"order": order} for order, fragment in enumerate(fragments)]


def _place(fragment: Record) -> object:
    return fragment["path"], fragment["start"], fragment.get("offset"), fragment["text"], fragment.get("patch")
