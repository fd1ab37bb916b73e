"""Graph facts: what one file defines, binds and refers to. queries/README.md says how a language describes them."""

from typing import TYPE_CHECKING

from jevkit.syntax.embedded import code_of
from jevkit.syntax.facts.model import CALLABLE_KINDS, CLASS_KINDS, Definition, Facts, Parameter, Reference
from jevkit.syntax.languages import has_grammar, is_too_dense

if TYPE_CHECKING:
    from tree_sitter import Tree

__all__ = ["CALLABLE_KINDS", "CLASS_KINDS", "Definition", "Facts", "Parameter", "Reference", "extract"]


def extract(text: str, language: str, tree: Tree | None = None) -> Facts:
    """The facts of a file. `tree` saves parsing it again."""
    text, language = code_of(text, language)
    source = text.encode(errors="replace")
    if not has_grammar(language) or is_too_dense(source):
        from jevkit.syntax.lexed import lexed_facts

        return lexed_facts(text, language)

    from jevkit.syntax.facts.declarations import DeclarationReader
    from jevkit.syntax.facts.dialects import DIALECTS, Dialect, shapes
    from jevkit.syntax.facts.expressions import Expressions
    from jevkit.syntax.facts.matches import find_matches

    dialect = DIALECTS.get(language, Dialect())
    file = DeclarationReader(Expressions(source, shapes(dialect.table)), dialect)
    for start, _, _, role, variant, node, parts in find_matches(source, language, tree):
        file.scopes.advance(start)
        getattr(file, "on_" + role)(variant, node, parts)
    return file.scopes.facts()
