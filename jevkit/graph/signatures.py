"""What a value of a function type takes and gives, and so what a lambda's parameters are."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from jevkit.graph.library import element_of, outcomes
from jevkit.graph.overloads import parameters_of
from jevkit.graph.project import File, Symbol
from jevkit.graph.types import instances
from jevkit.graph.values import AS_CALLEE, FUNCTION, UNKNOWN, Instance, Named, Outside, Values, merged, substituted
from jevkit.syntax.facts.model import Expression

if TYPE_CHECKING:
    from jevkit.graph.resolver import Resolver

# The types of a function's parameters, by index. They are worked out only when asked for.
type Takes = Callable[[int], Values]

_FUNCTIONS = (FUNCTION, "Func", "Function", "BiFunction", "Supplier", "Callable")
_PROCEDURES = ("Action", "Consumer", "BiConsumer", "Predicate", "BiPredicate", "UnaryOperator")
_MOST_OVERLOADS = 6


class Signatures:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._declared: dict[Symbol, list[Symbol]] = {}

    def result(self, function: Instance, is_new: bool) -> Values:
        if parts := _parts(function):
            return parts[1]
        chosen = [each for each in self._of_type(function) if (each.symbol.kind == "constructor") == is_new]
        return merged(map(self.resolver.yielded, chosen))

    def lambda_parameter(self, file: File, expected: Expression, index: int) -> Values:
        """A lambda's parameter has the type that the lambda's place promises."""
        for promised in self._promises(file, expected):
            found = merged(takes(index) for takes in self._all_takes(promised))
            if any(found):
                return found
        return UNKNOWN

    def _promises(self, file: File, expected: Expression) -> Iterator[Values]:
        """The type of a lambda, by each overload of the function that it is passed to."""
        if not expected or expected[0] != "argument":
            yield self.resolver.value(file, expected)
            return
        _, callee, at = expected
        for each in self.resolver.meaning(file, callee, AS_CALLEE):
            if isinstance(each, Outside) and isinstance(each.holder, Instance):
                if "each" in outcomes(file.rules.library, each.name):
                    yield (Instance(FUNCTION, (element_of(each.holder), UNKNOWN)),)
            elif isinstance(each, Named) and each.symbol.is_callable and not each.symbol.has("property"):
                yield self._parameter(each, at)
            elif isinstance(each, Named) and each.symbol.is_class:
                yield from (self._parameter(made, at) for made in self.resolver.types.constructors(each.symbol))
            else:
                yield from (takes(at) for takes in self._all_takes(self.resolver.settled((each,))))

    def _all_takes(self, functions: Values) -> Iterator[Takes]:
        for function in instances(functions):
            if parts := _parts(function):
                yield partial(_at, parts[0])
            else:
                yield from (partial(self._parameter, each) for each in self._of_type(function)[:_MOST_OVERLOADS])

    def _parameter(self, function: Named, index: int) -> Values:
        parameters, symbol = parameters_of(function), function.symbol
        is_rest = bool(parameters) and parameters[-1].kind == "rest" and index >= len(parameters) - 1
        if index >= len(parameters) and not is_rest:
            return UNKNOWN
        declared = self.resolver.calls.parameter_type(symbol, parameters[-1 if is_rest else index])
        declared = merged(map(element_of, instances(declared))) if is_rest else tuple(instances(declared)) or declared
        given = dict.fromkeys(symbol.definition.generics, UNKNOWN)
        given |= self.resolver.types.arguments_of(function.holder) if function.holder else {}
        return substituted(declared, given) or UNKNOWN

    def _of_type(self, function: Instance) -> list[Named]:
        """A TypeScript type's call signatures, or the one method of a Java interface."""
        if isinstance(holder := function.type, str):
            return []
        if holder not in self._declared:
            members = [each for each in holder.file.symbols if each.parent is holder and each.is_callable]
            abstract = [each for each in members if each.has("declaration")]
            is_functional = holder.file.language == "java" and holder.kind == "interface" and len(abstract) == 1
            self._declared[holder] = abstract if is_functional else [each for each in abstract if not each.name]
        return [Named(each, function, function) for each in self._declared[holder]]


def _at(parameters: tuple[Values, ...], index: int) -> Values:
    return parameters[index] if index < len(parameters) else UNKNOWN


def _parts(function: Instance) -> tuple[tuple[Values, ...], Values] | None:
    """The parameters and the result of a standard function type, in any language's spelling."""
    match function:
        case Instance("Callable", ((Instance(_, parameters),), result)):
            return parameters, result
        case Instance(kind, (*taken, result)) if kind in _FUNCTIONS:
            return tuple(taken), result
        case Instance(kind, arguments) if kind in _PROCEDURES:
            return arguments, UNKNOWN
    return None
