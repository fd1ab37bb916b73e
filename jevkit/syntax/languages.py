"""The language table: how a file's language is known, and which grammar parses it."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from jevkit.config.settings import EXTENSIONS
from jevkit.errors import JevError

if TYPE_CHECKING:
    import tree_sitter


class Language(NamedTuple):
    name: str
    # Endings with their dot, and whole file names, separated by spaces.
    files: str
    # "module" or "module:function" in the grammar's wheel.
    grammar: str = ""


TEXT = "text"

CORE = (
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
)
# Their grammars come with the extra `languages`. Without it they are read like the rest.
EXTRA = (
    Language("ada", ".adb .ads .ada", "tree_sitter_ada"),
    Language("bicep", ".bicep", "tree_sitter_bicep"),
    Language("cuda", ".cu .cuh", "tree_sitter_cuda"),
    Language("dart", ".dart", "tree_sitter_dart"),
    Language("devicetree", ".dts .dtsi .dtso", "tree_sitter_devicetree"),
    Language("fortran", ".f90 .f95 .f03 .f08 .f .for", "tree_sitter_fortran"),
    Language("fsharp", ".fs .fsi .fsx", "tree_sitter_fsharp"),
    Language("gdscript", ".gd", "tree_sitter_gdscript"),
    Language("glsl", ".glsl .vert .frag .geom .comp .tesc .tese", "tree_sitter_glsl"),
    Language("hcl", ".hcl .tf", "tree_sitter_hcl"),
    Language("hlsl", ".hlsl .hlsli .fx", "tree_sitter_hlsl"),
    Language("julia", ".jl", "tree_sitter_julia"),
    Language("make", ".mk .mak Makefile makefile GNUmakefile Makefile.am Makefile.in", "tree_sitter_make"),
    Language("matlab", ".matlab", "tree_sitter_matlab"),
    Language("nix", ".nix", "tree_sitter_nix"),
    Language("objc", ".m .mm", "tree_sitter_objc"),
    Language("ocaml", ".ml .mli", "tree_sitter_ocaml:language_ocaml"),
    Language("perl", ".pl .pm .t .psgi", "tree_sitter_perl"),
    Language("powershell", ".ps1 .psm1", "tree_sitter_powershell"),
    Language("solidity", ".sol", "tree_sitter_solidity"),
    Language("starlark", ".bzl .bazel .star BUILD WORKSPACE BUCK Tiltfile", "tree_sitter_starlark"),
    Language("verilog", ".v .vh .sv .svh", "tree_sitter_systemverilog"),
    Language("vhdl", ".vhd .vhdl", "tree_sitter_vhdl"),
)
# A name and its files. "text" takes the extensions that Pygments would give to a rare language or to bulk data.
_WITHOUT_GRAMMAR = """
assembly .s .asm .nasm
astro .astro
awk .awk
beancount .beancount .bean
bibtex .bib
blade .blade.php
cairo .cairo
cfml .cfm .cfml
cfscript .cfc .cfs
clojure .clj .cljs .cljc .bb
cmake .cmake CMakeLists.txt
cobol .cob .cbl .cpy
crystal .cr
css .css
csv .csv .tsv
d .d .di
diff .diff .patch
dockerfile .dockerfile Dockerfile Containerfile
dotenv .env.example .env.sample .env.template .env.dist
elm .elm
erlang .erl .hrl .escript
fennel .fnl
fish .fish
gitattributes .gitattributes
gleam .gleam
gn .gn .gni
gotemplate .gotmpl .gohtml .tmpl .tpl
graphql .graphql .graphqls .gql
groovy .groovy .gvy .gradle Jenkinsfile
hare .ha
html .html .htm .xhtml
hyprlang hyprland.conf hyprlock.conf hypridle.conf hyprpaper.conf
ini .ini .cfg .editorconfig
janet .janet
jinja2 .j2 .jinja .jinja2
json .json .jsonc .jsonl .ipynb
json5 .json5
jsonnet .jsonnet .libsonnet
just .just justfile Justfile .justfile
kdl .kdl
linkerscript .ld .lds
liquid .liquid
llvm .ll
markdown .md .markdown .mdx
mermaid .mmd .mermaid
pascal .pas .dpr .lpr
po .po .pot
prisma .prisma
properties .properties
protobuf .proto
purescript .purs
r .r
racket .rkt
regex .regex
ron .ron
rst .rst
scheme .scm .ss .sld .sls
scss .scss
sql .sql
svelte .svelte
tcl .tcl .tk
text .txt .log .out .mod .mo .tt .spec .sig .ps .eps .gcode .usda .objdump
toml .toml
vue .vue
xml .xml .xsd .xsl .xslt .svg .plist
yaml .yaml .yml
"""
LANGUAGES = {language.name: language for language in (*CORE, *EXTRA)} | {
    name: Language(name, files) for name, _, files in (row.partition(" ") for row in _WITHOUT_GRAMMAR.split("\n")[1:-1])
}
_BY_FILE = {pattern: language.name for language in LANGUAGES.values() for pattern in language.files.split()}
# Pygments' modules for prose, data and templates, where lexing would cost much and find nothing.
_NOT_CODE = frozenset(
    "asc configs console css data diff email html jsx markup mime rdf special templates textfmts".split()
)
# A syntax tree can take over 2 KB for each of these. Only data has so many, even in megabytes of code.
_SIGNS, _MOST_SIGNS = b"()[]{}<>,;:.=+-*&|!?", 400_000


def language_of(path: str, extensions: dict[str, str] | None = None) -> str:
    """The language's name, or "text". A loop passes the user's `extensions` in, to read the setting once."""
    name = path.rpartition("/")[2]
    # The whole name, then ever shorter endings: a.blade.php, .blade.php, .php.
    endings, dot = [name], 0
    while (dot := name.find(".", dot + 1)) > 0:
        endings.append(name[dot:].lower())
    if chosen := EXTENSIONS.get(extensions):
        own = _checked(tuple(chosen.items()))
        if language := next(filter(None, map(own.get, endings)), None):
            return language
    if language := next(filter(None, map(_BY_FILE.get, endings)), None):
        return language
    if name.startswith(("Dockerfile.", "Containerfile.")):
        return "dockerfile"
    return lexer_extensions().get(endings[-1], TEXT) if len(endings) > 1 else TEXT


def is_language(name: str) -> bool:
    return name in LANGUAGES or name in lexer_extensions().values()


@cache
def _checked(extensions: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """The user's table by ending. A key such as `Snakefile` also stands for a whole name."""
    table = {}
    for key, given in extensions:
        if not is_language(language := given.lower()):
            from difflib import get_close_matches

            near = get_close_matches(language, [*LANGUAGES, *lexer_extensions().values()], 1)
            hint = f"did you mean {near[0]}?" if near else "docs/languages.md lists them"
            raise JevError(f"{EXTENSIONS.key}: there is no language {given} (for {key}); {hint}")
        table[key] = table["." + key.lstrip("*.").lower()] = language
    return table


