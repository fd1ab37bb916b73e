"""The language table: how a file's language is known, and which grammar parses it."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from jevkit.config.settings import EXTENSIONS

if TYPE_CHECKING:
    import tree_sitter


class Language(NamedTuple):
    name: str
    # Extensions with their dot, and whole file names, separated by spaces.
    files: str
    # "module" or "module:function" in the grammar's wheel.
    grammar: str = ""


LANGUAGES = {
    language.name: language
    for language in (
        Language("python", ".py .pyi .pyw", "tree_sitter_python"),
        Language("javascript", ".js .jsx .mjs .cjs", "tree_sitter_javascript"),
        Language("typescript", ".ts .mts .cts", "tree_sitter_typescript:language_typescript"),
        Language("tsx", ".tsx", "tree_sitter_typescript:language_tsx"),
        Language("go", ".go", "tree_sitter_go"),
        Language("rust", ".rs", "tree_sitter_rust"),
        Language("java", ".java", "tree_sitter_java"),
        Language("c", ".c", "tree_sitter_c"),
        # The C++ grammar reads C headers too; the reverse does not hold.
        Language("cpp", ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .inl", "tree_sitter_cpp"),
        Language("csharp", ".cs .csx", "tree_sitter_c_sharp"),
        Language("ruby", ".rb .rake .gemspec .ru Rakefile Gemfile", "tree_sitter_ruby"),
        Language("php", ".php .phtml", "tree_sitter_php:language_php"),
        Language("kotlin", ".kt .kts", "tree_sitter_kotlin"),
        Language("swift", ".swift", "tree_sitter_swift"),
        Language("scala", ".scala .sc .sbt", "tree_sitter_scala"),
        Language("bash", ".sh .bash .bats .zsh .ksh .bashrc .bash_profile", "tree_sitter_bash"),
        Language("lua", ".lua", "tree_sitter_lua"),
        Language("elixir", ".ex .exs", "tree_sitter_elixir"),
        Language("haskell", ".hs", "tree_sitter_haskell"),
        Language("zig", ".zig", "tree_sitter_zig"),
        Language("markdown", ".md .markdown .mdx"),
    )
}
TEXT = "text"

_BY_FILE = {pattern: language.name for language in LANGUAGES.values() for pattern in language.files.split()}


def language_of(path: str, extensions: dict[str, str] | None = None) -> str:
    """The language's name, or "text". A loop passes the user's `extensions` in, to read the setting once."""
    name = path.rpartition("/")[2]
    _, dot, extension = name.rpartition(".")
    chosen = EXTENSIONS.get(extensions)
    return (
        chosen.get(extension)
        or chosen.get(dot + extension)
        or _BY_FILE.get(name)
        or _BY_FILE.get(dot + extension.lower(), TEXT)
    )


@cache
def grammar(language: str) -> tree_sitter.Language | None:
    """The language's grammar, if it has one."""
    if language not in LANGUAGES or not LANGUAGES[language].grammar:
        return None
    import tree_sitter

    module, _, function = LANGUAGES[language].grammar.partition(":")
    return tree_sitter.Language(getattr(import_module(module), function or "language")())


def parse(source: bytes, language: str) -> tree_sitter.Tree | None:
    """The syntax tree of UTF-8 source, if the language has a grammar."""
    if (rules := grammar(language)) is None:
        return None
    import tree_sitter

    return tree_sitter.Parser(rules).parse(source)
