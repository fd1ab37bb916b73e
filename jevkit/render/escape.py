"""Keep other people's text from acting on a terminal or in Markdown."""

import re

# C0 and C1 controls but tab and line feed, line separators, and the overrides that reorder text.
_UNSAFE = (
    *range(0x09),
    *range(0x0B, 0x20),
    *range(0x7F, 0xA0),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
)
_ESCAPES = {code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" for code in _UNSAFE}
_SINGLE_LINE_ESCAPES = _ESCAPES | {ord("\n"): "\\n"}


def visible(text: str, *, single_line: bool = False) -> str:
    """`text` with its control characters written as escapes."""
    if text.isprintable():
        return text
    escaped = text.translate(_SINGLE_LINE_ESCAPES if single_line else _ESCAPES)
    return escaped.encode(errors="backslashreplace").decode()


def markdown_text(text: str) -> str:
    """One line that Markdown shows as it is."""
    # Also a leading number, which would start a list, and the signs that make links and mentions.
    specials = r"[\\`*_\[\]<>&|~$#@!]|(?<=www)\.|:(?=//)|^[-+=]"
    escaped = re.sub(specials, r"\\\g<0>", visible(text, single_line=True).lstrip())
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


def fenced(text: str, language: str = "") -> str:
    """A Markdown code block that nothing in `text` can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{visible(text)}\n{fence}"
