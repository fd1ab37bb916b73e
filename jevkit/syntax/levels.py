"""How well each language is understood, read from the tables that do the work."""

from jevkit.syntax.embedded import SCRIPT_HOSTS
from jevkit.syntax.languages import LANGUAGES, TEXT, has_grammar, lexer_extensions
from jevkit.syntax.notations import notation_of

# Best first.
LEVELS = {
    "resolved": "A grammar; calls are resolved through imports, inheritance and types.",
    "parsed": "A grammar gives definitions and calls; a call into another file is a guess.",
    "patterns": "Line patterns give definitions and calls; Pygments tells code from comments and strings.",
    "lexed": "Definitions where Pygments marks them, and calls where a name stands before a bracket.",
    "sections": "Search cuts at sections and names them; there is no graph.",
    "text": "Search cuts at blank lines; there is no graph.",
}


def level(language: str, with_grammar: bool | None = None) -> str:
    """One of `LEVELS`: on this installation, or as it would be with or without the language's grammar."""
    from jevkit.syntax.facts.dialects import DIALECTS

    if language in SCRIPT_HOSTS:
        return level("typescript")
    if has_grammar(language) if with_grammar is None else with_grammar:
        return "resolved" if language in DIALECTS and DIALECTS[language].table else "parsed"
    notation = notation_of(language)
    if notation.calls:
        return "patterns" if notation.defines else "lexed"
    return "sections" if notation.defines or language == "markdown" else "text"


def is_in_graph(language: str) -> bool:
    return language in SCRIPT_HOSTS or has_grammar(language) or bool(notation_of(language).calls)


def languages_by_level() -> dict[str, list[str]]:
    """Every language on this installation."""
    found: dict[str, list[str]] = {name: [] for name in LEVELS}
    for language in sorted({*LANGUAGES, *lexer_extensions().values()} - {TEXT}):
        found[level(language)].append(language)
    return found
