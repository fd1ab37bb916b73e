"""Deal fragments into requests by their estimated tokens, within the caps."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jevkit.errors import JevError
from jevkit.judge.caps import Caps, Excess
from jevkit.judge.providers import Provider
from jevkit.judge.wire import REQUEST_OVERHEAD_TOKENS, estimate_tokens

# A small request is quick to retry, and to halve when it is refused.
MOST_QUESTIONS = 64


class Parcel[T](NamedTuple):
    items: list[T]
    tokens: int


class Plan[T](NamedTuple):
    parcels: list[Parcel[T]]
    # The cap that all of it would pass, and the items past that cap.
    excess: Excess | None
    left_out: list[T]


def plan[T](sized: Sequence[tuple[T, int]], state: object, provider: Provider, caps: Caps) -> Plan[T]:
    """Pack items, each given with the tokens of its question. Those that come first get what the caps allow."""
    parcels = pack(sized, state, provider)
    if not (excess := caps.excess([parcel.tokens for parcel in parcels])):
        return Plan(parcels, None, [])
    parcels = pack(sized, state, provider, caps)
    return Plan(parcels, excess, [item for item, _ in sized[sum(len(parcel.items) for parcel in parcels) :]])


def pack[T](
    sized: Iterable[tuple[T, int]], state: object, provider: Provider, caps: Caps | None = None
) -> list[Parcel[T]]:
    overhead = REQUEST_OVERHEAD_TOKENS + estimate_tokens(state)
    if overhead > provider.request_tokens // 2:
        raise JevError(f"the query is too long for Jev: about {overhead:,} tokens, of {provider.request_tokens // 2:,}")
    parcels: list[Parcel[T]] = []
    total = 0
    for item, tokens in sized:
        is_full = (
            not parcels
            or len(parcels[-1].items) == MOST_QUESTIONS
            or parcels[-1].tokens + tokens > provider.request_tokens
        )
        total += tokens + overhead * is_full
        if caps and not caps.allow(len(parcels) + is_full, total):
            break
        if is_full:
            parcels.append(Parcel([], overhead))
        parcels[-1].items.append(item)
        parcels[-1] = Parcel(parcels[-1].items, parcels[-1].tokens + tokens)
    return parcels
