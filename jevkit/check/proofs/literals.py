"""Whether two pieces of source text are the same value."""

import math
import re

type Literal = tuple[str, object]

_NUMBER = r"(?:0[xX][\da-fA-F_]+|0[bB][01_]+|0o[0-7_]+|(?:0|[1-9][\d_]*)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?)"
_SUFFIX = r"(?:_?[iuf](?:8|16|32|64|128|size)|[uU]?[lL]{1,2}|[uUfF])?"
_WORDS: dict[str, Literal] = {
    "true": ("boolean", True),
    "false": ("boolean", False),
    **dict.fromkeys(("none", "null", "nil", "nullptr"), ("null", None)),
}
_DURATIONS = (
    r"(?P<amount>\d+)(?: | ?\* ?time\.)(?P<unit>[A-Za-z]+)",
    r"(?:Duration(?:::from_|\.of)|TimeSpan\.From)(?P<unit>[A-Za-z]+)\((?P<amount>\d+)\)",
    r"(?:datetime\.)?timedelta\((?P<unit>[a-z]+)=(?P<amount>\d+)\)",
)
_MILLISECONDS = {"milli": 1, "sec": 1000, "min": 60_000, "hour": 3_600_000}
_LONGEST_NUMBER = 100


def literal(source: str) -> Literal | None:
    """The kind and value of a literal, or of arithmetic that every language does alike. 010 is neither 8 nor 10."""
    source = source.strip().removesuffix(".freeze").removesuffix(" as const")
    if source.lower() in _WORDS:
        return _WORDS[source.lower()]
    # Escapes and interpolation differ between languages.
    if (text := re.fullmatch(r"""(["'`])((?:(?!\1)[^\\$])*)\1""", source)) and "#{" not in source:
        return "string", text[2]
    if len(source) > _LONGEST_NUMBER:
        return None
    for pattern in _DURATIONS:
        if span := re.fullmatch(pattern, source):
            unit = next((size for start, size in _MILLISECONDS.items() if span["unit"].lower().startswith(start)), None)
            return ("duration", int(span["amount"]) * unit) if unit else None
    source = source[1:-1] if re.fullmatch(r"\([^()]*\)", source) else source
    factors = [_number(part) for part in re.split(r"\*|<<", source)]
    numbers = [factor for factor in factors if factor is not None]
    if len(numbers) < len(factors):
        return None
    if "<<" not in source:
        return "number", math.prod(numbers)
    is_small_shift = len(numbers) == 2 and all(isinstance(each, int) for each in numbers) and 0 <= numbers[1] < 31
    return ("number", numbers[0] * 2 ** numbers[1]) if is_small_shift else None


def _number(source: str) -> float | None:
    if not (found := re.fullmatch(f"(-?{_NUMBER}){_SUFFIX}", source.strip())):
        return None
    digits = found[1].replace("_", "")
    try:
        return int(digits, 0) if "x" in digits.lower() or not re.search("[.eE]", digits) else float(digits)
    except ValueError:
        return None


def same_value(claimed: str, actual: str) -> bool | None:
    """None when they are spelled differently and may yet be equal."""
    said, found = literal(claimed), literal(actual)
    if said and found:
        # "30" may be 30 in a writer's quotation marks, 0 may be false, and 644 may mean 0o644.
        if said[0] != found[0] or (said != found and actual[2:] == claimed and actual[:2] in ("0o", "0x", "0b")):
            return None
        if isinstance(found[1], float) and said[1] != found[1]:
            return None if round(found[1], len(claimed.partition(".")[2])) == said[1] else False
        return said[1] == found[1]
    tokens, actual_tokens = _tokens(claimed), _tokens(actual)
    if tokens == actual_tokens or found == ("string", claimed):
        return True
    # One expression with another number in it, as in `MAX >> 2` and `MAX >> 3`.
    changed = [pair for pair in zip(tokens, actual_tokens, strict=False) if pair[0] != pair[1]]
    if len(tokens) == len(actual_tokens) and len(changed) == 1:
        numbers = [_number(token) for token in changed[0]]
        if None not in numbers and numbers[0] != numbers[1] and not {"min", "max", "%", "&", "|", "/"} & set(tokens):
            return False
    return None


def _tokens(source: str) -> list[str]:
    return re.findall(r"""\"[^"]*"|'[^']*'|\w+|\S""", source)
