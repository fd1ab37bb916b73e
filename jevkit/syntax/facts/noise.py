"""Blanks the text that a grammar trips over. Every other byte stays where it is."""

import re
from collections.abc import Iterable, Iterator

# The text to parse, and the byte ranges that were taken out of it but hold code.
type Cleaned = tuple[bytes, list[tuple[int, int]]]

# Macros that stand for attributes or for nothing. With no preprocessor, one derails a whole declaration.
# Runs of them are bounded, or a table of thousands would take quadratic time.
_MACRO = rb"(?:_*[A-Z][A-Z0-9_]{2,}\b)"
_ARGUMENTS = rb"(?:[ ]?\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\))"
_TYPE_AND_NAME = rb"""\s+(?:(?:const|volatile)\s+)?(?!(?:const|else|return|case|new|goto)\b)
    [A-Za-z_][\w:]*+(?:<[^;(){}]*>)?[\s*&]+[A-Za-z_~]"""
# A comment ends the grammar's idea of a macro's body.
_COMMENT_IN_MACRO = rb"/\*(?:(?!\*/)[^\n])*+(?:(?<=\\)\n(?:(?!\*/)[^\n])*+)*+\*/(?=[^\n]*\\\r?\n)"
_ATTRIBUTES = rb"""(?mx)
      (?P<directive>^[ \t]*\#(?:\\\r?\n|[^\n])*)
    | (?P<statement>^[A-Z]+_[A-Z0-9_]+%(arguments)b(?=[ \t\r]*$)(?!\s*(?:[{;:,.)]|\w+\()))
    | ^[A-Z]+_[A-Z0-9_]+[ \t\r]*(?=$|//)(?!\s*\w+\()
    | ^[ \t]*[A-Z]+_(?:PRIVATE|PUBLIC|PROTECTED)[A-Z_]*:(?!:)
    | ^extern[ ]template\b[^;{]*;
    | ,\s*%(macro)b%(arguments)b(?=\s*>\s*\n)
    | \b(?:[A-Z0-9]+_)+(?:CONSTEXPR|CONSTEVAL|INLINE|NODISCARD|NORETURN|EXPLICIT)[A-Z0-9_]*(?=\s+[A-Za-z_~(])
    | (?<=\]\][ ])[A-Z0-9]+_(?:API|EXPORT)\b
    | (?:^[ \t]*|(?<=\binline[ ])|(?<=\bstatic[ ])|(?<=\bconstexpr[ ])|(?<=\bextern[ ]))
      (?:%(macro)b%(arguments)b?\s+){0,4}%(macro)b%(arguments)b?(?=%(type_and_name)b|\s+template\b)
    | (?:(?<=\bclass[ ])|(?<=\bstruct[ ]))(?:%(macro)b%(arguments)b?\s+)+(?=(?!final\b)\w+\s*(?:final\s*)?[:{])
    | (?<=[a-z_\]])\s+(?:[A-Z0-9]+_)*(?:ATTRIBUTE|GUARDED_BY|UNUSED|ACQUIRED_|ALIGNED|PACKED)\w*
      %(arguments)b?(?=\s*[;=,)])
    | (?<=[\w*>][ ])(?:[a-z]+_(?:nonnull|nullable|nullability_unknown)|_Nonnull|_Nullable)\b(?![(.])
    | (?<=[a-z*][ ])[A-Z_]*(?:API|CALL|EXPORT|CALLBACK|INTERNAL|INLINE)(?=[ ]\w+\()
""" % {b"macro": _MACRO, b"arguments": _ARGUMENTS, b"type_and_name": _TYPE_AND_NAME}
_AFTER_PARAMETERS = rb"""(?x)\)(?:\s*(?:const|noexcept|override|final|&+))*((?:\s+%b%b?){1,4})
    (?=\s*(?:[;{=:]|->|override|const))""" % (_MACRO, _ARGUMENTS)
# A macro around a whole prototype: `EXPORT(int size(List *list)) {`.
_WRAPPED = rb"(?m)^(%b\()(?:\w++[ *]++)+\w++%b(\))(?=\s*[;{])" % (_MACRO, _ARGUMENTS)
_GENERIC_SIGNATURE = rb"""(?x)\n(?:(?<=[\w\]>})]\n)(?<!=>\n)|(?<=[\w\]>})]\r\n)(?<!=>\r\n))
    (?:\s*+(?://[^\n]*+|/\*(?:[^*]|\*(?!/)){0,4000}+\*/)){0,20}+
    \s*?([ \t])<(?:\r?\n|(?:const[ ])?[A-Z]\w*(?:[ ]extends|[ ]=|,|>\())"""
