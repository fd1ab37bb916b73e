"""How definitions and calls are written in the languages that may have no grammar.

Pygments knows where their comments and strings are, but few of its lexers mark a definition, and none its end.
"""

from typing import NamedTuple

from jevkit.syntax.languages import LANGUAGES, is_language

_WORD = r"[^\W\d]\w*+"
# Bounded, since a search starts again after each dash or dot.
_DASHED = r"[^\W\d][\w-]{0,99}+"
_DOTTED = r"[^\W\d][\w.]{0,99}+"
_DOTTED_DASHED = r"[^\W\d][\w.-]{0,99}+"
_LISP_WORD = r"[^\W\d][\w!?*<>=+-]{0,99}+"

_AT_MARGIN = r"(?<![ \t])"
_PARENTHESES = r"NAME[ \t]?\("
_LISP_CALL = r"\((?:[\w.-]++/)?NAME"
_COMMAND = r"(?:^|[;|&({\[=]|\b(?:and|or|not|if|while|return)\b)[ \t]*+(?:\w*+::)*+NAME"
# Where a call needs no brackets, any mention may be one.
_MENTION = "NAME"
# A language that has definitions and mentions of them, but no calls.
NO_CALLS = "(?!)"


class Notation(NamedTuple):
    """In the patterns NAME stands for `word`, and the last group that matches is the name."""

    # Matches from a line's indentation on.
    defines: str
    # Empty when the definitions are only sections of a document or of data, which the graph leaves out.
    calls: str = ""
    # The lexer for its comments and strings: its own, or that of a language that writes them alike.
    lexer: str = ""
    word: str = _WORD
    # A definition lasts until the next one, whatever the indentation.
    is_flat: bool = False


def _after(keywords: str, modifiers: str = "") -> str:
    """A name after one of the keywords, and any of the modifiers before that."""
    leading = rf"(?:(?:{modifiers.replace(' ', '|')})[ \t]++){{0,5}}" if modifiers else ""
    return rf"{leading}(?:{keywords.replace(' ', '|')})[ \t]++(?:\w*+(?:\.|::)){{0,8}}NAME"


def _typed(keywords: str) -> str:
    """In the manner of C: a type, a name, parameters and a body, or else a keyword and a name."""
    statement = r"(?!(?:return|else|new|await|throw|case|yield|assert|if|for|foreach|while|switch|catch|import)\b)"
    types = rf"(?:{statement}[\w@][\w<>\[\].,?!*&]*+[ \t*&]++){{1,6}}"
    body = r"(?=\((?:[^;()]|\([^;()]{0,200}+\)){0,600}+\)[^;{}=\n]{0,120}+\s*+(?:\{|=>))"
    return rf"{_after(keywords, r'[a-z]++')}|{types}{statement}NAME(?:<[\w, ]*+>)?{body}"


_LISP = r"\((?:def[\w*/-]*+|fn|lambda|macro|struct)[ \t]++(?:\^\S++[ \t]++)*+\(*+(?:\w++\.)?NAME"
_EQUATION = (
    r"(?<![ \t])(?:(?:type alias|type|data|newtype|class) NAME"
    r"|(?!(?:module|import|port|instance|derive|foreign|infix[lr]?)\b)(?=[a-z_])NAME)"
)
_ML = r"(?:let|and|type|module|exception|member|val)(?: (?:rec|inline|private|internal|type))*+ (?:\w++\.)?NAME"
_SECTION = r"(?<![ \t])\[\[?([^\[\]\n]{1,120})\]\]?[ \t]*+(?:[#;].*+)?$"
_BLOCK = r"(?<![ \t])NAME[^{\n]*+\{[ \t]*+$"
_KEY = r"(?<![ \t])(?:export )?([\w.-]++)[ \t]*+[=:]"
_COLD_FUSION = r"""(?i:<cffunction\b[^>\n]{0,200}?\bname=["']NAME|(?:[\w.]++[ \t]++){0,4}function[ \t]++NAME)"""
_SHADER = Notation(_typed("struct cbuffer"), _PARENTHESES, "c")

