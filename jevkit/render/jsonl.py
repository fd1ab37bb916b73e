"""One record a line."""

from jevkit.records import dump
from jevkit.render.report import Report


def render(report: Report) -> str:
    return b"".join(map(dump, [*report.records, report.summary])).decode()
