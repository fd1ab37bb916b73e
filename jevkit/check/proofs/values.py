"""A constant's value, and a default."""

import re

from jevkit.check.assertions import Assertion
from jevkit.check.files import flatten
from jevkit.check.proofs.literals import literal, same_value
from jevkit.check.proofs.parameters import prove_parameter, reassigned
from jevkit.check.proofs.view import Outcome, Subject, View, about, constructors, doubt, namesakes, split_name

_ALTERS = r"\.(?:append|extend|insert|add|update|push|unshift|pop|remove|clear|set|put)\(|\[[^\]]*\] ?=[^=]| << "


def prove_value(view: View, assertion: Assertion) -> Outcome:
    return about(view.within(assertion.path), assertion, lambda subject: _value(subject, assertion.expression))


def _value(subject: Subject, claimed: str) -> Outcome:
    code, definition = subject.code, subject.definition
    if definition.kind not in ("variable", "field", "macro") or (actual := code.value(definition)) is None:
        return doubt(f"{subject} is not plainly given a value")
    # In some grammars the value lies after the definition's node.
    end = code.line_at(code.source.find(written := actual.encode(), definition.span[0]) + len(written))
    if not (whole := subject.view.shows(subject.file, definition.line, max(end, definition.end))):
        return doubt(f"{subject.view.name} holds only part of {subject}")
    twins = [each for each in code.definitions(definition.name) if each.symbol == definition.symbol]
    others = {code.name_position(each) for each in code.definitions(definition.name)}
    name, everywhere = definition.name, (0, len(code.source))
    if len(twins) > 1 or reassigned(subject, name, everywhere, others):
        return doubt(f"{subject} is given a value more than once")
    uses = [code.text(at + len(name.encode()), at + 300) for at in code.mentions(name, everywhere) if at not in others]
    if not literal(actual) and any(re.match(_ALTERS, use) for use in uses):
        return doubt(f"{subject} is altered after it is set")
    holds = same_value(claimed, actual) if claimed else True
    # A key of a nested table, or a named argument, is no definition, but may be what the claim means.
    given = (found[1] for use in uses if (found := re.match(r"""["']?: ?([^,;)}\n]+)""", use)))
    if holds is False and any(same_value(claimed, value.strip()) for value in given):
        return doubt(f"another `{name}` in {subject.file.path} has that value")
    return Outcome(holds, f"{subject} is set to `{flatten(actual):.200}` at {whole}", [whole])


def prove_default(view: View, assertion: Assertion) -> Outcome:
    """A name "defaults to" a value: it is a parameter, a variable, or a member of a table of defaults."""
    view, name = view.within(assertion.path), split_name(assertion.name)[-1]
    parameter = assertion._replace(type="parameter", name=name, manner="default")
    owners = [subject for subject in namesakes(view, assertion.subject) if subject.header]
    is_made_with = (
        each.name == name for owner in owners for made in constructors(owner) for each in made.definition.parameters
    )
    if any(owner.is_callable for owner in owners) or any(is_made_with):
        return prove_parameter(view, parameter)
    full_name = ".".join(filter(None, (assertion.subject, assertion.name)))
    outcomes = [
        _value(variable, assertion.expression) if _holds_a_default(variable) else doubt(f"{variable} may be no default")
        for variable in namesakes(view, full_name)
        # `self.port = port` only keeps the parameter.
        if variable.header and variable.code.value(variable.definition) != name
    ]
    if not assertion.subject and len(split_name(assertion.name)) == 1:
        functions = {
            function.symbol
            for file in view.cited_files
            if name in file.text and file.code
            for function in file.code.facts.definitions
            if any(each.name == name for each in function.parameters) and view.shows(file, function.line, function.line)
        }
        outcomes += [prove_parameter(view, parameter._replace(subject=symbol)) for symbol in sorted(functions)]
    if len({outcome.holds for outcome in outcomes}) != 1:
        return doubt(f"{view.name} shows no one default for `{full_name}`")
    return outcomes[0]


def _holds_a_default(variable: Subject) -> bool:
    holders = list(variable.code.around(variable.definition.span[0]))
    return all(each.kind != "object" for each in holders) or (
        "default" in holders[0].name.lower() and holders[0].kind == "object"
    )
