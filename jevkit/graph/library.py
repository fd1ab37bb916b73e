"""What containers hold, and what the standard functions and methods in rules.py give."""

from functools import cache
from typing import TYPE_CHECKING

from jevkit.graph.project import File, Symbol
from jevkit.graph.rules import table, words
from jevkit.graph.values import (
    ARRAY,
    AS_CALLEE,
    CLASS,
    FUNCTION,
    NULL,
    POINTER,
    TUPLE,
    UNKNOWN,
    Instance,
    Named,
    Outside,
    Value,
    Values,
    merged,
)
from jevkit.syntax.facts.model import Expression

if TYPE_CHECKING:
    from jevkit.graph.resolver import Resolver

_PROMISES = words("Promise PromiseLike Task ValueTask Awaitable Future Coroutine")
# Their first type argument is what they give; for other containers it is the last.
_FIRST_MATTERS = words("Result Generator AsyncGenerator vector unique_ptr array list deque set unordered_set")


def element_of(value: Value) -> Values:
    match value:
        case Instance(str(kind), arguments) if arguments:
            return merged(arguments) if kind == TUPLE else arguments[0 if kind in _FIRST_MATTERS else -1]
        case Instance(str(kind)) if kind == NULL:
            return ()
        case Instance("string"):
            return (Instance("char"),)
    return UNKNOWN


def iterated(file: File, container: Instance) -> Values:
    """Going over a map gives its keys in Python, and pairs in JavaScript and Rust."""
    is_map = len(container.arguments) == 2 and str(container.type).lower().endswith(("map", "dict", "mapping"))
    if is_map and file.rules.family == "python":
        return container.arguments[0]
    if is_map and file.rules.family in ("javascript", "rust"):
        return (Instance(TUPLE, container.arguments),)
    return element_of(container)


def awaited(value: Value) -> Values:
    """An `async` function is taken to return its result, so most things await to themselves."""
    return element_of(value) if isinstance(value, Instance) and value.type in _PROMISES else (value,)


def item_of(resolver: Resolver, value: Value, index: int) -> Values:
    """One position of a tuple, or of a struct that is written like one."""
    match value:
        case Instance(Symbol() as symbol) if symbol.file.rules.family == "rust":
            fields = symbol.definition.parameters
            return resolver.type_of(symbol.file, fields[index].type) if index < len(fields) else UNKNOWN
        case Instance(str(kind), arguments) if kind in (TUPLE, "pair", "tuple"):
            return arguments[index] if index < len(arguments) else UNKNOWN
        case Instance(str(kind), _) if kind == ARRAY:
            return element_of(value)
    return UNKNOWN


@cache
def outcomes(library: str, name: str) -> list[str]:
    return [outcome for outcome, names in table(library).items() if name in names]


def outside_result(resolver: Resolver, file: File, callee: Outside, given: tuple[Expression, ...]) -> Values:
    holder = callee.holder.type if isinstance(callee.holder, Instance) else callee.holder
    library = file.rules.library
    for outcome in outcomes(library, f"{holder}.{callee.name}") or outcomes(library, callee.name):
        if isinstance(callee.holder, Instance):
            found = _of_method(outcome, callee.holder) or _mapped(resolver, file, outcome, callee.holder, given)
        else:
            found = _of_function(resolver, file, outcome, callee, given)
        if found is None and outcome not in _OUTCOMES:
            found = (_spelled(outcome, callee.holder),)
        if found:
            return found
    is_class = file.rules.family == "python" and callee.name[:1].isupper() and not isinstance(callee.holder, Instance)
    return (Instance(callee.name),) if is_class and callee.name not in words(file.rules.unknowns) else UNKNOWN


# Any other outcome is the name of the type that is returned.
_OUTCOMES = words(
    """element same values mapped optional pointer pairs each first first_element numbered cast type_of made maker
    wrapped owner"""
)


def _spelled(name: str, holder: Instance | str) -> Instance:
    """`T[]` is an array, and `T<>` holds what the holder does."""
    if name.endswith("[]"):
        return Instance(ARRAY, ((Instance(name[:-2]),),))
    if name.endswith("<>"):
        return Instance(name[:-2], (element_of(holder) if isinstance(holder, Instance) else UNKNOWN,))
    return Instance(name)


def _of_method(outcome: str, holder: Instance) -> Values | None:
    holds = isinstance(holder.type, str) and bool(holder.arguments)
    match outcome:
        case "same":
            return (holder,)
        case "element" if isinstance(holder.type, str):
            return element_of(holder)
        case "values" if holds:
            return (Instance(ARRAY, (element_of(holder),)),)
        case "optional" if holds:
            return (Instance("Option", (element_of(holder),)),)
        case "pointer" if holds:
            return (Instance(POINTER, ((holder,) if len(holder.arguments) > 1 else element_of(holder),)),)
        case "pairs" if holds:
            return (Instance(ARRAY, ((Instance(TUPLE, holder.arguments),),)),)
    return None


def _mapped(
    resolver: Resolver, file: File, outcome: str, holder: Instance, given: tuple[Expression, ...]
) -> Values | None:
    """A container of what a function returns."""
    if outcome != "mapped" or not given or not isinstance(holder.type, str):
        return None
    functions = resolver.meaning(file, given[0], AS_CALLEE)
    results = merged(
        resolver.yielded(each) if isinstance(each, Named) and each.symbol.is_callable else UNKNOWN for each in functions
    )
    return (Instance(holder.type, (merged(map(awaited, results)) or UNKNOWN,)),)


def _of_function(
    resolver: Resolver, file: File, outcome: str, callee: Outside, given: tuple[Expression, ...]
) -> Values | None:
    def first() -> Values:
        return resolver.value(file, given[0]) if given else UNKNOWN

    is_wrapper = callee.holder in words(file.rules.wrappers)
    match outcome:
        case "made" if callee.name == "of" and len(given) == 1 and getattr(first()[0], "type", "") == ARRAY:
            return first()
        case "made" if isinstance(callee.holder, str) and not is_wrapper and callee.holder not in ("", "Default"):
            return (
                Instance(
                    callee.holder,
                    callee.arguments or ((first(),) if callee.name in ("new", "of", "ofNullable") and given else ()),
                ),
            )
        case "first":
            return first()
        case "first_element":
            return merged(map(element_of, first()))
        case "numbered":
            return (Instance(ARRAY, ((Instance(TUPLE, (UNKNOWN, merged(map(element_of, first())))),),)),)
        case "cast":
            return callee.arguments[0] if callee.arguments else resolver.type_of(file, given[0] if given else None)
        case "type_of":
            return (Instance(CLASS, (first(),)),)
        case "maker":
            return (Instance(FUNCTION, (first(),)),)
        case "wrapped":
            return (Instance("Option", (first(),)),)
        case "owner":
            return (Instance("unique_ptr", callee.arguments),)
    return None
