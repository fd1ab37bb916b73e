"""Decisions as text."""

from jevkit.records import Record
from jevkit.render.coverage import coverage_line
from jevkit.render.escape import visible
from jevkit.render.report import Report

_MOST_OPTIONS = 3


def text_lines(report: Report) -> list[str]:
    lines = []
    for decision in report.of("decision"):
        failure = f": {error['type']}, {error['message']}" if (error := decision.get("error")) else ""
        title = " ".join(str(decision[name]) for name in ("id", "decision") if name in decision)
        lines += [visible(title + failure, single_line=True), *("  " + line for line in answer_lines(decision))]
    return [*lines, "", visible(coverage_line(report, True), single_line=True)]


def answer_lines(decision: Record) -> list[str]:
    lines = []
    for name, answer in decision.get("answers", {}).items():
        likeliest = sorted(answer["probabilities"].items(), key=lambda item: -item[1])[:_MOST_OPTIONS]
        lines.append(f"{name}: {answer['answer']}  [{answer['guidance']}, confidence {answer['confidence']:.2f}]")
        lines.append("  " + ", ".join(f"{option} {share:.2f}" for option, share in likeliest if share))
    return [visible(line, single_line=True) for line in lines]
