"""JUnit XML: a suite for each rule and one for claims, with a test case for each fragment or claim."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from jevkit.render.findings import Result, notices, results, trouble, worth_reporting
from jevkit.render.report import Report

# The only characters that XML forbids and that are not escaped already.
_NONCHARACTERS = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


def render(report: Report) -> str:
    root = Element("testsuites", name="jevkit")
    suites: dict[str, Element] = {}
    names: Counter[tuple[str, str]] = Counter()

    def add_case(suite: str, name: str) -> Element:
        if suite not in suites:
            suites[suite] = SubElement(root, "testsuite", name=suite)
        # CI servers keep only one of the cases that share a name.
        names[suite, name] += 1
        name += f" ({names[suite, name]})" if names[suite, name] > 1 else ""
        return SubElement(suites[suite], "testcase", classname=suite, name=name)

    for result in results(report):
        if "claim" in result.facts:
            case = add_case("claims", f"{result.subject}: {result.facts['claim']}")
        else:
            case = add_case(result.rule, f"{result.places[0].label} {result.subject}".strip() or "text")
        _describe(case, result)
    # They also take a report without a case for a broken one.
    if (problem := trouble(report)) or not suites:
        case = add_case("jevkit", "the run is complete")
        if problem:
            SubElement(case, "error", message=problem).text = "\n".join(notices(report))
    for group in (root, *suites.values()):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            group.set(total, str(sum(1 for _ in group.iter(tag))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode").translate(_NONCHARACTERS)}\n'


def _describe(case: Element, result: Result) -> None:
    details = f"{result.message}\n\n{result.excerpt}".strip()
    if result.state == "failed":
        SubElement(
            case, "failure", message=result.message, type=result.facts.get("verdict", result.level)
        ).text = details
    elif result.state == "suppressed":
        SubElement(case, "skipped", message=f"Suppressed by the baseline: {result.message}").text = details
    elif result.state == "passed" and worth_reporting(result):
        SubElement(case, "skipped", message=result.message).text = details
    elif result.state == "listed" or "claim" in result.facts:
        SubElement(case, "system-out").text = details
