"""Keep other people's text from acting on a terminal."""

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
