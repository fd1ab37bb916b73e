"""What a function calls."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from jevkit.check.assertions import Assertion
from jevkit.check.files import Excerpt
from jevkit.check.proofs.view import Outcome, Subject, View, about, doubt, is_prose, namesakes, split_name
from jevkit.syntax.facts.model import CALLABLE_KINDS, VARIABLE_KINDS, Definition, Reference, last_name

if TYPE_CHECKING:
    from jevkit.check.code import Code, Span

# A variable may hold the callee under another name, as with `partial(callee, 1)`.
_PASS_ON = CALLABLE_KINDS | VARIABLE_KINDS
_OWN = ("self", "this", "$this", "Self", "cls", "static")
# The language calls these without their being named.
_IMPLICIT = r"__\w+|new|constructor|init|initialize|drop|deref|poll|next|fmt|toString|to_s|Dispose|iterator"
_COMPUTED_CALL = (
    r"""\bgetattr\((?![\w.]+, ["']\w+["'][,)])|\](?:\?\.)?\(|\]\.(?:call|apply)\(|\$\w+\("""
    r"|\b(?:eval|exec|globals|public_send|__send__|call_user_func\w*|MethodByName|getMethod|GetMethod|dlsym)\b"
)
_COMPUTED_IN = {"ruby": r"\bsend\b", "elixir": r"\bapply\(", "bash": r"(?m)\btrap\b|^\s*\"?\$", "c": r"\b[A-Z_]{3,}\("}
_COMPUTED_IN["cpp"] = _COMPUTED_IN["c"]
# What calls the function that it is given, as a loop or a branch runs its body.
_RUNNERS = (
    "each|each_with_index|each_with_object|each_pair|times|for_?[eE]ach|(?:flat_?|filter_)?[mM]ap|filter|select|reduce"
    "|fold|find|some|every|any|all|sort|sorted|sort_by|array_map|array_filter|usort|let|also|tap|synchronized?"
    "|then|catch|finally|and_then|or_else|map_err|unwrap_or_else|ok_or_else|with|withLock|Promise"
)
_DEFERRED = r"\b(?:defer|errdefer|go|async|finally|else|case|catch|except|match|switch|when|for|while|loop|if)\b"


def _calls_to(code: Code, callee: str, span: Span) -> Iterator[Reference]:
    """The calls that plainly go to a name, with or without its qualifier."""
    *owners, name = split_name(callee)
    references = code.facts.references(name.removesuffix("!") if code.language == "rust" else name)
    renamed = [each.alias for each in references if each.role == "import" and each.alias and not owners]
    for alias in renamed:
        if len(code.facts.bindings(alias)) == 1:
            references += [each for each in code.facts.references(alias) if code.qualifier(each.position) is None]
    for reference in references:
        after = code.source[(end := reference.position + len(reference.name)) : end + 7] if code.is_script else b""
        is_call = reference.role == "call" or after.startswith((b".call(", b".apply("))
        if (
            is_call
            and span[0] <= reference.position < span[1]
            and code.setting(reference.position) == "code"
            and _goes_to(code, reference, owners)
        ):
            yield reference


def _goes_to(code: Code, call: Reference, owners: list[str]) -> bool:
    qualifier = code.qualifier(call.position)
    if not owners:
        # Beside a function `join` of the file's own, `os.path.join` is not what "calls `join`" means.
        return (
            qualifier is None
            or qualifier in _OWN
            or all(each.kind != "function" for each in code.definitions(call.name))
        )
    if qualifier and split_name(qualifier)[-len(owners) :] == owners:
        return True
    holders = next((each.symbol.split(".")[:-1] for each in code.around(call.position) if each.name), [])
    return qualifier in _OWN and holders[-len(owners) :] == owners


def _body(code: Code, function: Definition) -> Span:
    """All after the parameters, whose defaults run at another time, as do decorators."""
    listed = code.parameter_list(function)
    return listed[-1].end_byte if listed else code.name_position(function) + 1, function.span[1]


def _is_run(code: Code, inner: Definition) -> bool:
    """Whether a function is called where it is written, or handed straight to something that is known to call it."""
    node = code.node(*inner.span)
    for _ in range(4):
        if not (holder := node.parent):
            break
        if re.fullmatch(r"call|new_expression|\w*(?:invocation|function_call|call)(?:_expression)?", holder.type):
            written = code.text(holder.start_byte, inner.span[0])
            if not written.strip("( "):
                return code.source[node.end_byte : holder.end_byte].lstrip().startswith(b"(")
            head = code.text(holder.start_byte, node.start_byte)
            return bool(re.search(rf"(?<!\w)(?:{_RUNNERS})\s*(?:\([^()]*\)\s*)?$", head[-200:]))
        if not re.search("argument|parenthesized|lambda|call_suffix", holder.type):
            break
        node = holder
    return False


def _own_calls(subject: Subject, callee: str, in_callbacks: bool = False) -> list[tuple[Reference, Excerpt]]:
    """The cited calls that the function makes itself. One in a function inside it may never run."""
    code, function = subject.code, subject.definition

    def is_own(call: Reference) -> bool:
        inside = takewhile(lambda each: each != function, code.around(call.position))
        return all(in_callbacks and _is_run(code, each) for each in inside)

    return [
        (call, line)
        for call in _calls_to(code, callee, _body(code, function))
        if is_own(call)
        and (line := subject.view.shows(subject.file, call.line, call.line))
        # `other.close()` inside `close` is no recursion.
        and (call.name != function.name or _is_recursion(code, call, function, callee))
    ]


def _is_recursion(code: Code, call: Reference, function: Definition, callee: str) -> bool:
    qualifier = code.qualifier(call.position)
    return qualifier in _OWN or (qualifier is None and function.kind == "function") or len(split_name(callee)) > 1


def _is_made_so(subject: Subject, call: Reference, assertion: Assertion) -> bool:
    """Whether a call is on the line, and has the argument, that a sentence adds."""
    if assertion.line not in (None, call.line):
        return False
    arguments = subject.code.arguments(call) if assertion.text else []
    return not assertion.text or (assertion.text in [*arguments, ", ".join(arguments)] and bool(subject.whole))


def _mention(code: Code, name: str, span: Span) -> int | None:
    """The line on which a name, or an alias of it, is used in any way."""
    found = (position for word in (name, *sorted(code.aliases(name))) for position in code.mentions(word, span))
    return next(map(code.line_at, found), None)


def _reached(subject: Subject, view: View, callee: str) -> Iterator[tuple[Code, Definition]]:
    """The other functions in the cited files that a function refers to, at any remove."""
    others = (file.code for file in view.cited_files if file is not subject.file and callee in file.text)
    codes = [subject.code, *filter(None, others)]
    seen: set[str] = set()
    pending = [(subject.code, subject.definition)]
    while pending:
        code, function = pending.pop()
        names = sorted({reference.name for reference in code.references(function.span)} - seen)
        seen.update(names)
        found = [(each, other) for each in codes for name in names for other in each.definitions(name)]
        pending += (found := [(each, other) for each, other in found if other.kind in _PASS_ON])
        yield from found


def _may_call_unnamed(code: Code, function: Definition, name: str) -> bool:
    text = code.text(code.name_position(function) + 1, function.span[1])
    patterns = [_COMPUTED_CALL, *filter(None, [_COMPUTED_IN.get(code.language)])]
    if name.lower() == "close":
        patterns.append(r"\b(?:with|using|use)\b|\btry \(")
    if any(name in map(last_name, owner.bases) for owner in code.around(function.span[0])):
        patterns.append(r"\b(?:super|base) ?\(")
    if code.language == "php":
        # It does not mind the case of a function's name.
        patterns.append(rf"(?i)\b{re.escape(name)}\(")
    is_possible = re.fullmatch(_IMPLICIT, name) or any(re.search(pattern, text) for pattern in patterns)
    return bool(is_possible) or not code.is_well_formed(function.span)


def prove_calls(view: View, assertion: Assertion) -> Outcome:
    callee, name = assertion.callee, split_name(assertion.callee)[-1]

    def calls(subject: Subject) -> Outcome:
        code, function = subject.code, subject.definition
        if not subject.is_callable or "declaration" in function.flags:
            return doubt(f"{subject} is not a function with a body")
        if made := _own_calls(subject, callee, assertion.manner != "directly"):
            made = [(call, line) for call, line in made if _is_made_so(subject, call, assertion)]
            if not made:
                return doubt(f"{subject} calls `{callee}`, but not plainly in that way")
            return Outcome(True, f"{subject} calls `{callee}` at {made[0][1]}", [line for _, line in made])
        if not (whole := subject.whole):
            return doubt(f"{view.name} holds only part of {subject}")
        after_name = (code.name_position(function) + 1, function.span[1])
        if line := _mention(code, name, after_name) or _mention(code, name, (function.span[0], after_name[0] - 1)):
            return doubt(f"{subject} mentions `{name}` at line {line}, but not in a plain call of its own")
        if _may_call_unnamed(code, function, name):
            return doubt(f"{subject} may call `{name}` without naming it")
        for holder, other in _reached(subject, view, name) if assertion.manner != "directly" else ():
            if other.name != name and holder.has(name, other.span):
                return doubt(f"{subject} may reach `{name}` through `{other.symbol}`")
        return Outcome(False, f"{subject} ({whole}) has no call to `{callee}`", [whole])

    inside = view.within(assertion.path)
    if assertion.subject:
        return about(inside, assertion, calls)
    if assertion.text or assertion.line:
        return doubt("it names no caller")
    is_whole = all(map(inside.shows_all, inside.cited_files)) if assertion.path else view.is_whole
    return _any_call(inside, callee, is_whole)


def _any_call(view: View, callee: str, is_whole: bool) -> Outcome:
    *owners, name = split_name(callee)
    files = [file for file in view.cited_files if name in file.text and not is_prose(file)]
    excerpts = [span for file in files for span in view.spans(file)]
    made = [
        excerpt._replace(start=call.line, end=call.line)
        for excerpt in excerpts
        # A file's facts are the costly part, so the text rules out what it can.
        if all(owner in excerpt.file.text for owner in owners) and (code := excerpt.file.code) and code.has(name)
        for call in _calls_to(code, callee, code.span_of(excerpt.start, excerpt.end))
    ]
    if made:
        return Outcome(True, f"`{callee}` is called at {made[0]}", made)
    for excerpt in excerpts:
        if code := excerpt.file.code:
            line = _unclear_mention(code, callee, code.span_of(excerpt.start, excerpt.end)) if code.has(name) else None
        else:
            found = excerpt.file.occurrences(name, excerpt.start, excerpt.end)
            line = next((at.start for at in found if at.is_whole), None)
        if line:
            unclear = excerpt._replace(start=line, end=line)
            return doubt(f"{unclear} mentions `{name}`, but not in a plain call", unclear)
    if not is_whole or not (view.excerpts or view.is_closed):
        return doubt("the evidence from the tree is not all that the claim is about")
    return Outcome(False, f"{view.name} has no call to `{callee}`", () if view.is_closed else view.excerpts)


def _unclear_mention(code: Code, callee: str, span: Span) -> int | None:
    """A line that may call the name, or hand it on to be called."""
    *owners, name = split_name(callee)
    harmless = {code.name_position(each) for each in code.definitions(name)}
    harmless |= {each.position for each in code.facts.references(name) if each.role == "import" and not each.alias}
    has_owner = bool(owners) and code.has(owners[-1])
    for word in (name, *sorted(code.aliases(name))):
        for position in code.mentions(word, span):
            # `json.loads` is not `pickle.loads` in a file that never names pickle.
            module = (code.qualifier(position) or "").partition(".")[0]
            is_other = owners and not has_owner and any(each.kind == "import" for each in code.facts.bindings(module))
            if position not in harmless and not is_other:
                return code.line_at(position)
    return None


def prove_calls_in_order(view: View, assertion: Assertion) -> Outcome:
    """Only for the plainest case: one call of each, in two statements of one block, with no branch before either."""

    def in_order(subject: Subject) -> Outcome:
        code = subject.code
        earlier, later = (_own_calls(subject, callee) for callee in assertion.names or ())
        if subject.whole and len(earlier) == len(later) == 1:
            (first, first_line), (second, second_line) = earlier[0], later[0]
            start, end = sorted((first.position, second.position))
            shared = code.node(start, end + 1)
            statements = [
                part for part in shared.children if any(part.start_byte <= at < part.end_byte for at in (start, end))
            ]
            leads = "".join(code.text(part.start_byte, at) for part, at in zip(statements, (start, end), strict=False))
            is_block = re.search("block|compound_statement|statement_list|statements|body", shared.type)
            is_repeated = re.search(
                r"\b(?:for|while|loop|do|goto)\b", code.text(_body(code, subject.definition)[0], start)
            )
            if is_block and not is_repeated and not re.search(_DEFERRED, leads) and code.language != "haskell":
                lines = sorted((first_line, second_line), key=lambda line: line.start)
                return Outcome(
                    first.position < second.position, f"the calls are at {lines[0]} and then {lines[1]}", lines
                )
        return doubt("the order of the calls is not plain")

    return about(view.within(assertion.path), assertion, in_order)


def prove_only_caller(view: View, assertion: Assertion) -> Outcome:
    """Another caller in the evidence refutes it. To show it, the claim must be about the cited lines alone."""
    name = split_name(assertion.callee)[-1]
    if len(subjects := [each for each in namesakes(view, assertion.subject) if each.header]) != 1:
        return doubt(f"{view.name} shows no one definition of `{assertion.subject}`")
    subject = subjects[0]
    receivers = {subject.code.qualifier(call.position) for call, _ in _own_calls(subject, assertion.callee)} or {None}
    is_clear = view.is_whole and assertion.manner == "cited"
    for excerpt in view.excerpts:
        if not (code := excerpt.file.code):
            is_clear = False
            continue
        span = code.span_of(excerpt.start, excerpt.end)
        own = subject.definition.span if excerpt.file is subject.file else (0, 0)
        for call in _calls_to(code, assertion.callee, span):
            caller = next((each for each in code.around(call.position) if each.name), None)
            is_other = caller and caller.kind in CALLABLE_KINDS and caller.name not in (name, subject.definition.name)
            if (
                caller
                and is_other
                and code.qualifier(call.position) in receivers
                and not own[0] <= call.position < own[1]
            ):
                line = excerpt._replace(start=call.line, end=call.line)
                return Outcome(False, f"`{caller.symbol}` calls `{assertion.callee}` too, at {line}", [line])
        outside = ((span[0], min(span[1], own[0])), (max(span[0], own[1]), span[1]))
        is_clear = is_clear and not any(_unclear_mention(code, name, part) for part in outside)
    if is_clear:
        return Outcome(True, f"nothing else in the cited lines calls `{name}`")
    return doubt("there may be other callers")
