"""Hold a decision's arguments to schemas/decision-request.json, and turn them into a request for Jev."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jevkit.config.settings.server import REQUEST_BYTES
from jevkit.decide.questions import DECISIONS, Question
from jevkit.errors import JevError
from jevkit.judge.wire import REQUEST_OVERHEAD_TOKENS, encode, estimate_tokens
from jevkit.records import Record, parse_json


class Request(NamedTuple):
    state: Any
    questions: dict[str, Question]

    def wire_questions(self) -> dict[str, Record]:
        return {name: question.on_the_wire() for name, question in self.questions.items()}

    def estimated_tokens(self) -> int:
        return estimate_tokens([self.state, self.wire_questions()]) + REQUEST_OVERHEAD_TOKENS


@cache
def argument_schema(decision: str) -> Record:
    schema: Record = json.loads((files("jevkit") / "schemas" / "decision-request.json").read_bytes())["$defs"][decision]
    return schema


@cache
def _validator(decision: str) -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(argument_schema(decision))


def prepare(decision: str, arguments: Record) -> Request:
    # Some models send null for the arguments that they leave out.
    given = {name: value for name, value in arguments.items() if value is not None}
    try:
        data = encode(given).encode()
    except ValueError, RecursionError:
        raise JevError(f"{decision}: the arguments must be JSON of finite numbers and valid Unicode") from None
    if len(data) > REQUEST_BYTES.get():
        raise JevError(f"{decision}: the arguments are {REQUEST_BYTES.exceeded()}")
    # Parsed again for the limit on nesting, which MCP's own parser does not know.
    for error in _validator(decision).iter_errors(parse_json(data, decision)):
        raise JevError(f"{'/'.join(map(str, error.path)) or decision:.200}: {_explain(error)}")
    state = given.get("state", {name: given[name] for name in ("task", "attempts", "context") if given.get(name)})
    return Request(state, DECISIONS[decision].questions(given))


def _explain(error: Any) -> str:
    # jsonschema's own words for these quote the whole value.
    match error.validator:
        case "pattern" | "minLength":
            return "must not be blank"
        case "minItems" | "minProperties":
            return f"give at least {error.validator_value}"
        case "maxItems" | "maxProperties":
            return f"give at most {error.validator_value}"
        case "uniqueItems":
            return "one is given twice"
        case "type":
            return f"must be of type {error.validator_value}"
    return f"{error.message:.300}"
