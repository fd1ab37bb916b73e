"""GitHub Actions workflow commands, which annotate a pull request."""

from jevkit.render.escape import visible
from jevkit.render.findings import Result, notices, results, trouble, worth_reporting
from jevkit.render.report import Report

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_DATA_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _DATA_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    # First, because GitHub shows only the first few annotations of a step.
    problem = trouble(report)
    lines = [_command("error", "\n".join([problem, *notices(report)]), title="jevkit")] if problem else []
    return "".join(lines + [_annotation(result) for result in results(report) if worth_reporting(result)])


def _annotation(result: Result) -> str:
    where: dict[str, object] = {}
    if place := next((place for place in result.places if place.path), None):
        where = {"file": place.path, "line": place.focus[0], "endLine": place.focus[1]}
    # The log shows the message alone, so that names the place too.
    message = "\n".join(filter(None, [result.message, *(place.label for place in result.places)]))
    if result.state == "suppressed":
        return _command(
            "notice", f"Suppressed by the baseline: {message}", **where, title=f"{result.rule} (suppressed)"
        )
    return _command(_COMMANDS[result.level], message, **where, title=result.rule)


def _command(name: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{key}={visible(str(value).translate(_PROPERTY_ESCAPES))}" for key, value in properties.items())
    return f"::{name} {listed}::{message.translate(_DATA_ESCAPES)}\n"
