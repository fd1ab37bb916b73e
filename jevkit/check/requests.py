"""Read claim requests, and hold them to schemas/claim-request.json."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, BinaryIO

import webencodings

import jevkit
from jevkit.config.settings import LINE_BYTES
from jevkit.errors import JevError
from jevkit.records import Record, parse_json

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


def read_requests(stream: BinaryIO, prefix: str = "") -> Iterator[tuple[int, Record]]:
    """Each valid request, with the line that it starts on. `prefix` starts every error."""
    for line, text in json_values(stream, prefix):
        where = f"{prefix}line {line}"
        try:
            request = parse_json(text, where)
        except JevError:
            if "\n" in text:
                # Padding makes the parser count lines from the top of the input.
                parse_json("\n" * (line - 1) + text, f"{prefix}the request from line {line}")
            raise
        validate(request, where)
        yield line, request


def read_text(stream: BinaryIO, prefix: str = "") -> str:
    """A whole report, within the limit on a request."""
    data = stream.read(LINE_BYTES.get() + 1)
    if len(data) > LINE_BYTES.get():
        raise JevError(f"{prefix}the report is {LINE_BYTES.exceeded()}")
    return "\n".join("".join(_decoded([data], prefix)).splitlines())


def _decoded(chunks: Iterable[bytes], prefix: str) -> Iterator[str]:
    """Strictly, since a quotation with a replaced character would be taken for a false one."""
    try:
        yield from webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        raise JevError(f"{prefix}the input is not UTF-8; save it as that") from None


def json_values(stream: BinaryIO, prefix: str = "") -> Iterator[tuple[int, str]]:
    """Cut the input where its brackets balance, so that one reader takes JSON Lines and pretty-printed JSON."""
    pending: list[str] = []
    start = depth = size = 0
    limit, is_open = LINE_BYTES.get(), False
    for number, line in enumerate(_lines(stream, limit, prefix), 1):
        if pending and line.startswith("{") and not is_open:
            yield start, "\n".join(pending).rstrip()
            pending = []
        if not pending:
            start, depth, size = number, 0, 0
        if (size := size + len(line.encode())) > limit:
            raise JevError(f"{prefix}line {start}: the request is {LINE_BYTES.exceeded()}")
        if bare := _STRING.sub('""', line).strip():
            depth += bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")
            is_open = bare[-1] in "[,:"
        if bare or pending:
            pending.append(line)
        if pending and depth <= 0:
            yield start, "\n".join(pending)
            pending = []
    if pending:
        yield start, "\n".join(pending).rstrip()


def _lines(stream: BinaryIO, limit: int, prefix: str) -> Iterator[str]:
    """A line over the limit comes early and unfinished, for the caller to refuse."""
    unfinished = ""
    for text in _decoded(iter(lambda: stream.read(2**20), b""), prefix):
        *lines, unfinished = (unfinished + text).split("\n")
        yield from lines
        if len(unfinished) > limit:
            break
    yield unfinished


def validate(request: Any, where: str) -> None:
    if not is_plain(request):
        from jsonschema import Draft202012Validator
        from jsonschema.exceptions import best_match

        if error := best_match(Draft202012Validator(_schema()).iter_errors(request)):
            raise JevError(f"{where}: {_explain(error, request)}")
    for field in ("claims", "evidence"):
        for name, uses in Counter(item["id"] for item in request.get(field, ())).items():
            if uses > 1:
                raise JevError(f"{where}: {field}: the id {name!r:.80} is used {uses} times")


def is_plain(request: Any) -> bool:
    """A quick yes for the usual valid request, since importing jsonschema takes longer than checking a claim."""
    return (
        isinstance(request, dict)
        and isinstance(request.get("task", ""), str)
        and _are_plain(request.get("claims"), "text", "assert")
        and _are_plain(request.get("evidence", []), "text", "source")
    )


def _are_plain(items: Any, *one_of: str) -> bool:
    return isinstance(items, list) and all(
        isinstance(item, dict)
        and "id" in item
        and any(field in item for field in one_of)
        and all(_is_plain_assertion(value) if field == "assert" else _is_text(value) for field, value in item.items())
        for item in items
    )


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_plain_assertion(given: Any) -> bool:
    if not isinstance(given, dict) or {"value", "expression"} <= given.keys():
        return False
    schema = _schema()["properties"]["claims"]["items"]["properties"]["assert"]
    for branch in schema["allOf"]:
        if branch["if"]["properties"]["type"]["const"] == given.get("type"):
            has_fields = set(branch["then"]["required"]) <= given.keys() <= set(branch["then"]["propertyNames"]["enum"])
            return has_fields and all(_fits(value, schema["properties"][field]) for field, value in given.items())
    return False


def _fits(value: Any, field: Record) -> bool:
    match field:
        case {"enum": allowed}:
            return value in allowed
        case {"type": "integer", "minimum": least}:
            return type(value) is int and value >= least
        case {"type": "array"}:
            return isinstance(value, list) and all(map(_is_text, value))
        case {"type": "string"}:
            return _is_text(value)
    return not isinstance(value, dict | list)


@cache
def _schema() -> Any:
    with open(os.path.join(jevkit.__path__[0], "schemas", "claim-request.json"), "rb") as file:
        return json.load(file)


def _explain(error: Any, request: Any) -> str:
    if isinstance(request, dict) and "kind" in request and "claims" not in request:
        return "this is a record, not a claim request; to check a claim against fragments, give --claim TEXT"
    field = error.json_path.removeprefix("$").removeprefix(".") or "the request"
    # jsonschema's own words for these quote the whole value.
    match error.validator:
        case "type":
            expected = error.validator_value
            return f"{field} must be of type {expected if isinstance(expected, str) else ' or '.join(expected)}"
        case "minLength" | "pattern":
            return f"{field} must not be blank"
        case "not":
            return f"{field} may have a value or an expression, not both"
    return f"{field}: {error.message:.300}"
