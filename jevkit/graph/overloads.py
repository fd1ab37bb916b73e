"""Which of several functions of one name a call means."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from jevkit.graph.library import element_of
from jevkit.graph.project import File, Symbol
from jevkit.graph.rules import Rules, table, words
from jevkit.graph.values import (
    ARRAY,
    NULL,
    POINTER,
    UNKNOWN,
    Instance,
    Named,
    Outside,
    TypeVariable,
    Value,
    Values,
    substituted,
)
from jevkit.syntax.facts.model import Expression, Parameter

if TYPE_CHECKING:
    from jevkit.graph.resolver import Resolver

# What passing an argument costs; None when we cannot tell. The cheapest overload wins.
type Cost = float | None
_GENERIC, _TOP, _BOXED, _SPREAD, _IMPOSSIBLE = 30, 40, 100, 1000, float("inf")
_NUMBERS = ["byte", "short", "char", "int", "uint", "long", "ulong", "float", "double", "decimal"]
_PRIMITIVES = words("boolean bool sbyte ushort") | set(_NUMBERS)
_SAME_TYPES = {"bool": "boolean", "String": "string", "Object": "object"}


def parameters_of(named: Named) -> Sequence[Parameter]:
    """Those that the call's arguments fill."""
    parameters = named.symbol.definition.parameters
    is_passed = named.through == "type" and not named.symbol.has("classmethod")
    if named.symbol.file.language == "csharp" and named.holder:
        # Inside its own class, an extension method is called as a plain one.
        is_passed |= isinstance(named.holder.type, Symbol) and named.holder.type.has("static")
    return parameters[1:] if parameters and parameters[0].kind == "self" and not is_passed else parameters


def takes(parameters: Sequence[Parameter], count: int) -> bool:
    least = sum(each.kind == "plain" for each in parameters)
    return least <= count and (
        count <= len(parameters) or any(each.kind in ("rest", "keywords") for each in parameters)
    )


