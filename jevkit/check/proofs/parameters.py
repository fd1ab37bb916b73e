"""A function's signature."""

import re
from collections.abc import Callable, Collection
from itertools import dropwhile
from typing import TYPE_CHECKING, NamedTuple

from jevkit.check.assertions import Assertion
from jevkit.check.files import Excerpt
from jevkit.check.proofs.literals import literal, same_value
from jevkit.check.proofs.view import Outcome, Subject, View, about, constructors, doubt

if TYPE_CHECKING:
    from jevkit.check.code import Span, Written

_ASSIGNS = r"\s*(?:[-+*/%|&^]|<<|>>|\|\||&&|\?\?|\*\*)?=(?![=>~])|\+\+|--"
_TYPE_NAMES = frozenset(
    "array bool boolean bytes callable dict float int integer list number object str string tuple".split()
)
_TYPE_WORDS = {"boolean": ("boolean", "bool"), "integer": ("integer", "int"), "string": ("string", "str", "&str")}
_PLAIN_TYPES = {
    "text": "&?str|[sS]tring",
    "truth": "[bB]ool(?:ean)?",
    "number": r"[iI]nt(?:eger|\d*)|uint\d*|[iuf](?:\d+|size)|float\d*|number",
    "wrapper": "Result|Option",
}


class Signature(NamedTuple):
    subject: Subject
    header: Excerpt
    # Without the receiver.
    parameters: list[Written]
    receiver: list[str]
    # It takes arguments that it does not name.
    is_open: bool
    body: Span

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    def outcome(self, holds: bool | None, remark: str = "") -> Outcome:
        listed = ", ".join(name or "_" for name in self.receiver + self.names)
        return Outcome(holds, f"{self.subject} takes ({listed}){remark}", [self.header])


def _about_signature(view: View, assertion: Assertion, prove: Callable[[Signature], Outcome]) -> Outcome:
    def read(subject: Subject) -> Outcome:
        # What a class takes may also be its type's parameters, so that must be said with a name.
        if assertion.name and len(made := constructors(subject)) == 1:
            subject = made[0]
        code, function = subject.code, subject.definition
        if not subject.is_callable or (written := code.parameters(function)) is None:
            return doubt(f"the parameters of {subject} cannot be read")
        body = code.parameter_list(function)[-1].end_byte, function.span[1]
        if not (header := subject.view.shows(subject.file, function.line, code.line_at(body[0] - 1))):
            return doubt(f"{view.name} holds only part of the header of {subject}")
        is_open = any(each.kind in ("rest", "keywords") for each in written) or any(
            code.has(word, body) for word in ("arguments", "func_get_args")
        )
        receiver = [each.name for each in written[:1] if each.kind == "self"]
        if receiver and "@staticmethod" in Excerpt(subject.file, function.start, function.line).text:
            return doubt(f"{subject} is static, yet its first parameter is named as a receiver")
        return prove(Signature(subject, header, written[len(receiver) :], receiver, is_open, body))

    return about(view.within(assertion.path), assertion, read)


def reassigned(subject: Subject, name: str, span: Span, but: Collection[int] = ()) -> bool:
    code, size = subject.code, len(name.encode())
    return any(
        re.match(_ASSIGNS, code.text(at + size, at + size + 40)) or code.source[at - 2 : at] in (b"++", b"--")
        for at in code.mentions(name, span)
        if at not in but and not (code.node(at, at + 1).parent or code.node(at, at)).type.endswith("_argument")
    )


def prove_parameters(view: View, assertion: Assertion) -> Outcome:
    def prove(signature: Signature) -> Outcome:
        answers = {_has_names(signature, assertion), _has_count(signature, assertion.total, assertion.manner)}
        return signature.outcome(False if False in answers else None if None in answers else True)

    return _about_signature(view, assertion, prove)


def _has_names(signature: Signature, assertion: Assertion) -> bool | None:
    if assertion.names is None:
        return True
    claimed, names = [name.lstrip("*.$&") for name in assertion.names], signature.receiver + signature.names
    if claimed in (signature.names, names):
        return True
    if assertion.manner == "in order":
        # The sentence may list only some of them, or their types.
        return False if set(claimed) <= set(names) and claimed != [name for name in names if name in claimed] else None
    return False if all(names) else None


