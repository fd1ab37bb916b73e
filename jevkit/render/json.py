"""One JSON document: {"records": [...], "summary": {...}}."""

from jevkit.records import dump
from jevkit.render.report import Report


def render(report: Report) -> str:
    return dump({"records": report.records, "summary": report.summary}).decode()
