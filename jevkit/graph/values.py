"""What an expression can stand for."""

from collections.abc import Iterable
from typing import NamedTuple

from jevkit.graph.project import File, Symbol


class Instance(NamedTuple):
    """A value of a type. A type from outside the tree is known by its name alone."""

    type: Symbol | str
    arguments: tuple[Values, ...] = ()


class Named(NamedTuple):
    """A definition, and how it was reached."""

    symbol: Symbol
    # For a member: the object, and that object seen as the type that has the member.
    receiver: Instance | None = None
    holder: Instance | None = None
    # "type" or "super" when the member was reached through one, which rules out an override.
    through: str = ""
    # Type arguments that were spelled out.
    arguments: tuple[Values, ...] = ()
    # A function that a variable holds. A compiler names the variable, which may be given another function.
    is_held: bool = False


class TypeVariable(NamedTuple):
    name: str
    bounds: Values
    # Keeps it unequal to an instance, as tuples go.
    is_variable: bool = True


class Namespace(NamedTuple):
    """A namespace by its qualified name, or a package by its folder."""

    family: str
    name: str


class Outside(NamedTuple):
    """Something that is known not to be defined in the tree."""

    name: str
    # The value that it is a member of, or the name of its module or type.
    holder: Instance | str = ""
    arguments: tuple[Values, ...] = ()
    # Keeps it unequal to the others, as tuples go.
    is_outside: bool = True


# A file stands for its module, and None for anything at all.
type Value = Instance | Named | TypeVariable | Namespace | Outside | File | None
# The possibilities. There are none for a name that is not found, or that is defined in terms of itself.
type Values = tuple[Value, ...]

UNKNOWN: Values = (None,)
_MOST_POSSIBILITIES = 64

# Outside types that the resolver itself makes. A function's arguments are its parameters and then its result.
ARRAY, POINTER, TUPLE, FUNCTION, CLASS, NULL = "[]", "*", "()", "=>", "type", "null"
# What a name is looked up as.
AS_TYPE, AS_VALUE, AS_CALLEE, AS_ANY = "type", "value", "callee", "any"


def merged(groups: Iterable[Values]) -> Values:
    values = tuple({value: None for group in groups for value in group})
    return values if len(values) <= _MOST_POSSIBILITIES else UNKNOWN


def held(values: Values, own_name: str = "") -> Values:
    """As the values of a variable. One that has the name of its function only passes it on."""
    return tuple(
        each._replace(is_held=True)
        if isinstance(each, Named) and each.symbol.is_callable and each.symbol.name != own_name
        else each
        for each in values
    )


def substituted(values: Values, given: dict[str, Values]) -> Values:
    """`values` with the type variables in `given` replaced."""
    return merged(_substituted(value, given) for value in values) if given else values


def _substituted(value: Value, given: dict[str, Values]) -> Values:
    if isinstance(value, TypeVariable):
        return given.get(value.name) or (value,)
    if isinstance(value, Instance) and value.arguments:
        return (Instance(value.type, tuple(substituted(each, given) for each in value.arguments)),)
    return (value,)
