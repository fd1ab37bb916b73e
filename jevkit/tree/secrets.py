"""Hide secret-like strings in text that leaves the machine. Line breaks stay, so line numbers still hold."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from jevkit.records import Record
from jevkit.tree.secret_patterns import Span, find_secrets
from jevkit.tree.text import Skipped, read_text

HIDDEN = "[secret]"

_CONFIG_ENDINGS = (".yml", ".yaml", ".ini", ".cfg", ".conf", ".cnf", ".properties")
_WORD = r"[^\s\"'`,;:=@(){}<>\[\]\\]{8,}"
_FEW = 16
# The lines that may lie between a name and its value.
_MARGIN = 3


def mask(text: str) -> str:
    return _hide(text, _merged(find_secrets(text)))


def mask_json(value: Any) -> Any:
    """A JSON value with every string in it masked. Keys stay, since they name questions and options."""
    if isinstance(value, dict):
        return {key: mask_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mask_json(item) for item in value]
    return mask(value) if isinstance(value, str) else value


def mask_fragments(fragments: Iterable[Record], base: str = ".") -> list[Record]:
    """The fragments in the same order; one whose text or patch held a secret is a copy that says `masked`.

    Secrets are looked for in the whole file, since a fragment may hold only the middle of one. Text that is not in a
    file where it says (raw text, a deleted file) is searched together with the other fragments of its path.
    """
    result = list(fragments)
    by_path: dict[str, list[int]] = {}
    for index, fragment in enumerate(result):
        by_path.setdefault(fragment["path"], []).append(index)
    for path, indexes in by_path.items():
        indexes.sort(key=lambda index: (result[index]["start"], result[index].get("offset", 0)))
        masked = _mask_in_file([result[index] for index in indexes], _read(path, base), path.endswith(_CONFIG_ENDINGS))
        for index, fragment in zip(indexes, masked, strict=True):
            result[index] = fragment
    return result


def _read(path: str, base: str) -> str:
    try:
        return read_text(os.path.realpath(os.path.join(base, path)))
    except Skipped, ValueError:
        return ""


def _mask_in_file(fragments: Sequence[Record], file: str, is_config: bool) -> Iterable[Record]:
    """Search the file, the text that is not in it and the patches as one text, then hand each part its own spans."""
    line_starts = [0, *accumulate(len(line) + 1 for line in file.split("\n"))]
    parts, size = [file], len(file)

    def append(text: str, separator: str = "\n") -> int:
        nonlocal size
        parts.extend((separator, text))
        size += len(separator) + len(text)
        return size - len(text)

    places: list[dict[str, int]] = []
    for fragment in fragments:
        text, offset = fragment["text"], fragment.get("offset", 0)
        position = line_starts[min(max(fragment["start"], 1), len(line_starts)) - 1] + max(offset, 0)
        places.append({"text": position if file.startswith(text, position) else append(text, "" if offset else "\n")})
    for fragment, place in zip(fragments, places, strict=True):
        if isinstance(fragment.get("patch"), str):
            place["patch"] = append(fragment["patch"])
    whole = "".join(parts)
    if len(parts) == 1 and _stand_alone(fragments, file):
        spans = _merged(_near(fragments, file, line_starts, is_config))
    else:
        spans = _with_repeats(whole, _merged(find_secrets(whole, is_config)))
    ends = [end for _, end in spans]
    for fragment, place in zip(fragments, places, strict=True):
        hidden = {}
        for field, start in place.items() if spans else ():
            end = start + len(fragment[field])
            inside = spans[bisect_right(ends, start) : bisect_right(ends, end) + 1]
            if own := [(max(first - start, 0), last - start) for first, last in inside if first < end]:
                hidden[field] = _hide(fragment[field], own)
        # A heading is the symbol of every fragment below it.
        if (symbol := mask(fragment.get("symbol", ""))) != fragment.get("symbol", ""):
            hidden["symbol"] = symbol
        yield fragment | hidden | {"masked": True} if hidden else fragment


def _stand_alone(fragments: Sequence[Record], file: str) -> bool:
    """Whether nothing far from a few fragments can make a secret of their text, so that a search may skip the rest."""
    if len(fragments) > _FEW or "PRIVATE KEY" in file or any("offset" in fragment for fragment in fragments):
        return False
    words = [word for fragment in fragments for word in re.findall(_WORD, fragment["text"]) if _is_telling(word)]
    return len(words) <= _FEW and all(file.count(word) == 1 for word in words)


def _near(fragments: Sequence[Record], file: str, line_starts: Sequence[int], is_config: bool) -> Iterator[Span]:
    for fragment in fragments:
        first = fragment["start"] - 1
        lines = (first - _MARGIN, first + fragment["text"].count("\n") + 1 + _MARGIN)
        start, end = (line_starts[min(max(line, 0), len(line_starts) - 1)] for line in lines)
        yield from ((start + first, start + last) for first, last in find_secrets(file[start:end], is_config))


def _is_telling(word: str) -> bool:
    """Whether it is unlikely to be an ordinary word too."""
    return bool(re.search(r"\d", word))


def _with_repeats(text: str, spans: list[Span]) -> list[Span]:
    """A value that is a secret in one place is one wherever it appears."""
    values = {text[start:end] for start, end in spans if _is_telling(text[start:end])}
    if not values:
        return spans
    return _merged([*spans, *(word.span() for word in re.finditer(_WORD, text) if word[0] in values)])


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _hide(text: str, spans: Sequence[Span]) -> str:
    parts, position = [], 0
    for start, end in spans:
        parts += [text[position:start], HIDDEN]
        position = end
    return "".join(parts) + text[position:]
