"""A file's facts, with what proofs need besides: what is comment or string, and the text of values and parameters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, dropwhile, takewhile
from typing import Literal, NamedTuple

from tree_sitter import Node, Tree

from jevkit.syntax.facts import Definition, Facts, Reference, extract
from jevkit.syntax.languages import parse

type Span = tuple[int, int]

# Their functions' headers hold patterns, or nothing.
_NO_SIGNATURES = ("bash", "elixir", "haskell")
_STRINGS = ("string", "heredoc", "quoted_content", "str_text", "jsx_text")
_QUOTES = b"\"'`"
_NOT_PARAMETERS = ("*", "/", "void")


class Written(NamedTuple):
    """A parameter as the header spells it."""

    name: str
    # plain, optional, rest, keywords or self.
    kind: str
    annotation: str
    default: str


# A server is asked about the same few files again and again.
@lru_cache(maxsize=32)
def read_code(text: str, language: str) -> Code | None:
    source = text.encode(errors="replace")
    tree = parse(source, language)
    return tree and Code(text, source, language, tree)


class Code:
    def __init__(self, text: str, source: bytes, language: str, tree: Tree) -> None:
        self.source = source
        self.language = language
        self.is_script = language in ("javascript", "typescript", "tsx")
        self._text = text
        self._tree = tree

    @cached_property
    def facts(self) -> Facts:
        return extract(self._text, self.language, self._tree)

    @cached_property
    def _by_name(self) -> dict[str, list[Definition]]:
        by_name: dict[str, list[Definition]] = {}
        for definition in self.facts.definitions:
            by_name.setdefault(definition.name, []).append(definition)
        return by_name

    def definitions(self, name: str) -> list[Definition]:
        return self._by_name.get(name, []) if name else []

    def around(self, position: int) -> Iterator[Definition]:
        """The definitions that hold a byte, innermost first, lambdas included."""
        scopes = self.facts.scopes_around(self.facts.scope_at(position))
        return (self.facts.definitions[index] for _, index in scopes if index >= 0)

    def references(self, span: Span) -> list[Reference]:
        found = self.facts.all_references
        start, end = (bisect_left(found, at, key=lambda reference: reference.position) for at in span)
        return found[start:end]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]

    def line_at(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def span_of(self, start: int, end: int) -> Span:
        return self._line_starts[start - 1], self._line_starts[end]

    def text(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    def node(self, start: int, end: int) -> Node:
        return self._tree.root_node.descendant_for_byte_range(start, end) or self._tree.root_node

    def is_well_formed(self, span: Span) -> bool:
        node = self.node(*span)
        return not node.has_error and not (node.parent and node.parent.is_error)

    def setting(self, position: int) -> Literal["code", "comment", "string"]:
        node = self.node(position, position + 1)
        parent = node.parent or node
        if "comment" in node.type or "comment" in parent.type or node.type == "haddock":
            return "comment"
        if not any(word in node.type for word in _STRINGS):
            return "code"
        # A string that is a statement by itself is documentation.
        holder = parent.parent
        is_doc = self.language == "python" and holder and holder.type in ("expression_statement", "block", "module")
        return "comment" if is_doc else "string"

    def mentions(self, name: str, span: Span) -> Iterator[int]:
        """Where a name is in the code, or starts or ends a string as it does for reflection or a command."""
        word, at = name.encode(errors="replace"), span[0]
        while word and (start := self.source.find(word, at, span[1])) >= 0:
            at = start + len(word)
            before, after = self.source[max(start - 1, 0) : start], self.source[at : at + 1]
            if _is_word(before) or _is_word(after):
                continue
            setting = self.setting(start)
            if setting == "code" or (
                setting == "string" and (before in _QUOTES or (after in _QUOTES and before != b" "))
            ):
                yield start

    def has(self, name: str, span: Span | None = None) -> bool:
        return next(self.mentions(name, span or (0, len(self.source))), None) is not None

    def name_position(self, definition: Definition) -> int:
        line_start = self._line_starts[definition.line - 1]
        return next(self.mentions(definition.name, (line_start, definition.span[1])), definition.span[0])

    def qualifier(self, position: int) -> str | None:
        """What a name is a member of: "a.b" in `a.b.c`, "" in `f().c`, and None for a name that stands alone."""
        before = self.text(max(0, position - 200), position).rstrip()
        joined = before.replace("::", ".").replace("->", ".").replace("?.", ".")
        if self.language == "lua":
            joined = joined.replace(":", ".")
        if not joined.endswith(".") or joined.endswith(".."):
            return None
        backwards = re.match(r"[\w$.]*", joined[-2::-1])
        return backwards[0][::-1] if backwards else ""

    def arguments(self, call: Reference) -> list[str]:
        at = call.position + len(call.name.encode())
        opening = self.node(at, at + 1)
        listed = opening.parent.named_children if opening.type == "(" and opening.parent else []
        return [self.text(*argument.byte_range) for argument in listed if argument.start_byte > at]

    def aliases(self, name: str) -> set[str]:
        """The other names that the file gives to a name, by import or assignment."""
        found, pending = {name}, [name]
        while pending:
            given = {reference.alias for reference in self.facts.references(pending.pop())} - found - {""}
            found |= given
            pending += given
        # Also the forms that some language's facts leave out. A false alias only withholds a proof.
        for position in self.mentions(name, (0, len(self.source))):
            start, end = self.span_of(*[self.line_at(position)] * 2)
            before = self.text(max(start, position - 200), position)
            after = self.text(position, min(end, position + 200))[len(name) :]
            if renamed := re.match(r",? (?:as:?|=>) :?(\w+)", after):
                found.add(renamed[1])
            elif not after.startswith("(") and (assigned := re.search(r"(\w+)(?: ?=|, | :| )[ \w.:&]*$", before)):
                found |= {assigned[1]} if re.search(r"=|alias|#\s*define", before) else set()
        return found - {name, "default"}

    def value(self, definition: Definition) -> str | None:
        """The source text that a variable or constant is given where it is defined."""
        at = self.name_position(definition)
        node = self.node(at, at + 1)
        # Kotlin's and Swift's definitions end before their value.
        declarations = ("property_declaration", *["variable_declaration"] * (self.language == "kotlin"))
        while (holder := node.parent) and (node.end_byte < definition.span[1] or holder.type in declarations):
            parts = [child for child in holder.children if "comment" not in child.type]
            if holder.type in ("preproc_def", "pair") and (value := holder.child_by_field_name("value")):
                written = self.text(*value.byte_range)
                return (written if '"' in written else written.partition("//")[0]).strip()
            if any(part.type == "," for part in parts[:-1]):
                return None
            if (assigned := self._after_equals([part for part in parts if part.end_byte > at])) is not None:
                return assigned
            node = holder
        return None

    def _after_equals(self, parts: Sequence[Node]) -> str | None:
        after = dropwhile(lambda part: part.type not in ("=", ":="), parts)
        written = list(takewhile(lambda part: part.type != ";", after))
        return self.text(written[0].end_byte, written[-1].end_byte).strip() if len(written) > 1 else None

    def parameter_list(self, definition: Definition) -> list[Node]:
        """The nodes from the opening parenthesis to the closing one; none if the header has no such list."""
        at = self.name_position(definition)
        while (at := self.source.find(b"(", at + 1, definition.span[1])) >= 0:
            opening = self.node(at, at + 1)
            holder = opening.parent
            if opening.type != "(" or not holder:
                continue
            if "param" in holder.type or holder.end_byte == definition.span[1]:
                if next(self.around(at), None) != definition or "type" in (holder.parent or holder).type:
                    continue
                parts = [part for part in holder.children if part.start_byte >= at and "comment" not in part.type]
                return parts[: next((index for index, part in enumerate(parts) if part.type == ")"), -1) + 1]
        return []

    def parameters(self, definition: Definition) -> list[Written] | None:
        """None unless the header's text and the facts agree, so a form that either misses proves nothing."""
        listed = self.parameter_list(definition)
        if self.language in _NO_SIGNATURES or not listed or not self.is_well_formed(listed[0].byte_range):
            return None
        groups: list[list[Node]] = [[]]
        for part in listed[1:-1]:
            if part.has_error:
                return None
            if part.type == ",":
                groups.append([])
            else:
                groups[-1].append(part)
        groups = [group for group in groups if group for _ in range(self._names_in(group))]
        if len(groups) != len(definition.parameters):
            return None
        return [
            self._written(*parameter[:2], group) for parameter, group in zip(definition.parameters, groups, strict=True)
        ]

    def _names_in(self, group: list[Node]) -> int:
        if self.text(group[0].start_byte, group[-1].end_byte) in _NOT_PARAMETERS:
            return 0
        # Go gives several names one type.
        return max(1, len(group[0].children_by_field_name("name"))) if self.language == "go" else 1

    def _written(self, name: str, kind: str, group: list[Node]) -> Written:
        whole, node = self.text(group[0].start_byte, group[-1].end_byte), group[0]
        value, declared = node.child_by_field_name("value"), node.child_by_field_name("type")
        default = self._after_equals(group if len(group) > 1 else node.children)
        default = default or (self.text(*value.byte_range) if value else "")
        annotation = self.text(*declared.byte_range).lstrip(": ") if declared else ""
        if re.search(r"[*&\[]|\.\.\.", whole.replace(annotation, "").replace(default, "")):
            annotation = ""
        if kind == "plain" and re.search(r"\.\.\.|\b(?:vararg|params) |\w\*$", whole) and not whole.startswith("{"):
            kind = "rest"
        elif name in ("self", "this"):
            kind = "self"
        elif default or (kind == "optional" and self.language == "ruby"):
            kind = "optional" if default else "plain"
        return Written(name, kind, annotation, default)


def _is_word(character: bytes) -> bool:
    return character.isalnum() or character == b"_" or character >= b"\x80"