class Overloads:
    def __init__(self, resolver: Resolver, file: File, callee: Expression) -> None:
        self.callee = callee
        self.resolver = resolver
        self.file = file
        self.family = file.rules.family
        self.conversions = table(file.rules.conversions)

    def choose(self, candidates: list[Named], given: tuple[Expression, ...] | None) -> list[Named]:
        """The best candidates. More than one signature among them means that the call is not settled."""
        if given is None or len({each.symbol.signature for each in candidates}) < 2:
            return candidates
        fitting = [each for each in candidates if takes(parameters_of(each), len(given))] or candidates
        fitting = [each for each in fitting if self._is_accessible(each.symbol)] or fitting
        if self.family == "csharp":
            fitting = list(filter(_has_type_arguments, fitting)) or fitting
        if len(fitting) < 2:
            return fitting
        arguments = [self.resolver.value(self.file, each) for each in given]
        labels = [each[1] if each and each[0] == "keyword" else "" for each in given]
        costs = {each: self._costs(each, arguments, labels) for each in fitting}
        viable = [each for each in fitting if _IMPOSSIBLE not in costs[each]]
        if not viable:
            return fitting
        return [each for each in viable if not any(self._beats(other, each, costs) for other in viable)] or viable

    def _is_accessible(self, method: Symbol) -> bool:
        is_shared = method.parent is not None and method.parent.has("partial")
        return method.file is self.file or is_shared or self.family == "c" or not method.has("private")

    def _beats(self, one: Named, other: Named, costs: dict[Named, list[Cost]]) -> bool:
        """Whether `one` is sure to apply if `other` does, and is the better match."""
        if one.symbol.signature == other.symbol.signature:
            return False
        ours, theirs = costs[one], costs[other]
        spelled = zip(_spellings(one, len(ours)), _spellings(other, len(ours)), strict=True)
        differing = [(a, b) for a, b, (x, y) in zip(ours, theirs, spelled, strict=True) if a != b or x != y]
        if any(a is None or (b is None and a > 0) for a, b in differing):
            return False
        balance = sum(a - (1 if b is None else b) for a, b in differing if a is not None)
        return balance < 0 if balance else self._is_more_specific(one, other)

    def _is_more_specific(self, one: Named, other: Named) -> bool:
        if one.symbol.has("const") != other.symbol.has("const"):
            return one.symbol.has("const") == self._is_object_const()
        ours, theirs = self._types(one), self._types(other)
        if len(ours) != len(theirs):
            return len(ours) < len(theirs)

        def converts(sources: list[Values], targets: list[Values]) -> bool:
            return all(self._cost(a, b) not in (None, _IMPOSSIBLE) for a, b in zip(sources, targets, strict=True))

        if ours == theirs and one.holder and other.holder and isinstance(one.holder.type, Symbol):
            # It overrides the other, whose parameters are generic.
            return one.holder != other.holder and self.resolver.types.inherits(one.holder.type, other.holder.type)
        return converts(ours, theirs) and not converts(theirs, ours)

    def _is_object_const(self) -> bool:
        """Only a const method's own object and its fields are known to be."""
        start = self.callee
        while start and start[0] not in ("name", "self"):
            start = start[1] if isinstance(start[1], tuple) else None
        if start is None or (start[0] == "name" and self.resolver.names.is_local(self.file, start[1], start[2])):
            return False
        return any(each.has("const") for each in self.file.around_position(start[-1]))

    def _types(self, named: Named) -> list[Values]:
        resolver, symbol = self.resolver, named.symbol
        given = resolver.types.arguments_of(named.holder) if named.holder else {}
        return [substituted(resolver.calls.parameter_type(symbol, each), given) for each in parameters_of(named)]

    def _costs(self, named: Named, arguments: list[Values], labels: list[str]) -> list[Cost]:
        """One for each argument, and one for collecting them into an array."""
        parameters, types = parameters_of(named), self._types(named)
        names = [each.name for each in parameters]
        is_variadic = bool(parameters) and parameters[-1].kind == "rest"
        costs: list[Cost] = []
        is_spread = is_variadic and len(arguments) != len(parameters)
        for at, (argument, label) in enumerate(zip(arguments, labels, strict=True)):
            at = names.index(label) if label in names else len(names) if label else min(at, len(names) - is_variadic)
            cost = self._cost(argument, types[at]) if at < len(types) else _IMPOSSIBLE
            if is_variadic and at == len(types) - 1 and (is_spread or cost == _IMPOSSIBLE):
                cost = self._cost(argument, element_of(types[at][0]) if _is_array(types[at][0]) else UNKNOWN)
                is_spread = True
            costs.append(cost)
        return [*costs, _SPREAD * is_spread]

    def _cost(self, arguments: Values, parameter: Values) -> Cost:
        known = [each for each in arguments if each != Instance(NULL)] or list(arguments)
        costs = [self._convert(each, parameter[0] if len(parameter) == 1 else None) for each in known]
        return None if None in costs or not costs else max(cost for cost in costs if cost is not None)

    def _convert(self, source: Value, target: Value) -> Cost:
        if isinstance(source, Named) and source.symbol.is_callable:
            is_plain = isinstance(target, Instance) and (self._is_closed(target.type) or _is_array(target))
            return _IMPOSSIBLE if is_plain and self.family != "c" else None
        if isinstance(source, TypeVariable):
            if isinstance(target, TypeVariable) and source.name == target.name:
                return 0
            source = source.bounds[0] if source.bounds else Instance("Object") if self.family != "c" else None
        if isinstance(source, Outside):
            if not source.name.lower().startswith(("max", "min")) or source.holder not in self.conversions:
                # A constant such as Locale.US is of its own class, where that fits at all.
                return 0 if isinstance(target, Instance) and target.type == source.holder else None
            unboxed = [each for each in (source.holder, *self.conversions[source.holder]) if each in _PRIMITIVES]
            source = Instance(unboxed[0] if unboxed else source.holder)
        if not isinstance(source, Instance):
            return None
        boxing = _BOXED * (self.family == "java" and source.type in _PRIMITIVES)
        if isinstance(target, TypeVariable):
            if self.family != "java":
                return 0.5
            return self._convert(source, target.bounds[0]) if target.bounds else _GENERIC + boxing
        if not isinstance(target, Instance):
            return None
        ours, theirs = _name(source.type), _name(target.type)
        if ours == NULL:
            return _IMPOSSIBLE if target.type in _PRIMITIVES else None if self.family != "java" else 1
        if ours == theirs:
            return self._convert_elements(source, target) if ours in (ARRAY, POINTER, "Nullable") else 0
        if theirs == "Nullable" and target.arguments:
            cost = self._convert(source, target.arguments[0][0])
            return None if cost is None else cost + 0.25
        if theirs == "object":
            return _TOP + boxing
        return self._convert_between(source, target, boxing)

    def _convert_elements(self, source: Instance, target: Instance) -> Cost:
        if not (source.arguments and target.arguments):
            return None
        ours, theirs = source.arguments[0][0], target.arguments[0][0]
        if isinstance(theirs, Instance) and theirs.type == "void":
            return _TOP
        if isinstance(ours, Instance) and theirs is not None:
            is_primitive = ours.type in _PRIMITIVES or (isinstance(theirs, Instance) and theirs.type in _PRIMITIVES)
            if is_primitive and (self.family == "java" or isinstance(theirs, Instance)):
                return 0 if isinstance(theirs, Instance) and _name(ours.type) == _name(theirs.type) else _IMPOSSIBLE
        cost = self._convert(ours, theirs)
        # An array of anything is nearer than anything.
        return cost and cost / 2

    def _convert_between(self, source: Instance, target: Instance, boxing: int) -> Cost:
        ancestors = [each.type for each in self.resolver.types.ancestors(source)]
        reachable = [*ancestors]
        for each in ancestors:
            reachable += self.conversions.get(each, []) if isinstance(each, str) else []
        if target.type in reachable:
            is_unboxed = self.family == "java" and (source.type in _PRIMITIVES) != (target.type in _PRIMITIVES)
            return reachable.index(target.type) + _BOXED * is_unboxed
        if boxing:
            cost = self._convert(Instance(self.conversions[str(source.type)][-1]), target)
            return cost and cost + boxing
        if self.family == "c":
            return self._convert_in_cpp(source, target)
        is_understood = all(isinstance(each, Symbol) or self._is_closed(each) for each in ancestors)
        if isinstance(target.type, Symbol):
            has_operator = self.family == "csharp" and self.resolver.types.own_members(target.type, "operator")
            return _BOXED if has_operator else None if "" in ancestors else _IMPOSSIBLE
        is_final = target.type in _PRIMITIVES or _name(target.type) in ("string", ARRAY)
        return _IMPOSSIBLE if is_understood or is_final or source.type == ARRAY else None

    def _convert_in_cpp(self, source: Instance, target: Instance) -> Cost:
        is_number = [self._is_number(each.type) for each in (source, target)]
        if all(is_number):
            is_float = [each.type in ("float", "double") for each in (source, target)]
            return 10 + 5 * (is_float[0] != is_float[1] or target.type == "bool")
        if source == Instance(POINTER, ((Instance("char"),),)) and _name(target.type) in ("string", "string_view"):
            return _BOXED
        if isinstance(target.type, Symbol):
            constructors = self.resolver.types.constructors(target.type)
            is_converting = (takes(parameters_of(each), 1) and not each.symbol.has("explicit") for each in constructors)
            return _BOXED * 2 if any(is_converting) else _IMPOSSIBLE
        if is_number[1] or target.type == POINTER:
            is_plain = is_number[0] or source.type == POINTER or self._is_closed(source.type)
            return _IMPOSSIBLE if is_plain or (isinstance(source.type, Symbol) and source.type.kind != "enum") else None
        return _IMPOSSIBLE if self._is_closed(target.type) and not isinstance(source.type, Symbol) else None

    def _is_number(self, kind: Symbol | str) -> bool:
        return isinstance(kind, str) and self.conversions.get(kind.partition(" ")[0]) == ["number"]

    def _is_closed(self, kind: Symbol | str) -> bool:
        """Whether all that an outside type converts to is known."""
        return kind in self.conversions or kind in _PRIMITIVES