def _has_count(signature: Signature, count: int | None, sort: str) -> bool | None:
    total = len(signature.parameters)
    required = sum(parameter.kind == "plain" for parameter in signature.parameters)
    if count is not None and sort:
        return _has_count_of(signature, count, sort, required)
    if count is None or (count == total and not signature.is_open):
        return True
    # People count with self or without it, and with optional parameters or without them. Nobody calls some "none".
    is_too_few = count < required or (count == 0 < total)
    is_too_many = count > total + len(signature.receiver) and not signature.is_open and all(signature.names)
    return False if is_too_few or is_too_many else None


def _has_count_of(signature: Signature, count: int, sort: str, required: int) -> bool | None:
    """Never false, since people draw the line between the sorts in different places."""
    code, total = signature.subject.code, len(signature.parameters)
    if signature.is_open or code.language in ("javascript", "lua", "ruby"):
        return None
    if sort == "positional":
        return (count == required == total and "*" not in signature.header.text) or None
    is_plain = all(each.kind in ("plain", "optional") for each in signature.parameters)
    return (is_plain and count == (required if sort == "required" else total - required)) or None


def prove_parameter(view: View, assertion: Assertion) -> Outcome:
    name = assertion.name.lstrip("*.$&")

    def prove(signature: Signature) -> Outcome:
        if assertion.text:
            return signature.outcome(_is_received_so(signature, assertion))
        if not name or name not in signature.names:
            if _has_type_there(signature, assertion):
                return signature.outcome(True, f", with the type `{assertion.or_type}`")
            return signature.outcome(_may_take(signature, name, assertion) if name else None)
        at = signature.names.index(name)
        parameter = signature.parameters[at]
        answers = {
            _is_at(signature, at, assertion.position),
            _has_default(signature, parameter, assertion.expression),
            _is_described_so(parameter, assertion.annotation),
            _is_passed_so(signature, parameter, assertion.manner),
        }
        remark = f", where `{name}` defaults to `{parameter.default:.200}`" if parameter.default else ""
        return signature.outcome(False if False in answers else None if None in answers else True, remark)

    return _about_signature(view, assertion, prove)


def _has_type_there(signature: Signature, assertion: Assertion) -> bool:
    """Whether the only parameter, or the one at the position, has the type that the words may name."""
    types, position = [each.annotation for each in signature.parameters], assertion.position
    there = types if position is None else types[position - 1 : position] if position > 0 else types[-1:]
    return bool(assertion.or_type) and there == [assertion.or_type] and not signature.is_open


def _is_received_so(signature: Signature, assertion: Assertion) -> bool | None:
    """`self`, `&self` or `&mut self`. The first is also said loosely of the others."""
    code = signature.subject.code
    if signature.receiver != ["self"] or assertion.position not in (None, 1):
        return None
    written = code.text(*code.parameter_list(signature.subject.definition)[1].byte_range)
    if written == assertion.text:
        return True
    return False if {written, assertion.text} == {"&self", "&mut self"} else None


def _may_take(signature: Signature, name: str, assertion: Assertion) -> bool | None:
    """A name that is no parameter may still be a type or a label in the header, or a key of some options."""
    code, function = signature.subject.code, signature.subject.definition
    header = code.text(function.span[0], signature.body[0]).replace(function.name, "", 1)
    is_in_header = re.search(rf"(?i)(?<![a-z_]){re.escape(name)}(?![a-z_])", header)
    if (
        is_in_header
        or name[:1].isupper()
        or name in _TYPE_NAMES
        or not all(signature.names)
        or assertion.manner == "default"
    ):
        return None
    if assertion.position:
        return False if len(signature.parameters) >= abs(assertion.position) and not signature.is_open else None
    is_key = any(
        code.qualifier(at) in signature.names or code.setting(at) == "string"
        for at in code.mentions(name, signature.body)
    )
    has_options = (code.is_script or code.language in ("ruby", "lua", "php")) and any(
        re.search("(?i)opt|config|settings|params|props|args", each) for each in signature.names
    )
    return None if signature.is_open or is_key or has_options else False


def _is_at(signature: Signature, at: int, position: int | None) -> bool | None:
    if position is None or position in (at + 1, at - len(signature.parameters)):
        return True
    is_loose = position == at + 1 + len(signature.receiver) or (position < 0 and signature.is_open)
    return None if is_loose else False


