"""The names that a pattern, a declarator or an import list binds."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from jevkit.syntax.facts.expressions import Expressions, children, container, select
from jevkit.syntax.facts.model import EVERYTHING, Expression

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 20


class Target(NamedTuple):
    name: Node
    type: Expression = None
    value: Expression = None
    # For `owner.name = ...` and `Owner::name(...)`.
    owner: Expression = None
    # The declarator that makes the name a function.
    signature: Node | None = None


def targets(reader: Expressions, node: Node | None, found: Target, depth: int = 0) -> Iterator[Target]:
    """Each name in `node`, with its share of the type and the value in `found`."""
    if node is None or depth > _DEEPEST:
        return
    shape, selectors = reader.shape(node)
    if shape == "name" or not reader.shapes or (not shape and node.type.endswith(("identifier", "_name"))):
        yield found._replace(name=node)
        return
    parts: list[tuple[Node | None, Target]] = []
    match shape:
        case "member" | "qualified" | "path":
            access = reader.read(node)
            if access and access[0] in ("member", "path") and (name := reader.name_node(node)):
                yield found._replace(name=name, owner=access[1])
        case "inner" | "argument":
            parts = [(select(node, selectors[0] if selectors else -1), found)]
        case "apply" if node.type.startswith(("template", "generic")):
            parts = [(select(node, 0), found)]
        case "declarator":
            dimensions = select(node, "dimensions")
            declared = container("[]", found.type, reader.text(dimensions).count("[") if dimensions else 0)
            parts = [(select(node, selectors[0]), found._replace(type=declared, value=reader.part(node, "value")))]
        case "pointer":
            # In `(*name)(...)` the name is a variable, not a function.
            pointer = found._replace(type=found.type and container("*", found.type), signature=None)
            if (inner := select(node, selectors[0])) is None:
                yield pointer._replace(name=node)
            parts = [(inner, pointer)]
        case "function":
            parts = [(select(node, selectors[0]), found._replace(signature=node))]
        case "several" if node.named_child_count == 1:
            parts = [(select(node, 0), found)]
        case "tuple" | "several":
            whole = _whole(found)
            parts = [(child, Target(node, None, ("item", whole, at))) for at, child in enumerate(children(node))]
        case "variant":
            path, whole = reader.part(node, selectors[0]), _whole(found)
            inside = enumerate(children(node)[1:])
            parts = [(child, Target(node, None, ("variant", path, whole, at))) for at, child in inside]
        case "record":
            whole = ("typed", reader.part(node, selectors[0])) if selectors else _whole(found)
            parts = [_field(reader, child, whole) for child in children(node)[len(selectors) :]]
        case "" if "pattern" in node.type:
            parts = [(child, Target(node)) for child in children(node)]
        case "":
            yield found._replace(name=node)
    for part, share in parts:
        yield from targets(reader, part, share, depth + 1)


def _whole(found: Target) -> Expression:
    return ("typed", found.type) if found.type else found.value


def _field(reader: Expressions, node: Node, whole: Expression) -> tuple[Node | None, Target]:
    shape, selectors = reader.shape(node)
    key = (select(node, selectors[0]) if selectors else None) or node
    pattern = (select(node, selectors[1]) if shape == "keyword" else None) or key
    return pattern, Target(node, None, ("member", whole, reader.text(key)))


def imported(
    reader: Expressions, node: Node, prefix: Expression = None, depth: int = 0
) -> Iterator[tuple[str, Node, Expression]]:
    """Each name that an imported path or a nested list of them binds, with the node and the path that it stands for."""
    shape, selectors = reader.shape(node)
    first = select(node, selectors[0]) if selectors and shape in ("imports", "renamed", "everything") else None
    path = _below(prefix, reader.read(first)) if first else prefix
    if shape == "imports":
        members = select(node, selectors[1]) if selectors else node
        for child in children(members) if members and depth < _DEEPEST else ():
            yield from imported(reader, child, path, depth + 1)
    elif shape == "everything":
        yield EVERYTHING, node, path
    elif shape == "renamed":
        if first and (alias := select(node, selectors[1])):
            yield reader.text(alias), first, path
    elif (path := _below(prefix, reader.read(node))) and path[0] in ("name", "path", "member"):
        yield path[1 if path[0] == "name" else 2], node, path


def _below(prefix: Expression, path: Expression) -> Expression:
    match path:
        case ("name", name, _) if prefix:
            return prefix if name == "self" else ("path", prefix, name)
        case ("path", holder, name) if prefix:
            return ("path", _below(prefix, holder), name)
    return path
