"""Where a test of a variable's type, such as `isinstance` or `instanceof`, is known to have passed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from jevkit.syntax.facts.expressions import select

if TYPE_CHECKING:
    from tree_sitter import Node

_JUMPS = ("return_statement", "raise_statement", "throw_statement", "continue_statement", "break_statement")
_LONGEST_CONDITION = 12


def narrowed_spans(test: Node) -> Iterator[tuple[int, int]]:
    """Climbs from the test to the statement that it decides."""
    node, passes = test, True
    for _ in range(_LONGEST_CONDITION):
        if (outer := node.parent) is None:
            return
        operator = sign.type if (sign := select(outer, "operator")) else ""
        if outer.type == "not_operator" or operator == "!":
            passes = not passes
        elif operator in (("and", "&&") if passes else ("or", "||")):
            yield node.end_byte, outer.end_byte
        elif outer.type != "parenthesized_expression":
            yield from _decided(outer, node, passes)
            return
        node = outer


def _decided(choice: Node, condition: Node, passes: bool) -> Iterator[tuple[int, int]]:
    """`passes` says whether the test has passed when the condition is true, or else when it is false."""
    block = choice.parent or choice
    rest = choice.end_byte, block.end_byte
    if choice.type == "assert_statement" and passes:
        yield rest
    elif choice.type == "if_clause" and passes:
        yield block.start_byte, block.named_children[0].end_byte
    elif choice.type == "conditional_expression" and select(choice, 1) == condition:
        yield (choice.start_byte, condition.start_byte) if passes else (condition.end_byte, choice.end_byte)
    elif select(choice, "condition") == condition and (then := select(choice, "consequence")):
        if passes:
            yield then.byte_range
        else:
            leaves = then.type in _JUMPS or ((last := select(then, -1)) is not None and last.type in _JUMPS)
            yield then.end_byte, (block if leaves and choice.type == "if_statement" else choice).end_byte
