"""The line that says best why a fragment is a result, for a place that gets only one line."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from jevkit.records import Record

LONGEST_QUOTE = 100


def quotes(query: str, fragments: Sequence[Record]) -> Iterator[str]:
    """For each fragment `number: text` of its first marked line, or else of its best match; "" if it has neither."""
    sources = [fragment["text"].split("\n") for fragment in fragments]
    for fragment, lines, scores in zip(fragments, sources, _line_scores(query, sources), strict=True):
        marked = [mark - fragment["start"] for mark in fragment.get("marks", ())]
        index = marked[0] if marked else scores.index(max(scores))
        if 0 <= index < len(lines) and (marked or scores[index]) and (line := lines[index].strip()):
            yield f"{fragment['start'] + index}: {line[:LONGEST_QUOTE]}{'…' * (len(line) > LONGEST_QUOTE)}"
        else:
            yield ""


def _line_scores(query: str, sources: list[list[str]]) -> list[list[float]]:
    """How much of the query each line holds. A word counts for more the fewer of these lines hold it."""
    if not query:
        return [[0.0] * len(lines) for lines in sources]
    from jevkit.index.terms import terms
    from jevkit.rank.vocabulary import FILLERS

    wanted = set(terms(" ".join(word for word in query.split() if word.lower() not in FILLERS)))
    held = [[wanted.intersection(terms(_readable(line))) for line in lines] for lines in sources]
    holders = Counter(term for lines in held for line in lines for term in line)
    total = sum(map(len, sources))
    weights = {term: math.log(1 + total / count) for term, count in holders.items()}
    return [[math.fsum(map(weights.__getitem__, line)) for line in lines] for lines in held]


def _readable(line: str) -> str:
    """What a quote would show, less any link, which repeats the names around it and explains nothing."""
    return re.sub(r"://\S+", "", line.strip()[:LONGEST_QUOTE])