def _has_default(signature: Signature, parameter: Written, claimed: str) -> bool | None:
    if not claimed:
        return True
    if not parameter.default:
        return same_value(claimed, fallback) if (fallback := _fallback(signature, parameter.name)) else None
    if (holds := same_value(claimed, parameter.default)) is not False:
        return holds
    # The header's default may be a marker that the body replaces with the real one.
    is_marker = literal(parameter.default) in (("null", None), ("number", -1))
    is_in_body = f" or {claimed}" in signature.subject.code.text(*signature.body).replace("||", "or")
    code = signature.subject.code
    members = [at for at in code.mentions(parameter.name, signature.body) if code.qualifier(at) is not None]
    is_replaced = is_in_body or reassigned(signature.subject, parameter.name, signature.body, members)
    return None if is_marker or is_replaced else False


def _fallback(signature: Signature, name: str) -> str:
    """The 10 of `size = size || 10`, when that opens the body of a function in JavaScript or Lua."""
    code, word = signature.subject.code, re.escape(name)
    if not (code.is_script or code.language == "lua") or not signature.subject.whole:
        return ""
    body = code.text(*signature.body)
    # Only other such lines may come first, so that no branch or earlier use is in the way.
    found = re.match(
        rf"\s*{{?(?:\s*\w+ = \w+ (?:\|\||\?\?|or) .+\n)*?\s*{word} = {word} (?:\|\||\?\?|or) ([^;\n]+);?\n", body
    )
    rest = signature.body[0] + len(found[0].encode()) if found else 0
    return found[1] if found and not reassigned(signature.subject, name, (rest, signature.body[1])) else ""


def _is_type(claimed: str, declared: str) -> bool | None:
    """False only between the plainest types, since any other has many names."""
    if not claimed or "".join(claimed.split()) == "".join(declared.split()):
        return True
    if declared.lower() in _TYPE_WORDS.get(claimed, ()):
        return True
    said, found = (
        next((name for name, types in _PLAIN_TYPES.items() if re.fullmatch(types, each)), "")
        for each in (claimed, declared)
    )
    # An int often serves as a truth value, and a `Result` may be of the type that is claimed.
    is_loose = (said, found) == ("truth", "number") or found == "wrapper"
    return False if said and found and said != found and not is_loose else None


def _is_described_so(parameter: Written, claimed: str) -> bool | None:
    """By its type, or loosely as "an `options` object" or "a `getter` function" is."""
    if claimed == "object":
        return bool(re.fullmatch("(?i)opt(?:ion)?s|config|settings|params|props", parameter.name)) or None
    if claimed == "function":
        return bool(re.match(r"func\(|\(.*\) =>|(?:\w+\.)?Callable\b|callable$", parameter.annotation)) or None
    return _is_type(claimed, parameter.annotation)


def _is_passed_so(signature: Signature, parameter: Written, manner: str) -> bool | None:
    is_python = signature.subject.code.language == "python"
    match manner:
        case "optional":
            return True if parameter.kind == "optional" else None
        case "required" | "no default":
            # Elsewhere an argument may be left out though it has no default, and the body may give it one.
            return False if parameter.default else True if is_python and parameter.kind == "plain" else None
        case "variadic":
            return parameter.kind == "rest" or None
        case "*" | "**" | "...":
            return bool(re.search(rf"(?<![*.]){re.escape(manner + parameter.name)}\b", signature.header.text)) or None
        case "keyword-only":
            listed = signature.subject.code.parameter_list(signature.subject.definition)
            written = [signature.subject.code.text(*node.byte_range) for node in listed]
            after_star = dropwhile(lambda text: not re.match(r"\*(?!\*)", text), written)
            return (is_python and any(re.match(rf"{parameter.name}\b", text) for text in after_star)) or None
        case "keyword":
            # Some would say so only of one that has a default.
            return True if is_python and parameter.default and "/" not in signature.header.text else None
    return True


def prove_returns(view: View, assertion: Assertion) -> Outcome:
    def prove(signature: Signature) -> Outcome:
        code, function = signature.subject.code, signature.subject.definition
        after = code.text(signature.body[0], code.span_of(signature.header.end, signature.header.end)[1])
        declared = re.fullmatch(r"\s*(?:->|:)?\s*([^{]+?)\s*[{:;]\s*", after[:300])
        is_async = "async" in code.text(function.span[0], signature.body[0])
        if declared and not is_async and (holds := _is_type(assertion.annotation, declared[1])) is not None:
            return Outcome(holds, f"{signature.subject} returns `{declared[1]}`", [signature.header])
        return doubt(f"the header of {signature.subject} does not plainly return `{assertion.annotation}`")

    return _about_signature(view, assertion, prove)
