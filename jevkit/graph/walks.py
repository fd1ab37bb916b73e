"""Walks over many edges: all that a change reaches, and a chain of calls between two definitions."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from jevkit.graph.edges import CALLS, DEPENDENCIES, GUESS, RESOLVED, Edge, Graph
from jevkit.graph.project import REMOVED, File, Symbol
from jevkit.graph.referrers import incoming
from jevkit.graph.targets import is_bare
from jevkit.syntax.facts.model import VARIABLE_KINDS

# Code outside any definition belongs to its file.
type Node = Symbol | File


class Step(NamedTuple):
    """An edge as a walk takes it."""

    origin: Symbol
    node: Node
    edge: Edge
    depth: int = 1
    # That of the least sure edge on the way here.
    certainty: int = RESOLVED


def identity(node: Node) -> object:
    return node.key if isinstance(node, Symbol) else node


class Walker:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        # Guesses that were not followed, since other definitions have the same name.
        self.passed_over = 0

    def steps(self, level: Sequence[Symbol], is_incoming: bool, roles: Collection[str]) -> Iterator[Step]:
        graph = self.graph
        if is_incoming:
            for edge in incoming(graph, level, roles):
                if self._is_followed(edge):
                    holder = graph.holder(edge.file, edge.reference.position) or edge.file
                    yield Step(edge.targets[0], holder, edge)
        else:
            for symbol in level:
                edges = filter(self._is_followed, graph.outgoing(symbol, roles))
                yield from (Step(symbol, edge.targets[0], edge) for edge in edges)

    def _is_followed(self, edge: Edge) -> bool:
        if edge.certainty != GUESS:
            return True
        target = edge.targets[0]
        if target.has(REMOVED) and is_bare(edge.reference):
            # The name has lost its definition.
            return True
        is_only = edge.reference.role == "call" and target.kind not in VARIABLE_KINDS and self._is_unique(target)
        self.passed_over += not is_only
        return is_only

    def _is_unique(self, symbol: Symbol) -> bool:
        namesakes = self.graph.project.definitions(symbol.name, symbol.file.rules.family)
        return all(each.key == symbol.key or each.kind in VARIABLE_KINDS for each in namesakes)

    def reach(self, subjects: Sequence[Symbol], is_incoming: bool, depth: int) -> list[Step]:
        """Every edge by which a node is reached at its least depth."""
        certainties: dict[object, int] = {subject.key: RESOLVED for subject in subjects}
        found: list[Step] = []
        level = list(subjects)
        for distance in range(1, depth + 1):
            reached = [
                step._replace(depth=distance, certainty=max(step.edge.certainty, certainties[step.origin.key]))
                for step in self.steps(level, is_incoming, DEPENDENCIES)
                if identity(step.node) not in certainties
            ]
            nodes = {identity(step.node): step for step in sorted(reached, key=lambda step: -step.certainty)}
            certainties |= {key: step.certainty for key, step in nodes.items()}
            found += reached
            if not (level := [step.node for step in nodes.values() if isinstance(step.node, Symbol)]):
                break
        return found

    def chain(self, sources: Sequence[Symbol], goals: Sequence[Symbol], depth: int) -> list[Step] | None:
        """A shortest chain of calls, each step from caller to callee. Whichever end has fewer ways to go advances."""
        ways: list[dict[object, list[Step]]] = [{each.key: [] for each in end} for end in (sources, goals)]
        levels = [list(sources), list(goals)]
        for _ in range(depth):
            if not all(levels):
                break
            side = int(len(levels[1]) < len(levels[0]))
            ours, theirs, level = ways[side], ways[1 - side], []
            for step in sorted(self.steps(levels[side], bool(side), CALLS), key=lambda step: step.edge.certainty):
                if not isinstance(node := step.node, Symbol):
                    continue
                way = [*ours[step.origin.key], Step(node, step.origin, step.edge) if side else step]
                if node.key in theirs:
                    forward, backward = (theirs[node.key], way) if side else (way, theirs[node.key])
                    return [*forward, *reversed(backward)]
                if node.key not in ours:
                    ours[node.key] = way
                    level.append(node)
            levels[side] = level
        return None
