"""Lines as the functions around them."""

from collections.abc import Iterable, Iterator

from jevkit.records import Record
from jevkit.sources.files import chunk_fragment
from jevkit.syntax.chunks import Chunk, Cutter
from jevkit.syntax.languages import language_of
from jevkit.syntax.outline import Definition, enclosing, outline
from jevkit.tree.text import split_lines

# A function up to this size is given whole; of a larger one, the chunk that holds the line.
WHOLE_FUNCTION_BYTES = 6000


def enclosing_fragments(path: str, text: str, lines: Iterable[int]) -> list[Record]:
    """One fragment for each place that holds some of `lines`, which it lists as `marks`, in order of first mention."""
    source = split_lines(text)
    definitions, cutter = outline(text, language_of(path)), Cutter(source)
    chunks_at: dict[int, list[Chunk]] = {}
    for chunk in _chunks_apart(cutter, definitions, len(source)):
        for line in range(chunk.start, chunk.end + 1):
            chunks_at.setdefault(line, []).append(chunk)

    def whole(definition: Definition | None) -> list[Chunk]:
        if not definition or cutter.size(definition.start, min(definition.end, len(source))) > WHOLE_FUNCTION_BYTES:
            return []
        start, end = definition.start, min(definition.end, len(source))
        return [Chunk(start, end, "\n".join(source[start - 1 : end]), definition.symbol, (definition.name,))]

    marks: dict[Chunk, set[int]] = {}
    for line in dict.fromkeys(lines):
        if 1 <= line <= len(source):
            around = enclosing(definitions, line)
            places = whole(around if around and around.is_scope else None) or chunks_at.get(line)
            for place in places or [Chunk(line, line, "")] * (not source[line - 1]):
                marks.setdefault(place, set()).add(line)

    def named(place: Chunk, marked: set[int]) -> Chunk:
        """A chunk of small neighbours bears the largest one's name, and the marks may lie in another."""
        around = [enclosing(definitions, line) for line in sorted(marked)]
        return place._replace(symbol=next((definition.symbol for definition in around if definition), ""))

    return [chunk_fragment(path, named(place, marked)) | {"marks": sorted(marked)} for place, marked in marks.items()]


def _chunks_apart(cutter: Cutter, definitions: list[Definition], last_line: int) -> Iterator[Chunk]:
    """The file's chunks, but with no function joined to the imports and constants beside it."""
    at, constants = 1, []
    for definition in definitions:
        if not definition.is_scope:
            constants.append(definition)
        elif (start := max(at, definition.start)) <= (end := min(definition.end, last_line)):
            yield from cutter.cut(at, start - 1, constants, None)
            yield from cutter.cut(start, end, [definition], None)
            at, constants = end + 1, []
    yield from cutter.cut(at, last_line, constants, None)
