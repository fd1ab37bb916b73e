"""Words and meaning in one score."""

from collections.abc import Mapping, Sequence

from jevkit.index.union import join_path, split_path
from jevkit.rank.scores import Hit, Matches, best_hits
from jevkit.rank.semantic.encoder import load_encoder
from jevkit.rank.semantic.nearness import Nearness
from jevkit.rank.semantic.space import Space
from jevkit.rank.semantic.strength import word_strength
from jevkit.rank.semantic.supply import supply
from jevkit.rank.semantic.weights import MIX
from jevkit.rank.signals import Signals, measure
from jevkit.rank.weights import WEIGHTS
from jevkit.rank.words import WordSearch
from jevkit.records import Summary

_QUERY_TOKENS = 128


def mixed_hits(words: WordSearch, spaces: Sequence[Space], is_asked_for: bool, summary: Summary) -> list[Hit]:
    """Empty when no chunk has a vector."""
    likeliest = [entry.path for _, entry in words.matches]
    supply(spaces, summary, is_asked_for, likeliest if len(spaces) == 1 else [split_path(p)[1] for p in likeliest])
    matches, signals = candidates(words, spaces)
    return best_hits(matches, signals, mixed_weights(word_strength(words)), words.top, "semantic")


def candidates(words: WordSearch, spaces: Sequence[Space]) -> tuple[Matches, Signals]:
    """The chunks that words found and those nearest in meaning, each with the signals of both."""
    (query,) = load_encoder(spaces[0].model).embed([" ".join(words.query.split())], _QUERY_TOKENS)
    roots = [space.cosines(query) for space in spaces]
    if len(roots) > 1:
        roots = [
            root._replace(paths=[join_path(number, path) for path in root.paths]) for number, root in enumerate(roots)
        ]
    nearness = Nearness(roots)
    if not (nearest := nearness.nearest(words.top or 0)):
        return [], {}
    matches = [*words.matches, *words.others(nearest)]
    meaning = nearness.signals([(entry.path, entry.number) for _, entry in matches])
    return matches, measure(words.question, words.corpus, matches) | meaning


def mixed_weights(strength: float, mix: Mapping[str, tuple[float, float]] = MIX) -> dict[str, float]:
    own = {name: weak + strength * (strong - weak) for name, (weak, strong) in mix.items()}
    scale = own.pop("lexical")
    return {name: scale * WEIGHTS.get(name, 0) + own.get(name, 0) for name in WEIGHTS | own}
