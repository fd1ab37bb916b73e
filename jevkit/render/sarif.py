"""SARIF 2.1.0, for code scanning."""

import json
import re
from urllib.parse import quote

from jevkit import __version__
from jevkit.records import Record
from jevkit.render.findings import Place, Result, notices, results, trouble, worth_reporting
from jevkit.render.report import Report

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(report: Report) -> str:
    reported = list(filter(worth_reporting, results(report)))
    rules = {result.rule: result for result in reversed(reported)}
    positions = {rule: at for at, rule in enumerate(sorted(rules))}
    problem = trouble(report)
    told = [("error", problem)] * bool(problem) + [("note", notice) for notice in notices(report)]
    run = {
        "tool": {"driver": {"name": "jevkit", "version": __version__, "rules": [_rule(rules[id]) for id in positions]}},
        "invocations": [
            {
                "executionSuccessful": not problem,
                "exitCode": report.summary["status"],
                "toolExecutionNotifications": [{"level": level, "message": _message(text)} for level, text in told],
            }
        ],
        "results": [_result(result, positions[result.rule]) for result in reported],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, separators=(",", ":")) + "\n"


def _message(text: str) -> Record:
    """Even in plain text, SARIF reads {0} as a placeholder and [a](b) as a link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _rule(result: Result) -> Record:
    return {
        "id": result.rule,
        "shortDescription": _message(result.question),
        "defaultConfiguration": {"level": result.level},
    }


def _result(result: Result, rule_index: int) -> Record:
    locations = [_location(place) for place in result.places if place.path or place.url]
    waiver = {"kind": "external", "justification": "It is in the baseline."}
    return {
        "ruleId": result.rule,
        "ruleIndex": rule_index,
        "level": result.level,
        "message": _message(result.message),
        "locations": locations[:1],
        "relatedLocations": [{"id": at} | location for at, location in enumerate(locations[1:], 1)],
        "partialFingerprints": {"jevkit/v1": result.fingerprint},
        "suppressions": [waiver] if result.state == "suppressed" else [],
        "properties": result.facts,
    }


def _location(place: Place) -> Record:
    if place.url:
        return {"physicalLocation": {"artifactLocation": {"uri": quote(place.url, safe="%/:?#&=")}}}
    uri = quote(place.path.encode(errors="surrogateescape"))
    region: Record = {"startLine": place.start, "endLine": place.end}
    region |= {"snippet": {"text": place.text}} if place.text else {}
    first, last = place.focus
    # A context region must be larger than the region in it.
    is_narrower = (first, last) != (place.start, place.end)
    regions = (
        {"region": {"startLine": first, "endLine": last}, "contextRegion": region}
        if is_narrower
        else {"region": region}
    )
    return {"physicalLocation": {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}} | regions}
