"""The code tools as agents see them. Every word here is paid for in each of an agent's turns."""

from functools import cache
from typing import Any

import mcp_types as types

from jevkit.errors import JevError
from jevkit.records import Record


def _text(description: str, longest: int = 4000) -> Record:
    return {"type": "string", "maxLength": longest, "description": description}


def _number(description: str, least: int = 0) -> Record:
    return {"type": "integer", "minimum": least, "description": description}


def _list(description: str, item: Record | None = None) -> Record:
    return {"type": "array", "items": item or {"type": "string"}, "maxItems": 100, "description": description}


def _object(*required: str, **properties: Record) -> Record:
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def _tool(name: str, description: str, schema: Record) -> types.Tool:
    schema["properties"] |= {
        "budget_bytes": _number("Size of the answer; default 8000.", 1000) | {"maximum": 100_000},
        "root": {"type": "string", "description": "Only when several roots are served: which one."},
    }
    return types.Tool(
        name=name,
        description=description,
        input_schema=schema | {"additionalProperties": False},
        annotations=types.ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False),
    )


_STRING: Record = {"type": "string"}
_GRAPH_COMMANDS = "who-calls callees find-usages overrides brief impact path search-symbols".split()
_TOOLS = (
    _tool(
        "semantic_search_code",
        "Find code by what it does. Returns the best whole functions as exact, numbered lines, which need no second "
        "read. Use it first when you do not know the names; use grep for an exact string or every occurrence.",
        _object(
            "query",
            query=_text("A question or description in plain words, or an identifier."),
            path=_text("Search only this folder or file."),
            terms=_list("Identifiers that the code is likely to hold."),
            globs=_list("Only files that match, as *.py; !tests/** excludes."),
        ),
    ),
    _tool(
        "code_graph",
        "How a symbol connects, with references resolved, unlike grep; a guess is marked. brief is the definition with "
        "its callers and callees; impact is the code and tests that a change reaches; path is a chain of calls.",
        _object(
            "command",
            "symbol",
            command=_STRING | {"enum": _GRAPH_COMMANDS},
            symbol=_text("name, Class.method or path:line; for search-symbols, part of a name."),
            to=_text("For path: where the chain ends."),
            depth=_number("For impact and path: how many edges to walk.", 1),
            code={"type": "boolean", "description": "Show each result's source."},
        ),
    ),
    _tool(
        "open_code",
        "Read more: what an earlier answer left out (pack), several places at once (locations), or the functions "
        "that a pasted traceback or compiler output names (trace).",
        _object(
            pack=_text("The id after `jev expand` at the end of an answer."),
            items=_list("Numbers in that answer; default: all that it left out.", {"type": "integer"}),
            locations=_list("path, path:12 (the function around that line) or path:12-40."),
            trace=_text("A traceback or compiler output.", 1_000_000),
            before=_number("More lines before each item or location."),
            after=_number("More lines after."),
        ),
    ),
    _tool(
        "check_claims",
        "Check claims about the code before you report them: supported, contradicted, mixed or unresolved. Prefer "
        "assert, which is proved from the code, to a sentence. With no evidence it looks through the whole tree.",
        _object(
            "claims",
            claims=_list(
                "Each has an id, and assert or text.",
                _object(
                    "id",
                    id=_STRING,
                    text=_STRING,
                    **{
                        "assert": {
                            "type": "object",
                            "additionalProperties": True,
                            "description": 'As {"type":"calls","subject":"Job.run","callee":"retry"}. Other types: '
                            "defined (subject), contains (text, subject?), parameters (subject, names), value "
                            "(subject, value), extends (subject, name), file (path). All take path, expect:absent.",
                        }
                    },
                ),
            ),
            evidence=_list(
                "Each source is path:12-40; text is your quotation of it.",
                _object("id", id=_STRING, source=_STRING, text=_STRING),
            ),
            task=_text("What the claims are for."),
        ),
    ),
)
CODE_TOOLS = {tool.name: tool for tool in _TOOLS}


@cache
def _validator(name: str) -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(CODE_TOOLS[name].input_schema)


def check_arguments(name: str, arguments: Record) -> Record:
    """The arguments that are set. Some models send null, or an empty value, for those that they leave out."""
    given = {key: value for key, value in arguments.items() if value not in (None, "", [])}
    for error in _validator(name).iter_errors(given):
        where = "/".join(map(str, error.path)) or "arguments"
        cause = error.message if len(error.message) < 200 else f"fails {error.validator} = {error.validator_value}"
        raise JevError(f"{where}: {cause}. {name} takes {', '.join(CODE_TOOLS[name].input_schema['properties'])}")
    return given
