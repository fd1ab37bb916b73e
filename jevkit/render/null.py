"""Each path once, byte for byte, ended by NUL."""

from jevkit.render.paths import distinct_paths
from jevkit.render.report import Report


def render(report: Report) -> str:
    return "".join(path + "\0" for path in distinct_paths(report))
