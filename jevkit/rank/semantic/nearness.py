"""Cosines as deviations from the mean of what is searched, so that they compare between queries and between trees."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jevkit.rank.semantic.readings import Column
from jevkit.rank.semantic.space import Cosines
from jevkit.rank.semantic.vectors import Floats

# How many chunks meaning proposes. Tests and prose have a share of their own, lest they crowd the source out.
_NEAREST_SOURCE = 60
_NEAREST_OTHER = 15
_PATH_SHARE = 0.25
# A few chunks say little about the spread of cosines, so the estimate starts from this many of the usual spread.
_USUAL_SPREAD, _USUAL_CHUNKS = 0.04, 30


class Nearness:
    """How near each chunk is to a query. A chunk is given by its path and its number in the file."""

    def __init__(self, roots: Sequence[Cosines]) -> None:
        self._paths = [path for root in roots for path in root.paths]
        counts, is_source, names, cards, wholes = map(np.concatenate, zip(*(root[1:] for root in roots), strict=True))
        self._starts = np.cumsum(counts) - counts
        self._owners = np.repeat(np.arange(len(counts)), counts)
        self._is_source = is_source[self._owners]
        self._by_path = np.nan_to_num(_deviations(names))[self._owners]
        by_card, by_whole = _deviations(cards), _deviations(wholes)
        self._by_text = np.where(np.isnan(by_whole), by_card, (by_card + by_whole) / 2)

    def nearest(self, at_least: int) -> dict[str, list[int]]:
        nearness = self._by_text + _PATH_SHARE * self._by_path
        chosen: dict[str, list[int]] = {}
        for is_wanted, count in ((self._is_source, _NEAREST_SOURCE), (~self._is_source, _NEAREST_OTHER)):
            rows = np.flatnonzero(is_wanted & ~np.isnan(nearness))
            for row in rows[_greatest(nearness[rows], max(count, at_least - _NEAREST_SOURCE))]:
                file = self._owners[row]
                chosen.setdefault(self._paths[file], []).append(int(row - self._starts[file]))
        return chosen

    def signals(self, chunks: Sequence[tuple[str, int]]) -> dict[str, Column]:
        """A chunk that has no vector yet counts as a middling one of those given, of which one at least must have."""
        starts = dict(zip(self._paths, self._starts.tolist(), strict=True))
        rows = np.array([starts[path] + number if path in starts else -1 for path, number in chunks])
        is_known = (rows >= 0) & ~np.isnan(self._by_text[rows])
        return {
            name: np.where(is_known, values[rows], values[rows[is_known]].mean())
            for name, values in (("meaning", self._by_text), ("path_meaning", self._by_path))
        }


def _greatest(values: Column, count: int) -> NDArray[np.intp]:
    """Their places, with ties in order. Only these are sorted, since a large tree has many more."""
    places = np.flatnonzero(values >= (np.partition(values, -count)[-count] if len(values) > count else -np.inf))
    return places[np.argsort(-values[places], kind="stable")[:count]]


def _deviations(cosines: Floats) -> Column:
    values = cosines.astype(np.float64)
    if len(known := values[~np.isnan(values)]):
        variance = (known.var() * len(known) + _USUAL_SPREAD**2 * _USUAL_CHUNKS) / (len(known) + _USUAL_CHUNKS)
        values = (values - known.mean()) / np.sqrt(variance)
    return values
