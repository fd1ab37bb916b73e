"""Candidates with their scores, and the order in which they are shown."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jevkit.index.documents import ChunkEntry
from jevkit.rank.signals import Signals
from jevkit.records import Record

# Taken off all but the best chunk of a file. More would flatter file-level figures and find fewer right lines.
REPEAT_PENALTY = 3.25

type Matches = Sequence[tuple[float, ChunkEntry]]


class Hit(NamedTuple):
    score: float
    entry: ChunkEntry
    # What each signal added to the score.
    shares: dict[str, float]
    coverage: float
    judge: str

    def scored(self, fragment: Record, explain: bool) -> Record:
        fields: Record = {"score": self.score, "judge": self.judge}
        if explain:
            fields["explain"] = {name: round(share, 3) for name, share in self.shares.items() if abs(share) >= 0.0005}
        return fragment | fields


def best_hits(
    matches: Matches,
    signals: Signals,
    weights: Mapping[str, float],
    top: int | None,
    judge: str = "lexical",
    repeat_penalty: float = REPEAT_PENALTY,
) -> list[Hit]:
    """Score each match as a weighted sum of its signals, and spread the best over files. Ties go by path and line."""
    if not matches:
        return []
    factors = list(weights.values())
    rows = list(zip(*(signals[name] for name in weights), strict=True))
    order = sorted((-math.sumprod(factors, row), matches[index][1], index) for index, row in enumerate(rows))
    shown: set[str] = set()
    spread = []
    for cost, entry, index in order:
        penalty = repeat_penalty * (entry.path in shown)
        spread.append((round(cost + penalty, 4), entry, index, penalty))
        shown.add(entry.path)
    return [
        Hit(
            -cost,
            entry,
            {name: weight * value for (name, weight), value in zip(weights.items(), rows[index], strict=True)}
            | {"repeat": -penalty},
            signals["coverage"][index],
            judge,
        )
        for cost, entry, index, penalty in sorted(spread)[:top]
    ]
