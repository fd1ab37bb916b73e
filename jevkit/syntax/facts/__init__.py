"""Graph facts: what one file defines, binds and refers to. queries/README.md says how a language describes them."""

import os
from typing import TYPE_CHECKING

from jevkit.syntax.facts.model import CALLABLE_KINDS, CLASS_KINDS, Definition, Facts, Parameter, Reference

if TYPE_CHECKING:
    from tree_sitter import Tree

__all__ = ["CALLABLE_KINDS", "CLASS_KINDS", "Definition", "Facts", "Parameter", "Reference", "extract"]


def extract(text: str, language: str, tree: Tree | None = None) -> Facts:
    """The facts of a file; there are none for a language that has no query. `tree` saves parsing it again."""
    from jevkit.syntax.facts.declarations import DeclarationReader
    from jevkit.syntax.facts.dialects import DIALECTS, Dialect, shapes
    from jevkit.syntax.facts.expressions import Expressions
    from jevkit.syntax.facts.matches import find_matches, query_path
    from jevkit.syntax.languages import grammar

    source, dialect = text.encode(errors="replace"), DIALECTS.get(language, Dialect())
    file = DeclarationReader(Expressions(source, shapes(dialect.table)), dialect)
    if os.path.exists(query_path(language)) and grammar(language) is not None:
        for start, _, _, role, variant, node, parts in find_matches(source, language, tree):
            file.scopes.advance(start)
            getattr(file, "on_" + role)(variant, node, parts)
    return file.scopes.facts()
