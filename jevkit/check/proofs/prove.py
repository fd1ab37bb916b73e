"""From assertions to a verdict."""

from collections.abc import Callable, Iterable, Sequence

from jevkit.check.assertions import UNPROVABLE, Assertion
from jevkit.check.proofs import calls, definitions, parameters, quotations, values
from jevkit.check.proofs.view import Outcome, View, doubt


def _prove_result(view: View, assertion: Assertion) -> Outcome:
    """What a function "returns" is the expression of its only return, or its declared type."""
    returned = quotations.prove_contains(view, assertion._replace(type="contains", manner="result"))
    as_type = assertion._replace(type="returns", annotation=assertion.or_type)
    return returned if returned.holds else parameters.prove_returns(view, as_type)


_PROVERS: dict[str, Callable[[View, Assertion], Outcome]] = {
    "defined": definitions.prove_defined,
    "extends": definitions.prove_extends,
    "contains": quotations.prove_contains,
    "calls": calls.prove_calls,
    "calls_in_order": calls.prove_calls_in_order,
    "result": _prove_result,
    "raises": quotations.prove_raises,
    "only_caller": calls.prove_only_caller,
    "parameters": parameters.prove_parameters,
    "parameter": parameters.prove_parameter,
    "returns": parameters.prove_returns,
    "value": values.prove_value,
    "default": values.prove_default,
    UNPROVABLE: lambda _view, assertion: doubt(f"{assertion.text} is beyond a proof"),
}


def find_fact(view: View, assertion: Assertion) -> Outcome:
    """Whether the fact is so, whatever the assertion expects."""
    fact = _PROVERS[assertion.type](view, assertion)
    may_be_garbled = fact.holds is False and not str(assertion).isascii()
    if may_be_garbled and (damaged := next((file for file in view.cited_files if "\ufffd" in file.text), None)):
        return doubt(f"{damaged.path} is not UTF-8, so its other characters cannot be compared")
    return fact


def prove(view: View, assertion: Assertion) -> Outcome:
    """Whether the assertion is right."""
    fact = find_fact(view, assertion)
    if fact.holds is None or (fact.holds is False and not assertion.refutable):
        return fact._replace(holds=None)
    return fact._replace(holds=fact.holds != (assertion.expect == "absent"))


def all_of(outcomes: Iterable[Outcome]) -> Outcome:
    """One false part refutes a sentence; to show it takes every part."""
    parts: Sequence[Outcome] = list(outcomes)
    for answer in (False, None):
        if deciding := next((part for part in parts if part.holds is answer), None):
            return deciding
    reasons = dict.fromkeys(part.reason for part in parts)
    return Outcome(True, "; ".join(reasons), list(dict.fromkeys(line for part in parts for line in part.lines)))
