"""The code in a file whose name does not tell all: script blocks, a shebang, an extension that languages share."""

import re

from jevkit.syntax.languages import TEXT

# Their script blocks are read as TypeScript, which nearly all JavaScript also is.
SCRIPT_HOSTS = ("vue", "svelte", "astro")

_INTERPRETERS = {
    interpreter: language
    for language, interpreters in {
        "bash": "sh bash dash ash ksh zsh bats",
        "python": "python pypy uv",
        "javascript": "node nodejs",
        "typescript": "deno bun tsx",
        "awk": "awk gawk",
        "erlang": "escript",
        "powershell": "pwsh",
        "r": "Rscript",
        "tcl": "tclsh wish",
        **{name: name for name in "elixir fish groovy julia lua make perl php racket ruby".split()},
    }.items()
    for interpreter in interpreters.split()
}
_SHEBANG = r"#! *(?:\S*/env +(?:-\S+ +|\w+=\S* +)*)?(?:\S*/)?([A-Za-z]+)"
# A tag or a comment that is never closed runs to the end, as in a browser, which also keeps the scan linear.
_SCRIPT = (
    r"""(?si)<!--.*?(?:-->|\Z)|<script(?=[\s>])(?P<attributes>(?:[^>"']|"[^"]*+"?|'[^']*+'?)*+)>?"""
    r"(?:(?<=/>)|(?P<code>.*?)(?:</script\s*>|\Z))"
)
_NOT_SCRIPT = r"""(?i)\btype=["']?[\w/+-]*(?:json|template|html|importmap)|\blang=["']?coffee"""
_FRONT_MATTER = r"(?s)\s*---[ \t]*\n(.*?\n)---"


def code_of(text: str, language: str) -> tuple[str, str]:
    """The text to read, with every line and byte of its code where it was, and the language to read it as."""
    if language in SCRIPT_HOSTS:
        return _scripts(text, language)
    if language == TEXT and (shebang := re.match(_SHEBANG, text[:200])):
        return text, _INTERPRETERS.get(shebang[1], TEXT)
    if language == "objc" and not re.search(
        r"(?m)^(?:#[ \t]*(?:import|include|define)\b|@[a-z]+|[-+] ?\(|/[/*])", text
    ):
        return text, "matlab"
    if language == "cfscript" and text.lstrip().startswith("<"):
        return text, "cfml"
    return text, language


def blank(text: str) -> str:
    """Spaces in place of each byte, with the line breaks kept."""
    return "\n".join(" " * len(line) for line in text.encode(errors="replace").split(b"\n"))


def _scripts(text: str, host: str) -> tuple[str, str]:
    parts, at, language = [], 0, "typescript"
    if host == "astro" and (front := re.match(_FRONT_MATTER, text)):
        parts, at = [blank(text[: front.start(1)]), front[1]], front.end(1)
    for script in re.compile(_SCRIPT).finditer(text, at):
        if script["code"] is None or re.search(_NOT_SCRIPT, attributes := script["attributes"]):
            continue
        if re.search(r"""\blang=["']?[jt]sx""", attributes):
            language = "tsx"
        parts += [blank(text[at : script.start("code")]), script["code"]]
        at = script.end("code")
    return "".join(parts), language
