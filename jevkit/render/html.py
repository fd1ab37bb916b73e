"""One page that needs nothing else: no script, and nothing fetched."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from jevkit import __version__
from jevkit.render.escape import visible
from jevkit.render.findings import Place, clean, notices, query_of, results, trouble
from jevkit.render.report import Report

_PATCH_STYLES = {"+": "added", "-": "removed", " ": ""}


class Line(NamedTuple):
    number: int | str
    text: str
    style: str = ""


def render(report: Report) -> str:
    found = results(report)
    states = Counter(result.state for result in found)
    loader = PackageLoader(__name__.rpartition(".")[0], ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template("report.html").render(
        results=found,
        states=states,
        is_gate=report.fail_above is not None or bool(states.keys() - {"listed"}),
        query=query_of(report),
        trouble=trouble(report),
        notices=notices(report),
        coverage=_coverage(report),
        version=__version__,
        source_lines=_source_lines,
        patch_lines=_patch_lines,
    )


def _coverage(report: Report) -> list[str]:
    counts, excluded = report.summary["counts"], report.summary.get("excluded", {})
    facts = [f"{name}: {counts[name]:,.0f}" for name in ("files", "fragments") if name in counts]
    if excluded:
        facts.append(
            "not read: " + ", ".join(f"{count} {reason.replace('_', ' ')}" for reason, count in excluded.items())
        )
    details = report.summary.get("details", {})
    facts += [
        f"{name.replace('_', ' ')}: {str(details[name])[:12]}" for name in ("judge", "merge_base") if name in details
    ]
    return [clean(fact) for fact in facts]


def _source_lines(place: Place) -> Iterator[Line]:
    marks = set(place.marks)
    for number, text in enumerate(visible(place.text).split("\n"), place.start):
        yield Line(number if place.path else "", text, "marked" * (number in marks))


def _patch_lines(place: Place) -> Iterator[Line]:
    number = 0
    for text in visible(place.patch).split("\n"):
        if header := re.match(r"@@ \S+ \+(\d{1,12})", text):
            number = int(header[1])
        style = _PATCH_STYLES.get(text[:1], "note")
        is_numbered = style in ("added", "")
        yield Line(number if is_numbered else "", text, style)
        number += is_numbered
