"""Graph results as text: each definition that was asked about, and under it what relates to it."""

from itertools import groupby, pairwise

from jevkit.records import Record
from jevkit.render.answer import numbered_lines
from jevkit.render.coverage import coverage_line
from jevkit.render.escape import visible
from jevkit.render.plural import counted
from jevkit.render.report import Report

_TITLES = {
    "caller": "Callers of",
    "user": "Uses of",
    "callee": "Called by",
    "override": "Overrides and subtypes of",
    "base": "Bases of",
}
_LONGEST_LINE = 110
_FOOTER_BYTES = 330
_MOST_NAMED = 5


def text_lines(report: Report) -> list[str]:
    fragments, details = report.of("fragment"), report.summary.get("details", {}).get("graph", {})
    blocks = [_result_lines(fragment, bool(details.get("code")), report.budget_bytes) for fragment in fragments]
    headings = [_heading(fragment, details) for fragment in fragments]
    idle = _idle_lines(details)
    kept = _fitting(fragments, blocks, headings, report.budget_bytes - _FOOTER_BYTES - _size(idle))
    for before, at in pairwise(kept):
        # The pieces of a large definition share one title.
        if "whole" in fragments[at] and _result_of(fragments[before]) == _result_of(fragments[at]):
            del blocks[at][0]
    lines: list[str] = []
    for heading, group in groupby(kept, headings.__getitem__):
        lines += [*[""] * bool(lines), *[heading] * bool(heading), *(line for at in group for line in blocks[at])]
    lines += ["", *idle, *_footer(report, fragments, kept)]
    return [visible(line, single_line=True) for line in lines]


def _size(lines: list[str]) -> int:
    return sum(len(visible(line, single_line=True).encode()) + 1 for line in lines)


def _fitting(fragments: list[Record], blocks: list[list[str]], headings: list[str], room: int) -> list[int]:
    """Each heading gets its turn, and guesses come last."""
    turns, seen = [], dict.fromkeys(headings, 0)
    for fragment, heading in zip(fragments, headings, strict=True):
        turns.append((certainty(fragment.get("graph", {})) == "guess", seen[heading]))
        seen[heading] += 1
    kept, opened, closed = [], set(), set()
    for at in sorted(range(len(blocks)), key=turns.__getitem__):
        size = _size(blocks[at]) + (0 if headings[at] in opened else _size([headings[at], ""]))
        if size > room or headings[at] in closed:
            closed.add(headings[at])
            continue
        room -= size
        opened.add(headings[at])
        kept.append(at)
    return sorted(kept)


def certainty(edge: Record) -> str:
    """The mark of a site or a result; nothing for one that is sure."""
    return "" if edge.get("resolved", True) else str(edge.get("via", "guess"))


def named(place: Record) -> str:
    return f"{place.get('symbol', '')} {place.get('path')}:{place.get('line')}".strip()


def _heading(fragment: Record, details: Record) -> str:
    graph = fragment.get("graph", {})
    relation, subjects = graph.get("relation"), details.get("subjects", [])
    if relation in ("dependent", "dependency"):
        start = named(subjects[0]) if len(subjects) == 1 else f"{len(subjects)} definitions"
        return ("Tests reached" if graph.get("test") else "Reached") + f" from {start}" * bool(subjects) + ":"
    if relation not in _TITLES:
        return ""
    return f"{_TITLES[relation]} {named(graph['of']) if 'of' in graph else 'one of several of these, not settled'}:"


