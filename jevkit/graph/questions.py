"""The questions that the graph answers. `answer` is the one way in."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from jevkit.errors import JevError
from jevkit.graph.changes import changed_symbols
from jevkit.graph.edges import ALL_ROLES, CALLS, GUESS, Graph, distinct
from jevkit.graph.project import Project, Symbol
from jevkit.graph.referrers import incoming, subtypes
from jevkit.graph.results import Fragments, Result, is_test, site_records
from jevkit.graph.symbols import find_symbols, in_order, matching, why_not_found
from jevkit.graph.walks import Walker, identity
from jevkit.index.store import Index, with_indexes
from jevkit.records import NOTHING_FOUND, Record, Summary
from jevkit.tree.roots import Paths
from jevkit.tree.walk import note_flaws

QUESTIONS = ("who-calls", "callees", "find-usages", "overrides", "brief", "impact", "path", "search-symbols")
KINDS = tuple(
    "function method constructor class struct interface trait enum variant type macro variable field module".split()
)
MOST_RESULTS = 100
IMPACT_DEPTH, PATH_DEPTH = 3, 12
# A call that could be to more definitions than this says nothing about any of them.
_MOST_CANDIDATES = 3


class Question(NamedTuple):
    # One of QUESTIONS.
    name: str
    # A name, a qualified name or PATH:LINE; for search-symbols, part of a name; for path, where the chain starts.
    symbol: str = ""
    to: str = ""
    kinds: tuple[str, ...] = ()
    direction: str = "incoming"
    depth: int | None = None
    # None for every result.
    limit: int | None = MOST_RESULTS
    # Whether text shows each result's source.
    code: bool = False
    # For impact without a symbol: the fragments of a diff.
    changes: Sequence[Record] | None = None


def answer(question: Question, paths: Paths, summary: Summary) -> list[Record]:
    """Fragments in the order to show. The summary gets exact counts, and `details["graph"]` what was asked about."""
    if question.changes is None and not question.symbol.strip():
        raise JevError("a symbol is a name, a qualified name or PATH:LINE")
    return with_indexes([paths.root], summary, lambda indexes: _Answer(question, indexes[0], paths, summary).records())


class _Answer:
    def __init__(self, question: Question, index: Index, paths: Paths, summary: Summary) -> None:
        self.question = question
        self.paths = paths
        self.summary = summary
        self.project = Project(index)
        self.graph = Graph(self.project)
        self.fragments = Fragments(self.project, paths)

    def records(self) -> list[Record]:
        question, summary = self.question, self.summary
        subjects = self._subjects()
        results: list[Result] = getattr(self, "_" + question.name.replace("-", "_"))(subjects)
        shown = _within_limit(results, question.limit)
        sites = [site for result in results for site in site_records(result.sites or result.arrivals)]
        summary.counts |= {"files": len(self.project.paths), "results": len(results), "shown": len(shown)}
        summary.counts |= {"sites": len(sites), "resolved": sum(site["resolved"] for site in sites)}
        totals = dict.fromkeys(subjects, 0)
        for result in results:
            if len(result.of) == 1 and result.of[0] in totals and result.relation != "definition":
                totals[result.of[0]] += 1
        asked = [self.fragments.place(subject) | {"results": total} for subject, total in totals.items()]
        summary.details["graph"] = {"question": question.name, "code": question.code, "subjects": asked}
        note_flaws(summary, {self.paths.shown(path): flaw for path, flaw in self.project.flaws().items()})
        if len(shown) < len(results):
            summary.stop("truncated")
        if not results:
            summary.worsen(NOTHING_FOUND)
        return [record for result in shown for record in self.fragments.of(result)]

    def _subjects(self) -> list[Symbol]:
        if self.question.name == "search-symbols":
            return []
        if self.question.changes is not None:
            changed = changed_symbols(self.project, self.paths, self.question.changes)
            if not changed:
                self.summary.notice("the diff changes no definition")
            return changed
        return self._find(self.question.symbol)

    def _find(self, spelled: str) -> list[Symbol]:
        if not (found := find_symbols(self.graph, self.paths, spelled)):
            self.summary.notice(why_not_found(self.project, self.paths, spelled))
        return found

    def _search_symbols(self, _subjects: list[Symbol]) -> list[Result]:
        return [Result(each, "definition") for each in matching(self.graph, self.question.symbol, self.question.kinds)]

    def _who_calls(self, subjects: list[Symbol]) -> list[Result]:
        return self._referrers(subjects, CALLS, "caller")

    def _find_usages(self, subjects: list[Symbol]) -> list[Result]:
        return self._referrers(subjects, ALL_ROLES, "user")

    def _referrers(self, subjects: list[Symbol], roles: Collection[str], relation: str) -> list[Result]:
        """A guess that fits several of the subjects is given once, after all else."""
        results: dict[object, Result] = {}
        for edge in incoming(self.graph, subjects, roles):
            node = self.graph.holder(edge.file, edge.reference.position) or edge.file
            # Outside definitions there is nothing to gather lines under.
            key = node, edge.targets[0] if len(edge.targets) == 1 else None, node is edge.file and edge.reference.line
            if key not in results:
                results[key] = Result(node, relation, edge.targets)
                results[key].certainty = edge.certainty
            results[key].certainty = min(results[key].certainty, edge.certainty)
            results[key].sites.append(edge)
        ordered = sorted(results.values(), key=lambda result: (*result.order, result.sites[0].reference.line))
        return _by_subject(ordered, subjects)

    def _callees(self, subjects: list[Symbol]) -> list[Result]:
        results: dict[object, Result] = {}
        for subject in subjects:
            for edge in self.graph.outgoing(subject, CALLS):
                if len(edge.targets) > _MOST_CANDIDATES:
                    self.summary.count("unsettled")
                    continue
                for target in edge.targets:
                    result = results.setdefault((subject, target.key), Result(target, "callee", (subject,)))
                    result.arrivals.append(edge)
                    result.certainty = min(each.certainty for each in result.arrivals)
        return _by_subject(sorted(results.values(), key=lambda result: result.certainty), subjects)

    def _overrides(self, subjects: list[Symbol]) -> list[Result]:
        results = []
        for subject in subjects:
            if subject.is_class:
                below, above = subtypes(self.graph, subject), self.graph.supertypes(subject)
            else:
                below, above = self.graph.overriders(subject), distinct(self.graph.overridden(subject))
            results += [Result(each, "override", (subject,)) for each in in_order(below)]
            results += [Result(each, "base", (subject,)) for each in above]
        return results

    def _brief(self, subjects: list[Symbol]) -> list[Result]:
        results = [Result(each, "definition", (each,)) for each in subjects]
        return _by_subject(results + self._who_calls(subjects) + self._callees(subjects), subjects)

    def _impact(self, subjects: list[Symbol]) -> list[Result]:
        is_incoming, walker = self.question.direction == "incoming", Walker(self.graph)
        results: dict[object, Result] = {}
        steps = walker.reach(subjects, is_incoming, self.question.depth or IMPACT_DEPTH)
        for step in sorted(
            steps, key=lambda step: (step.certainty, step.origin.file.path, step.origin.definition.span)
        ):
            if (result := results.get(key := identity(step.node))) is None:
                relation = "dependent" if is_incoming else "dependency"
                result = results[key] = Result(step.node, relation, (step.origin,), depth=step.depth)
                result.certainty = step.certainty
                result.fields["test"] = is_test(step.node)
            if step.origin is result.of[0]:
                (result.sites if is_incoming else result.arrivals).append(step.edge)
        self.summary.counts["tests"] = sum(result.fields["test"] for result in results.values())
        self.summary.counts["unsettled"] = walker.passed_over
        return sorted(results.values(), key=lambda result: result.order)

    def _path(self, subjects: list[Symbol]) -> list[Result]:
        depth = self.question.depth or PATH_DEPTH
        goals = self._find(self.question.to) if subjects else []
        if not (steps := Walker(self.graph).chain(subjects, goals, depth)):
            if goals:
                self.summary.notice(f"no chain of up to {depth} calls leads from one to the other")
            return []
        results = [Result(steps[0].origin, "step", depth=0)]
        for step in steps:
            results[-1].sites.append(step.edge)
            results.append(Result(step.node, "step", (step.origin,), depth=len(results)))
            results[-1].certainty = step.edge.certainty
        return results


def _by_subject(results: Iterable[Result], subjects: list[Symbol]) -> list[Result]:
    """Grouped in the order of the subjects, and otherwise as they are. Results of several subjects come last."""
    rank = {subject: at for at, subject in enumerate(subjects)}
    return sorted(results, key=lambda result: rank[result.of[0]] if len(result.of) == 1 else len(rank))


def _within_limit(results: list[Result], limit: int | None) -> list[Result]:
    """Each definition and relation gets its turn, so that one with many results does not crowd out the others."""
    if limit is None or len(results) <= limit:
        return results
    seen: dict[object, int] = {}
    turns = []
    for result in results:
        is_walk = "depth" in result.fields
        group = result.fields.get("test") if is_walk else (result.of if len(result.of) == 1 else (), result.relation)
        seen[group] = seen.get(group, 0) + 1
        turns.append((result.certainty == GUESS and not is_walk, seen[group]))
    kept = sorted(range(len(results)), key=turns.__getitem__)[:limit]
    return [results[at] for at in sorted(kept)]
