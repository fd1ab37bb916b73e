"""What can be proved: the one form that structured claims and understood sentences both take."""

import json
from typing import NamedTuple

from jevkit.records import Record

# The part of a sentence that is understood but cannot be proved, such as the order of two calls.
UNPROVABLE = "unprovable"
# The path of "this file".
CITED_FILE = "<the cited file>"
# The last part of the subject in "the constructor of `Session`", whatever the language calls it.
CONSTRUCTOR = "<constructor>"


class Assertion(NamedTuple):
    """schemas/claim-request.json describes the fields up to `expect` (`total` is its count). Sentences set the rest."""

    type: str
    subject: str = ""
    path: str = ""
    line: int | None = None
    kind: str = ""
    text: str = ""
    callee: str = ""
    names: tuple[str, ...] | None = None
    total: int | None = None
    name: str = ""
    position: int | None = None
    expression: str = ""
    scope: str = "evidence"
    expect: str = "present"

    last_line: int | None = None
    # A parameter's type, or a return type.
    annotation: str = ""
    # The words for a parameter, when they may be its type and not its name, as in "takes a `Duration`".
    or_type: str = ""
    # Narrows the type: "directly" for a call; "code", "comment", "start", "end" or "body" for a quotation; and so on.
    manner: str = ""
    # False when the words have a looser reading too, so that failing the strict one shows nothing.
    refutable: bool = True
    # False when the subject may be a word of English, as in "Caching is implemented in a.py".
    is_name: bool = True
    # The quotation is given as all of a line or a statement, which `return x` is not of `return x + 1`.
    is_entire: bool = False

    def negated(self) -> Assertion:
        return self._replace(expect="absent" if self.expect == "present" else "present")


def from_record(record: Record) -> Assertion:
    """The `assert` of a valid claim."""
    fields = {name: value for name, value in record.items() if name not in ("value", "count")}
    if "value" in record:
        fields["expression"] = json.dumps(record["value"], ensure_ascii=False)
    if "names" in record:
        fields["names"] = tuple(record["names"])
    # JSON Schema counts 2.0 as an integer.
    fields |= {name: int(record[name]) for name in ("line", "position") if name in record}
    if "count" in record:
        fields["total"] = int(record["count"])
    if record.get("expect") in ("added", "removed", "unchanged"):
        fields["scope"] = "change"
    elif record["type"] == "file" and record.get("scope") != "change":
        fields["scope"] = "tree"
    return Assertion(**fields)


def describe(assertion: Assertion) -> str:
    """A structured assertion in words."""
    subject = f"`{assertion.subject}`" if assertion.subject else ""
    value = f" = {assertion.expression}" if assertion.expression else ""
    position = f" at position {assertion.position}" if assertion.position else ""
    count = "" if assertion.total is None else f"{assertion.total} "
    names = "" if assertion.names is None else f" ({', '.join(assertion.names)})"
    inside = f" in {subject}" if subject else ""
    what = {
        "defined": f"a definition of {assertion.kind + ' ' if assertion.kind else ''}{subject}",
        "contains": f"the text `{assertion.text}`{inside}",
        "calls": f"a call to `{assertion.callee}`{inside}",
        "parameters": f"{subject} with {count or 'its '}parameters{names}",
        "parameter": f"the parameter `{assertion.name}{value}`{position} of {subject}",
        "value": f"`{assertion.subject}{value}`",
        "extends": f"{subject} extending `{assertion.name}`",
        "file": "a file",
    }[assertion.type]
    place = (f" in {assertion.path}" if assertion.path else "") + (
        f" at line {assertion.line}" if assertion.line else ""
    )
    verb = {"present": "has", "absent": "does not have", "added": "adds", "removed": "removes", "unchanged": "keeps"}
    ending = " unchanged." if assertion.expect == "unchanged" else "."
    return f"The {assertion.scope} {verb[assertion.expect]} {what}{place}{ending}"