def _result_lines(fragment: Record, with_code: bool, budget_bytes: int) -> list[str]:
    graph = fragment.get("graph", {})
    relation, sites = graph.get("relation"), fragment.get("sites", [])
    line = graph.get("line", fragment["start"]) if "symbol" in fragment or not sites else sites[0]["line"]
    notes = [graph.get("kind")] if relation == "definition" else []
    notes += [] if sites and relation in _TITLES else [certainty(graph)]
    if relation in ("dependent", "dependency"):
        notes.append(f"depth {graph.get('depth')}, by {graph.get('of', {}).get('symbol')}")
    elif calls := graph.get("calls"):
        notes.append("at " + ", ".join(dict.fromkeys(str(call["line"]) for call in calls[: _MOST_NAMED * 2])))
    remark = ", ".join(filter(None, notes))
    title = f"{fragment.get('symbol', '(top level)')} {fragment['path']}:{line}" + f" ({remark})" * bool(remark)
    if with_code or (relation == "definition" and "of" in graph):
        return [title, *_code_lines(fragment, budget_bytes // 2)]
    if relation in ("dependent", "dependency"):
        return ["  " + title]
    source = fragment["text"].split("\n")
    quoted = [_site_line(site, source[site["line"] - fragment["start"]]) for site in sites if _holds(fragment, site)]
    return ["  " * (relation in _TITLES) + title, *quoted]


def _holds(fragment: Record, site: Record) -> bool:
    return bool(0 <= site["line"] - fragment["start"] <= fragment["text"].count("\n"))


def _site_line(site: Record, source: str) -> str:
    marks = ", ".join(filter(None, (site.get("role") if site.get("role") != "call" else "", certainty(site))))
    text = source.strip()
    text = text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…"
    return f"    {site['line']}: " + f"[{marks}] " * bool(marks) + text


def _code_lines(fragment: Record, room: int) -> list[str]:
    marks = {site["line"]: certainty(site) for site in fragment.get("sites", ())}
    lines = []
    for at, (number, line) in enumerate(numbered_lines(fragment | {"marks": marks}), fragment["start"]):
        lines.append(f"{number} {line}".rstrip() + f"  [{marks.get(at)}]" * bool(marks.get(at)))
        if (room := room - _size(lines[-1:])) < 0:
            return [*lines[:-1], f"… to line {fragment.get('whole', [0, fragment['end']])[1]}"]
    return [*lines, "… part of lines {}-{}".format(*fragment["whole"])] if "whole" in fragment else lines


def _idle_lines(details: Record) -> list[str]:
    """Definitions of the name that have no results, and so no heading."""
    if details.get("question") in ("impact", "path", "brief"):
        return []
    idle = [named(subject) for subject in details.get("subjects", ()) if not subject.get("results")]
    more = f" and {len(idle) - _MOST_NAMED} more" * (len(idle) > _MOST_NAMED)
    return [f"Nothing sure for {', '.join(idle[:_MOST_NAMED])}{more}."] if idle else []


def _footer(report: Report, fragments: list[Record], kept: list[int]) -> list[str]:
    counts, shown = report.summary["counts"], set(kept)
    # A large definition is several fragments, but one result.
    hidden = {_result_of(fragment) for at, fragment in enumerate(fragments) if at not in shown}
    total = int(counts.get("results", len(fragments)))
    left_out = total - int(counts.get("shown", total)) + len(hidden)
    facts = [counted(total, "result")]
    if sites := int(counts.get("sites", 0)):
        facts.append(f"{counted(sites, 'site')} ({counts.get('resolved', 0):,.0f} resolved)")
    facts += [f"{counts['tests']:,.0f} in tests"] if "tests" in counts else []
    facts += [f"{counts['unsettled']:,.0f} unsettled not followed"] if counts.get("unsettled") else []
    lines = [f"{', '.join(facts)}. {coverage_line(report, True)}"]
    if left_out:
        marked = [fragment | {"shown": at in shown} for at, fragment in enumerate(fragments)]
        pack = report.save_pack(marked) if report.save_pack else None
        has_all = pack and counts.get("shown", total) == total
        advice = f"jev expand {pack}" if has_all else "add --all" if left_out > len(hidden) else "raise --budget-bytes"
        lines.append(f"{left_out:,} not shown: {advice}")
    return lines


def _result_of(fragment: Record) -> str:
    return repr((fragment["path"], fragment.get("whole", fragment["start"]), fragment.get("graph")))