_NOT_FUNCTIONS = (b"if", b"while", b"for", b"switch", b"return", b"else", b"sizeof", b"case", b"defined")
_LONGEST_PARAMETERS = 2000
_CONDITION = rb"(?m)^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|elifdef|elifndef|else|endif)\b((?:[^\n/]|/(?!\*)|(?<=\\)\n)*)"
_NOT_CODE = rb"""(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_SPACES = bytes(byte if byte in b"\n\\" else 32 for byte in range(256))


def untouched(source: bytes) -> Cleaned:
    return source, []


def clean_typescript(source: bytes) -> Cleaned:
    """The grammar lacks variance annotations, and needs a semicolon before a generic call signature."""
    variance = rb"(?m)(?:(?<=[<,])|^)[ \t]*(?:in |out )+(?=[A-Z]\w*(?: extends| =|[,>]))"
    text = bytearray(_blanked(source, _spans(variance, source)) if b"out " in source or b"<in " in source else source)
    for signature in re.finditer(_GENERIC_SIGNATURE, source):
        text[signature.start(1)] = ord(";")
    return bytes(text), []


def clean_csharp(source: bytes) -> Cleaned:
    return _unconditional(
        _blanked(source, _spans(rb"(?m)^[ \t]*#[ \t]*(?:pragma|region|endregion|nullable)\b.*", source))
    )


def clean_c(source: bytes) -> Cleaned:
    source, aside = _unconditional(source)
    source = _blanked(source, (found.span(end) for found in re.finditer(_WRAPPED, source) for end in (1, 2)))
    source = _blanked(source, _spans(_COMMENT_IN_MACRO, source))
    macros = [found for found in re.finditer(_ATTRIBUTES, source) if found.lastgroup != "directive"]
    aside += [found.span() for found in macros if found.lastgroup == "statement"]
    source = _blanked(source, (found.span() for found in macros))
    trailing = (found.span(1) for found in re.finditer(_AFTER_PARAMETERS, source) if _declares(source, found.start()))
    return _blanked(source, trailing), aside


def _spans(pattern: bytes, source: bytes) -> Iterator[tuple[int, int]]:
    return (found.span() for found in re.finditer(pattern, source))


def _blanked(source: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    text = bytearray(source)
    for start, end in spans:
        text[start:end] = source[start:end].translate(_SPACES)
    return bytes(text)


def _declares(source: bytes, closing: int) -> bool:
    """Whether the parenthesis there ends a function's parameters, and not a condition, a cast or a macro's."""
    depth = 0
    for at in range(closing, max(closing - _LONGEST_PARAMETERS, 0), -1):
        depth += (source[at] == ord(")")) - (source[at] == ord("("))
        if depth == 0:
            line = source[max(at - 200, 0) : at].rpartition(b"\n")[2]
            name = re.search(rb"(?:\b\w+|operator\W+)(?=\s*$)", line)
            return name is not None and name[0] not in _NOT_FUNCTIONS and not line.lstrip().startswith(b"#")
    return False


def _unconditional(source: bytes) -> Cleaned:
    """Without `#if`, which may cut through any construct, so that all branches are read one after the other.

    Where each branch opens a bracket that they close together, only the first can stay.
    """
    spans: list[tuple[int, int]] = []
    aside: list[tuple[int, int]] = []
    # For each open condition: where its present branch starts, and whether that is the first or is disabled.
    branches: list[tuple[int, bool, bool]] = []
    for line in re.finditer(_CONDITION, source):
        spans.append(line.span())
        if line[1].startswith(b"if"):
            branches.append((line.end(), True, line[2].strip() == b"0"))
        elif branches:
            start, is_first, is_disabled = branches.pop()
            if is_disabled or not (is_first or _is_balanced(source[start : line.start()])):
                spans.append((start, line.start()))
                aside += [] if is_disabled else [(start, line.start())]
            branches += [] if line[1] == b"endif" else [(line.end(), is_disabled, False)]
    return _blanked(source, spans), aside


def _is_balanced(text: bytes) -> bool:
    code = re.sub(_NOT_CODE, b"", text)
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