NOTATIONS = {
    "ada": Notation(
        f"(?i:{_after(r'function procedure package\sbody package (?:sub)?type', 'overriding')})",
        r"NAME[ \t]*+\(|^[ \t]*+(?:\w++\.)*+NAME;",
        "ada",
    ),
    "assembly": Notation(
        r"(?<![ \t])NAME(?::|[ \t]++(?i:proc)\b)|[.%]macro[ \t]++NAME",
        r"(?i:\b(?:call[lq]?|bl|jal|jsr|jmp))[ \t]++NAME",
        "gas",
        is_flat=True,
    ),
    "awk": Notation(_after("function"), _PARENTHESES, "awk"),
    "beancount": Notation(r"[\d-]{10} open ([\w:-]++)"),
    "bibtex": Notation(r"@\w++\{([^,\s]++),"),
    "bicep": Notation(_AT_MARGIN + _after("func resource module param var output type"), _PARENTHESES, "c"),
    "blade": Notation(r"""@(?:section|push|component|slot)\(['"]([\w.-]++)"""),
    "cairo": Notation(_after("fn func struct enum trait impl mod", "pub"), _PARENTHESES, "rust"),
    "cfml": Notation(_COLD_FUSION, _PARENTHESES, "cfm"),
    "cfscript": Notation(_COLD_FUSION, _PARENTHESES, "cfs"),
    "clojure": Notation(r"(?!\(fn )" + _LISP, _LISP_CALL, "clojure", _LISP_WORD),
    "cmake": Notation(r"(?i:function|macro)[ \t]*+\([ \t]*+NAME", _PARENTHESES, "cmake"),
    "cobol": Notation(
        r"(?:\d{6} )?(?<![ \t]{11})(?i:(?!END-|EXIT\.|GOBACK)NAME(?: SECTION)?\.)[ \t]*+$",
        r"(?i:PERFORM|GO TO|THRU)[ \t]++NAME",
        "cobol",
        r"\w[\w-]*+",
        is_flat=True,
    ),
    "crystal": Notation(
        _after("def macro class struct module enum lib", "private protected abstract"),
        _MENTION,
        "crystal",
        _WORD + "[?!]?",
    ),
    "css": Notation(r"(?<![ \t])([^\s{}/][^{}\n]{0,119})(?<! ) ?\{[ \t]*+$"),
    "cuda": Notation(_typed("struct class enum namespace"), r"NAME ?(?:\(|<<<)", "cuda"),
    "d": Notation(_typed("class struct interface enum union template"), r"NAME(?:!\w*+)?\(", "d"),
    "dart": Notation(_typed("class mixin enum extension typedef"), _PARENTHESES, "dart"),
    "devicetree": Notation(r"NAME:[^{;\n]*+\{", NO_CALLS, "devicetree"),
    "diff": Notation(r"(?<![ \t])diff .{0,300} b/(.++)", is_flat=True),
    "dockerfile": Notation(r"(?i:FROM .{1,300} AS) ([\w.-]++)", is_flat=True),
    "dotenv": Notation(_KEY),
    "elm": Notation(_EQUATION, _MENTION, "elm"),
    "erlang": Notation(r"(?<![ \t])(?:-(?:record|define)\(NAME|(?=[a-z])NAME\()", r"(?<!-spec )NAME\(", "erlang"),
    "fennel": Notation(_LISP, _LISP_CALL, "fennel", _LISP_WORD),
    "fish": Notation(_after("function"), _COMMAND, "fish", _DASHED),
    "fortran": Notation(
        rf"(?i:(?!end|module procedure){_after('function subroutine module program', r'[\w()=*]++')})",
        rf"(?i:call)[ \t]++NAME|{_PARENTHESES}",
        "fortran",
    ),
    "fsharp": Notation(r"(?<![ \t]{5})" + _ML, _MENTION, "fsharp"),
    "gdscript": Notation(_after("func class signal enum", "static"), _PARENTHESES, "gdscript"),
    "gleam": Notation(_after("fn type", "pub opaque"), _PARENTHESES, "rust"),
    "glsl": _SHADER,
    "gn": Notation(r'\w++\("NAME"\) \{', _PARENTHESES, "python"),
    "gotemplate": Notation(
        r'\{\{-? *+(?:define|block) "NAME', r'\b(?:template|include) "NAME', word=_DOTTED_DASHED, is_flat=True
    ),
    "graphql": Notation(
        _AT_MARGIN + _after("type input interface enum union scalar query mutation subscription fragment", "extend"),
        NO_CALLS,
        "graphql",
    ),
    "groovy": Notation(_typed("class interface enum trait task"), _PARENTHESES, "groovy"),
    "hare": Notation(_after("fn type", r"export @\w++"), _PARENTHESES, "hare"),
    "hcl": Notation(r'(?<![ \t])\w++ (?:"[^"\n]*+" )?"NAME" \{', _PARENTHESES, "terraform", _DASHED),
    "hlsl": _SHADER,
    "hyprlang": Notation(_BLOCK),
    "ini": Notation(_SECTION, is_flat=True),
    "janet": Notation(_LISP, _LISP_CALL, "janet", _LISP_WORD),
    "jinja2": Notation(r"\{%-? *+(?:macro|block) NAME", _PARENTHESES, "jinja"),
    "jsonnet": Notation(r"(?:local )?NAME(?:\([^()\n]*+\) ?(?::|=(?!=))| = function\b)", _PARENTHESES, "jsonnet"),
    "julia": Notation(
        _after("function macro struct module type", r"mutable abstract primitive @\w++") + r"|NAME\([^()\n]*+\) = ",
        r"NAME\.?\(|@NAME",
        "julia",
        _WORD + "!?",
    ),
    "just": Notation(r"(?<![ \t])@?NAME[^:\n]*+:(?!=)", NO_CALLS, "make", _DASHED),
    "kdl": Notation(_BLOCK, word=_DASHED),
    "linkerscript": Notation(r"(\.[\w.]++)[^:;=\n]*+:"),
    "liquid": Notation(r"\{%-? *+(?:capture|block) NAME"),
    "llvm": Notation(r"define [^@\n]*+@NAME", r"@NAME\(", "llvm", _DOTTED, is_flat=True),
    "make": Notation(
        r"(?<![ \t])(?:define NAME|NAME[ \t]*+::?+(?!=))",
        r"\$\(call NAME|^[\w.-]++:[ \t]*+NAME",
        "make",
        _DOTTED_DASHED,
    ),
    "matlab": Notation(
        r"function\b(?:[^=\n(]*+=)?[ \t]*+(?:[gs]et\.)?NAME|classdef (?:\([^)\n]*+\) )?NAME", _PARENTHESES, "matlab"
    ),
    "mermaid": Notation(_after("subgraph class state")),
    "nix": Notation(r"NAME = (?:\w++|\{[^{}\n]*+\}):(?!\S)", _MENTION, "nix", _DASHED),
    "objc": Notation(
        rf"[-+] ?\([^()\n]*+\) ?NAME|@(?:interface|implementation|protocol) NAME|(?<![ \t])(?:{_typed('struct')})",
        rf"(?<=[\w\])] )NAME[:\]]|{_PARENTHESES}",
        "objective-c",
    ),
    "ocaml": Notation(_AT_MARGIN + _ML, _MENTION, "ocaml"),
    "pascal": Notation(
        f"(?i:{_after('function procedure constructor destructor', 'class')})",
        r"NAME[ \t]*+\(|^[ \t]*+(?:\w++\.)*+NAME;",
        "delphi",
    ),
    "perl": Notation(_after("sub method", "my our async"), rf"(?:->|&)NAME|{_PARENTHESES}", "perl"),
    "powershell": Notation(
        r"(?i:function|filter|class|enum)[ \t]++(?:\w++:)?NAME", rf"{_COMMAND}|NAME\(", "powershell", _DASHED
    ),
    "prisma": Notation(_AT_MARGIN + _after("model enum type view datasource generator"), NO_CALLS, "c"),
    "properties": Notation(_KEY),
    "protobuf": Notation(_after("message enum service rpc"), NO_CALLS, "protobuf"),
    "purescript": Notation(_EQUATION, _MENTION, "haskell"),
    "r": Notation(r"NAME[ \t]*+(?:<<?-|=)[ \t]*+(?:function ?|\\)\(", _PARENTHESES, "r", _DOTTED),
    "racket": Notation(r"(?!\(lambda )" + _LISP, _LISP_CALL, "racket", _LISP_WORD),
    "rst": Notation(r"""(?<![ \t])(?:[-=~^"#*+]{3,}+\n ?)?([\w`:].{0,119})\n[-=~^"#*+]{3,}+$""", is_flat=True),
    "scheme": Notation(r"(?!\(lambda )" + _LISP, _LISP_CALL, "scheme", _LISP_WORD),
    "scss": Notation(_after("@mixin @function"), rf"@include (?:[\w-]++\.)?NAME|{_PARENTHESES}", "c", _DASHED),
    "solidity": Notation(
        _after("function modifier contract library interface struct enum event error", "abstract"),
        _PARENTHESES,
        "solidity",
    ),
    "sql": Notation(
        r"(?i:create (?:\w++ ){0,4}?(?:table|view|function|proc(?:edure)?|trigger|type|index) (?:if not exists )?)"
        r"""(?:[\[`"]?\w++[\]`"]?\.)*+[\[`"]?NAME""",
        _PARENTHESES,
        "sql",
        is_flat=True,
    ),
    "starlark": Notation(_after("def"), _PARENTHESES, "python"),
    "tcl": Notation(_after("proc method"), _COMMAND, "tcl"),
    "toml": Notation(_SECTION, is_flat=True),
    "verilog": Notation(
        _after("module interface package class", "virtual")
        + r"|(?:\w++ ){0,2}(?:function|task) (?:[\w\[\]:-]++ ){0,4}NAME ?[(;]",
        _PARENTHESES,
        "systemverilog",
    ),
    "vhdl": Notation(
        f"(?i:{_after(r'function procedure entity architecture package\sbody package', 'pure impure')})",
        _PARENTHESES,
        "vhdl",
    ),
    "yaml": Notation(r"(?<![ \t])NAME:", word=_DOTTED_DASHED, is_flat=True),
}


def notation_of(language: str) -> Notation:
    """For a language outside our table, Pygments' lexer of that name marks the definitions."""
    if language not in LANGUAGES and is_language(language):
        return Notation("", _PARENTHESES, language)
    return NOTATIONS.get(language, Notation(""))
