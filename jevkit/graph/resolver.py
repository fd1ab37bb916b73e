"""Works out what an expression stands for. One resolver serves every language; rules.py has their differences."""

from collections.abc import Callable
from typing import Any

from jevkit.graph.calls import Calls
from jevkit.graph.extensions import Extensions
from jevkit.graph.library import awaited, element_of, item_of, outside_result
from jevkit.graph.modules import Modules
from jevkit.graph.names import Names
from jevkit.graph.overloads import arithmetic
from jevkit.graph.project import File, Project, Symbol
from jevkit.graph.rules import table, words
from jevkit.graph.signatures import Signatures
from jevkit.graph.types import Types
from jevkit.graph.values import (
    ARRAY,
    AS_TYPE,
    AS_VALUE,
    CLASS,
    FUNCTION,
    NULL,
    POINTER,
    TUPLE,
    UNKNOWN,
    Instance,
    Named,
    Namespace,
    Outside,
    TypeVariable,
    Value,
    Values,
    held,
    merged,
    substituted,
)
from jevkit.syntax.facts.model import FILE_SCOPE, VARIABLE_KINDS, Binding, Expression, last_name


class Resolver:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.modules = Modules(project)
        self.names = Names(self)
        self.types = Types(self)
        self.calls = Calls(self)
        self.signatures = Signatures(self)
        self.extensions = Extensions(self)
        self._known: dict[object, Values] = {}
        self._pending: set[object] = set()

    def once(self, key: object, compute: Callable[..., Values], *arguments: Any) -> Values:
        """Compute and remember. What depends on itself gets nothing for that part."""
        if (values := self._known.get(key)) is None:
            if key in self._pending:
                return ()
            self._pending.add(key)
            try:
                values = self._known[key] = compute(*arguments)
            finally:
                self._pending.remove(key)
        return values

    def is_pending(self, key: object) -> bool:
        return key in self._pending

    def meaning(self, file: File, expression: Expression, want: str = AS_VALUE) -> Values:
        """What an expression refers to. A variable or a property is left as that, not as its value."""
        match expression:
            case ("name", name, position):
                return self.names.lookup(file, name, position, want)
            case ("member", holder, name):
                inner = self.value(file, holder, AS_TYPE if want == AS_TYPE else AS_VALUE)
                return self.member(file, inner, name, want, "super" if _is_super(holder) else "") or UNKNOWN
            case ("path", holder, name):
                return self.member(file, self.meaning(file, holder, AS_TYPE), name, want, "path")
            case ("module", specifier):
                return self.modules.find(file, specifier)
            case ("builtin", name):
                return (Outside(name),)
            case ("definition", position):
                symbol = next(file.around_position(position), None)
                if symbol is None:
                    return UNKNOWN
                return (Instance(symbol) if symbol.kind == "object" else Named(symbol),)
            case ("apply", base, arguments):
                return merged(self._applied(file, each, arguments) for each in self.meaning(file, base, want))
            case ("call" | "new", _, _):
                # Hashing the expression would cost as much as its whole chain.
                return self.once((file, id(expression)), self.calls.result, file, expression) or UNKNOWN
            case ("either", options):
                return merged(self.meaning(file, each, want) for each in options)
        return self._computed(file, expression)

    def value(self, file: File, expression: Expression, want: str = AS_VALUE) -> Values:
        return self.settled(self.meaning(file, expression, want))

    def _computed(self, file: File, expression: Expression) -> Values:
        match expression:
            case ("self" | "super", position):
                return self.own_object(file, position)
            case ("typed", declared):
                return self.type_of(file, declared)
            case ("text", _, _):
                return (Instance("str"),)
            case ("keyword", _, inner):
                return self.value(file, inner)
            case ("tuple", items):
                return (Instance(TUPLE, tuple(self.value(file, each) for each in items)),)
            case ("list", items):
                return (Instance(ARRAY, (merged(self.value(file, each) for each in items) or UNKNOWN,)),)
            case ("address", inner):
                found = self.value(file, inner)
                return (Instance(POINTER, (found,)),) if file.rules.family == "c" else found
            case ("deref", inner) if file.rules.family != "c":
                return self.value(file, inner)
            case ("element" | "deref" | "entered" as how, inner):
                return merged(self.calls.implicit(file, each, how) for each in self.value(file, inner))
            case ("await", inner):
                return merged(map(awaited, self.value(file, inner)))
            case ("item", inner, index) if file.rules.family == "go":
                # In `value, ok := ...` there may be one value only.
                found = self.value(file, inner)
                several = [each for each in found if isinstance(each, Instance) and each.type == TUPLE]
                return merged(item_of(self, each, index) for each in several) or (UNKNOWN if index else found)
            case ("item", inner, index):
                return merged(item_of(self, each, index) for each in self.value(file, inner))
            case ("variant", path, inner, index):
                if last_name(path) in ("Some", "Ok", "Ready"):
                    return merged(map(element_of, self.value(file, inner)))
                return merged(item_of(self, each, index) for each in self.type_of(file, path))
            case ("parameter", function, index):
                return self.once((file, id(function), index), self.signatures.lambda_parameter, file, function, index)
            case ("binary", operator, left, right):
                return arithmetic(file.rules, operator, self.value(file, left), self.value(file, right))
        return UNKNOWN

    def _applied(self, file: File, base: Value, arguments: tuple[Expression, ...]) -> Values:
        """Brackets give a function or a type its type arguments, and index anything else."""
        is_generic = (
            isinstance(base, Named) and base.symbol.kind not in VARIABLE_KINDS and not base.symbol.has("property")
        )
        if isinstance(base, Named | Outside) and (
            is_generic or (isinstance(base, Outside) and not file.rules.is_dynamic)
        ):
            return (base._replace(arguments=tuple(self.type_of(file, each) for each in arguments)),)
        return merged(self.calls.implicit(file, each, "index") for each in self.settled((base,)))

    def binding(self, file: File, binding: Binding, want: str) -> Values:
        if binding.kind == "definition":
            return (Named(file.symbol(binding.definition)),)
        if binding.kind == "import":
            return self.once((file, id(binding), want), self.meaning, file, binding.value, want)
        return held(self.once((file, id(binding)), self._declared, file, binding.type, binding.value)) or UNKNOWN

    def bounds(self, file: File, generics: list[Binding]) -> Values:
        return merged(self.once((file, id(each)), self.type_of, file, each.type) for each in generics if each.type)

    def _declared(self, file: File, declared: Expression, value: Expression) -> Values:
        found = self.type_of(file, declared) if declared else UNKNOWN
        return self.value(file, value) if found == UNKNOWN else found

    def settled(self, values: Values) -> Values:
        """Variables and properties replaced by what they hold."""
        if len(values) == 1:
            return self._settled(values[0])
        return merged(map(self._settled, values))

    def _settled(self, value: Value) -> Values:
        if isinstance(value, Named) and (value.symbol.kind in VARIABLE_KINDS or value.symbol.has("property")):
            return self.yielded(value)
        if isinstance(value, Outside) and isinstance(value.holder, Instance):
            return UNKNOWN
        return (value,)

    def yielded(self, named: Named, inferred: dict[str, Values] | None = None) -> Values:
        """What a variable holds or a function returns, with the type arguments of its object filled in."""
        symbol = named.symbol
        found = self.once(symbol, self._declared, symbol.file, symbol.definition.type, symbol.definition.value)
        given = dict(inferred or {})
        if named.holder and named.receiver:
            given = self.types.arguments_of(named.holder) | {"Self": (named.receiver,)} | given
            if symbol.definition.type is None and symbol.is_callable and found == (Instance(named.holder.type),):
                return (named.receiver,)
        return substituted(found, given) or UNKNOWN

    def own_object(self, file: File, position: int) -> Values:
        is_script, is_bound = file.rules.family == "javascript", False
        for symbol in file.around_position(position):
            # An arrow function has the `this` of the code around it, even in an object literal.
            if is_script and (symbol.has("arrow") or (symbol.kind == "object" and not is_bound)):
                continue
            if symbol.is_class or symbol.definition.owner:
                return tuple(self.types.instances_of(symbol)) or UNKNOWN
            if is_script and symbol.kind == "function":
                return (Instance(symbol),) if symbol.name[:1].isupper() else UNKNOWN
            is_bound = True
        return UNKNOWN

    def member(self, file: File, holders: Values, name: str, want: str, through: str = "") -> Values:
        if len(holders) == 1:
            return self._member(file, holders[0], name, want, through)
        return merged(self._member(file, holder, name, want, through) for holder in holders)

    def _member(self, file: File, holder: Value, name: str, want: str, through: str) -> Values:
        missing: Values = () if through == "path" else (Outside(name),)
        match holder:
            case Instance(kind, arguments):
                if name == "__class__" or (name == "constructor" and file.rules.is_dynamic):
                    return (Instance(CLASS, ((holder,),)),)
                if kind == CLASS and arguments:
                    return self.member(file, arguments[0], name, want, "class")
                if kind == NULL:
                    return ()
                found = self.types.members(holder, name, want, "type" if through == "path" else through)
                if found and not isinstance(found[0], Outside):
                    return self.extensions.spread(holder, name, want) or found if found == UNKNOWN else found
                if found and want == AS_VALUE and not file.rules.is_dynamic:
                    known = outside_result(self, file, Outside(name, holder), ())
                    found = found if known == UNKNOWN else known
                return self.extensions.members(file, holder, name, want) or found
            case File():
                return self.names.in_module(holder, FILE_SCOPE, name, want)
            case Namespace():
                return self.names.in_namespace(file, holder, name, want) or (Outside(name),)
            case Named(symbol) if symbol.kind == "module":
                return self.names.in_module(symbol.file, symbol.definition.scope, name, want)
            case Named(symbol) if name == "prototype" or (name == "this" and file.language == "java"):
                return (Instance(symbol),)
            case Named(symbol):
                kinds = (
                    self._instantiated(file, holder) if symbol.kind == "type" else (Instance(symbol, holder.arguments),)
                )
                return self.member(file, kinds, name, want, "type")
            case TypeVariable(_, bounds):
                return tuple(each for each in self.member(file, bounds, name, want) if each) or UNKNOWN
            case Outside(outer, _, arguments):
                added = self.extensions.members(file, Instance(outer), name, want) if through == "path" else ()
                return added or (Outside(name, outer, arguments),)
        return UNKNOWN if holder is None else missing

    def type_of(self, file: File, declared: Expression) -> Values:
        """The values that have a type."""
        match declared:
            case None:
                return UNKNOWN
            case ("either", options):
                return merged(self.type_of(file, each) for each in options)
            case ("binary", "|", left, right):
                return merged((self.type_of(file, left), self.type_of(file, right)))
            case ("tuple" | "list", items):
                return (Instance(TUPLE, tuple(self.type_of(file, each) for each in items)),)
            case ("signature", parameters, result):
                return (Instance(FUNCTION, tuple(self.type_of(file, each) for each in (*parameters, result))),)
            case ("typeof", inner):
                return self.value(file, inner)
            case ("typed", inner):
                return self.type_of(file, inner)
            case ("self", position):
                return (TypeVariable("Self", self.own_object(file, position)),)
            case ("text", text, position):
                return merged(self.type_of(file, _quoted_type(option, position)) for option in text.split("|"))
            case ("apply", base, arguments):
                given = tuple(self.type_of(file, each) for each in arguments)
                found = self.meaning(file, base, AS_TYPE)
                found = tuple(e._replace(arguments=given) if isinstance(e, Named | Outside) else e for e in found)
            case ("name", "Self", position):
                return self.type_of(file, ("self", position))
            case ("call", callee, arguments) if last_name(callee) == "TypeVar" and arguments:
                bounds = [each[2] for each in arguments if each and each[:2] == ("keyword", "bound")]
                return (TypeVariable("", merged(self.type_of(file, each) for each in bounds)),)
            case _:
                found = self.meaning(file, declared, AS_TYPE)
        return merged(self._instantiated(file, each) for each in found) or UNKNOWN

    def _instantiated(self, file: File, kind: Value) -> Values:
        match kind:
            case Named(symbol) if symbol.is_class:
                return (Instance(self.types.whole(symbol), kind.arguments),)
            case Named(symbol) if symbol.kind == "type" or symbol.kind in VARIABLE_KINDS:
                found = self.once(("alias", symbol), self._aliased, symbol)
                given = self.types.arguments_of(kind.holder) if kind.holder else {}
                return substituted(found, given | dict(zip(symbol.definition.generics, kind.arguments, strict=False)))
            case Outside(name, _, arguments):
                if name in words(file.rules.unknowns) or (len(name) == 1 and name.isupper()):
                    return UNKNOWN
                if name in words(file.rules.wrappers):
                    return arguments[0] if arguments else UNKNOWN
                if file.rules.family == "python" and name in ("Optional", "Union"):
                    return merged(arguments)
                return (Instance(table(file.rules.synonyms).get(name, [name])[0], arguments),)
            case TypeVariable() | Instance():
                return (kind,)
        return UNKNOWN

    def _aliased(self, symbol: Symbol) -> Values:
        definition = symbol.definition
        found = self.type_of(symbol.file, definition.type if symbol.kind == "type" else definition.value)
        return tuple(e._replace(name=symbol.name) if isinstance(e, TypeVariable) and not e.name else e for e in found)


def _is_super(holder: Expression) -> bool:
    return holder is not None and (holder[0] == "super" or (holder[0] == "call" and last_name(holder[1]) == "super"))


def _quoted_type(text: str, position: int) -> Expression:
    """A Python annotation in quotes, down to its first type argument."""
    dotted, _, rest = text.strip().partition("[")
    first, *members = dotted.strip("], ").split(".")
    found: Expression = ("name", first, position)
    for name in members:
        found = ("member", found, name)
    return ("apply", found, (_quoted_type(rest.partition(",")[0], position),)) if rest else found
