"""What a call reaches, and what it gives back."""

from typing import TYPE_CHECKING

from jevkit.graph.library import element_of, iterated, outside_result
from jevkit.graph.overloads import Overloads, parameters_of, takes
from jevkit.graph.project import File, Symbol
from jevkit.graph.types import instances
from jevkit.graph.values import (
    AS_CALLEE,
    AS_TYPE,
    CLASS,
    POINTER,
    UNKNOWN,
    Instance,
    Named,
    Outside,
    TypeVariable,
    Value,
    Values,
    held,
    merged,
)
from jevkit.syntax.facts.model import EXPORTED, FILE_SCOPE, VARIABLE_KINDS, Expression, Parameter, last_name

if TYPE_CHECKING:
    from jevkit.graph.resolver import Resolver

type Arguments = tuple[Expression, ...] | None

# The methods that syntax calls without naming them.
_PROTOCOLS = {
    "entered": ("__enter__", "__aenter__"),
    "element": ("__iter__", "__aiter__", "iterator", "GetEnumerator", "begin", "next"),
    "index": ("__getitem__", "this", "operator[]"),
    "deref": ("operator->", "operator*"),
}


class Calls:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.types = resolver.types
        # Results are remembered by the identity of their expression, which must therefore stay alive.
        self._seen: list[Expression] = []

    def callees(self, file: File, form: str, callee: Expression, given: Arguments) -> Values:
        """The functions that a call reaches, with the classes and variables that it goes through."""
        resolver = self.resolver
        if form == "new" and callee and callee[0] in ("self", "super"):
            own = instances(resolver.own_object(file, callee[1]))
            if callee[0] == "super":
                own = [
                    base for each in own if isinstance(each.type, Symbol) for base in self.types.bases(each.type)[:1]
                ]
            found: Values = (Instance(CLASS, (tuple(own),)),)
        else:
            found = resolver.meaning(
                file, callee, AS_TYPE if form == "new" and not file.rules.is_dynamic else AS_CALLEE
            )
        found = merged(self._entered(file, each) for each in found)
        found = resolver.extensions.fitting(file, found, given) or found
        functions = [each for each in found if isinstance(each, Named) and each.symbol.is_callable]
        if len(functions) < 2 or not file.rules.overloads:
            return found
        # Default arguments are written on the declaration.
        declared = {(each.symbol.label, each.symbol.signature) for each in functions if each.symbol.has("declaration")}
        rivals = [
            each
            for each in functions
            if each.symbol.kind != "macro"
            and (each.symbol.has("declaration") or (each.symbol.label, each.symbol.signature) not in declared)
        ]
        chosen = Overloads(resolver, file, callee).choose(rivals, given)
        chosen_keys = {(each.symbol.label, each.symbol.signature) for each in chosen}
        return tuple(
            each
            for each in found
            if each not in functions
            or (isinstance(each, Named) and each.symbol.kind == "macro")
            or (isinstance(each, Named) and (each.symbol.label, each.symbol.signature) in chosen_keys)
        )

    def _entered(self, file: File, callee: Value, depth: int = 0) -> Values:
        """The callee, and what calling it calls in turn: a variable's value, or a class's constructor."""
        inner: Values = ()
        match callee:
            case Named(symbol) if symbol.kind in VARIABLE_KINDS or symbol.has("property"):
                inner = held(tuple(filter(None, self.resolver.yielded(callee))), symbol.name)
            case Named(symbol) if symbol.kind == "type":
                kinds = instances(self.resolver.type_of(symbol.file, symbol.definition.type))
                inner = tuple(Named(each.type) for each in kinds if isinstance(each.type, Symbol))
            case Named(symbol) if symbol.is_class:
                return (callee, *self.types.constructors(symbol))
            case TypeVariable("Self", bounds) | Instance("type", (bounds,)):
                kinds = instances(bounds)
                inner = tuple(Named(each.type) for each in kinds if isinstance(each.type, Symbol))
            case Instance(Symbol()):
                inner = self.types.members(callee, "operator()" if file.rules.overloads else "__call__", AS_CALLEE)
                inner = tuple(each for each in inner if isinstance(each, Named))
            case File() if callee.facts.bindings(EXPORTED + "default"):
                inner = self.resolver.names.in_module(callee, FILE_SCOPE, "default", AS_CALLEE)
        return merged([(callee,), *(self._entered(file, each, depth + 1) for each in inner if depth < 4)])

    def result(self, file: File, call: tuple[str, Expression, Arguments]) -> Values:
        self._seen.append(call)
        form, callee, given = call
        if last_name(callee) == "super" and callee and callee[0] == "name":
            return self.resolver.own_object(file, callee[2])
        if form == "new" and not file.rules.is_dynamic:
            made = self.resolver.type_of(file, callee)
            return (Instance(POINTER, (made,)),) if file.rules.family == "c" else made
        callees = self.callees(file, form, callee, given)
        if file.rules.is_dynamic and given is not None:
            # Overload stubs say more than the function that implements them.
            stubs = [each for each in callees if isinstance(each, Named) and _is_stub(each.symbol)]
            callees = tuple(each for each in stubs if takes(parameters_of(each), len(given))) or callees
        if callee and callee[::2] == ("member", "bind") and file.rules.family == "javascript":
            bound = self.resolver.value(file, callee[1])
            if any(isinstance(each, Named) and each.symbol.is_callable for each in bound):
                return bound
        return merged(self._result(file, form, each, given or ()) for each in callees)

    def _result(self, file: File, form: str, callee: Value, given: tuple[Expression, ...]) -> Values:
        match callee:
            case Named(symbol) if symbol.kind == "variant" and symbol.parent:
                return (Instance(symbol.parent),)
            case Named(symbol) if symbol.is_class or (form == "new" and symbol.kind == "function"):
                return (Instance(self.types.whole(symbol), callee.arguments),)
            case Named(symbol) if symbol.is_callable and not symbol.has("property"):
                if symbol.kind == "constructor":
                    return ()
                return self.resolver.yielded(callee, self._inferred(file, callee, given))
            case Outside(name) if form == "new":
                return (Instance(name, callee.arguments),)
            case Outside():
                return outside_result(self.resolver, file, callee, given)
            case Instance():
                return self.resolver.signatures.result(callee, form == "new")
        return UNKNOWN if callee is None else ()

    def _inferred(self, file: File, callee: Named, given: tuple[Expression, ...]) -> dict[str, Values]:
        """The type arguments of a generic function: those spelled out, then those that its arguments show."""
        symbol = callee.symbol
        inferred = dict(zip(symbol.definition.generics, callee.arguments, strict=False))
        if not _mentions_variable(self.resolver.yielded(callee)):
            return inferred
        for parameter, argument in zip(parameters_of(callee), given, strict=False):
            if _mentions_variable(declared := self.parameter_type(symbol, parameter)):
                if parameter.kind == "rest" and symbol.file.rules.overloads:
                    declared = merged(map(element_of, declared))
                _unify(declared, self.resolver.value(file, argument), inferred)
        # One that is not inferred must not pose as the caller's type variable of the same name.
        return dict.fromkeys(symbol.definition.generics, UNKNOWN) | inferred

    def parameter_type(self, symbol: Symbol, parameter: Parameter) -> Values:
        resolver = self.resolver
        return resolver.once((symbol, id(parameter)), resolver.type_of, symbol.file, parameter.type) or UNKNOWN

    def implicit(self, file: File, value: Value, how: str) -> Values:
        """What iterating, indexing, dereferencing or entering a value gives."""
        for instance in instances((value,)):
            if isinstance(instance.type, str):
                if how == "element":
                    return iterated(file, instance)
                return (instance,) if how == "entered" and not instance.arguments else element_of(instance)
            for name in _PROTOCOLS[how]:
                if found := [each for each in self.types.members(instance, name, AS_CALLEE) if isinstance(each, Named)]:
                    given = self.resolver.yielded(found[0])
                    return merged(map(element_of, given)) if how in ("element", "deref") else given
            symbol = instance.type
            if file.rules.family == "go" and symbol.definition.type:
                return merged(map(element_of, self.resolver.type_of(symbol.file, symbol.definition.type)))
            if how in ("deref", "entered"):
                return (instance,)
            outside = [each for each in self.types.ancestors(instance) if isinstance(each.type, str) and each.arguments]
            return element_of(outside[0]) if outside else UNKNOWN
        return UNKNOWN


def _is_stub(symbol: Symbol) -> bool:
    return symbol.has("overload") or (symbol.has("declaration") and symbol.is_callable)


def _mentions_variable(values: Values) -> bool:
    return any(
        isinstance(each, TypeVariable) or (isinstance(each, Instance) and any(map(_mentions_variable, each.arguments)))
        for each in values
    )


def _unify(declared: Values, actual: Values, inferred: dict[str, Values]) -> None:
    for wanted in declared:
        if isinstance(wanted, TypeVariable):
            inferred.setdefault(wanted.name, actual)
        elif isinstance(wanted, Instance):
            for each in actual:
                if isinstance(each, Named) and each.symbol.is_class and wanted.type == CLASS and wanted.arguments:
                    _unify(wanted.arguments[0], (Instance(each.symbol),), inferred)
                elif isinstance(each, Instance) and len(each.arguments) == len(wanted.arguments):
                    for inner, given in zip(wanted.arguments, each.arguments, strict=True):
                        _unify(inner, given, inferred)
