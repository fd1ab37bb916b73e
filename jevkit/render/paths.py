"""Each path once, on a line of its own."""

from jevkit.render.escape import visible
from jevkit.render.report import Report


def distinct_paths(report: Report) -> list[str]:
    return list(dict.fromkeys(record["path"] for record in report.records if record["kind"] in ("file", "fragment")))


def render(report: Report) -> str:
    return "".join(visible(path, single_line=True) + "\n" for path in distinct_paths(report))