@cache
def lexer_extensions() -> dict[str, str]:
    """The other extensions of code that just one of Pygments' lexers claims, each with that lexer's name."""
    # The public listing leaves out the module, and takes several times as long to import.
    from pygments.lexers._mapping import LEXERS

    claims: dict[str, set[str]] = {}
    for module, _, aliases, patterns, _ in LEXERS.values():
        is_code = aliases and module.rpartition(".")[2] not in _NOT_CODE
        for pattern in patterns:
            if pattern.startswith("*.") and pattern[2:].isalnum():
                claims.setdefault(pattern[1:].lower(), set()).add(aliases[0] if is_code else TEXT)
    return {ending: min(names) for ending, names in claims.items() if len(names) == 1 and ending not in _BY_FILE}


@cache
def has_grammar(language: str) -> bool:
    """Whether its wheel is installed, found without loading it."""
    from importlib.util import find_spec

    module = LANGUAGES[language].grammar.partition(":")[0] if language in LANGUAGES else ""
    return bool(module and find_spec(module))


@cache
def grammar(language: str) -> tree_sitter.Language | None:
    """The language's grammar, if it has one."""
    if not has_grammar(language):
        return None
    import tree_sitter

    module, _, function = LANGUAGES[language].grammar.partition(":")
    return tree_sitter.Language(getattr(import_module(module), function or "language")())


def is_too_dense(source: bytes) -> bool:
    return len(source) > _MOST_SIGNS and len(source) - len(source.translate(None, _SIGNS)) > _MOST_SIGNS


def parse(source: bytes, language: str) -> tree_sitter.Tree | None:
    """The syntax tree of UTF-8 source, if the language has a grammar and the tree would fit in memory."""
    if is_too_dense(source) or (rules := grammar(language)) is None:
        return None
    import tree_sitter

    return tree_sitter.Parser(rules).parse(source)