def _name(kind: Symbol | str) -> Symbol | str:
    return _SAME_TYPES.get(kind, kind) if isinstance(kind, str) else kind


def _has_type_arguments(named: Named) -> bool:
    """Whether they are spelled out for a method that takes as many, or else can be inferred."""
    generics, signature = named.symbol.definition.generics, named.symbol.signature
    if named.arguments:
        return len(named.arguments) == len(generics)
    return not generics or any("?" in each for each in signature)


def _is_array(value: Value) -> bool:
    return isinstance(value, Instance) and value.type == ARRAY and bool(value.arguments)


def _spellings(named: Named, count: int) -> list[str]:
    """The parameter type of each argument, and nothing for the last cost."""
    signature = named.symbol.signature[: len(named.symbol.definition.parameters)]
    signature = signature[len(signature) - len(parameters_of(named)) :] or ("",)
    return [signature[min(at, len(signature) - 1)] for at in range(count - 1)] + [""]


def arithmetic(rules: Rules, operator: str, left: Values, right: Values) -> Values:
    """The type of a binary operation, where it may choose an overload."""
    if operator == "&&":
        return right if rules.is_dynamic else (Instance("bool"),)
    sides = [side[0].type if len(side) == 1 and isinstance(side[0], Instance) else None for side in (left, right)]
    if text := next((side for side in sides if side and _name(side) in ("string", "str")), None):
        return (Instance(text),)
    if sides[0] == POINTER and sides[1] != POINTER:
        return left
    if operator.startswith(("<<", ">>")):
        sides = sides[:1]
    if all(side in _NUMBERS for side in sides):
        return (Instance(max("int", *map(str, sides), key=_NUMBERS.index)),)
    return left if sides[0] and len(set(sides)) == 1 and isinstance(sides[0], str) else UNKNOWN
