"""The part of a root that a search covers, and its indexed chunks as fragments."""

from collections.abc import Callable, Sequence

from jevkit.config.settings import EXTENSIONS
from jevkit.index.documents import ChunkEntry
from jevkit.index.store import Index
from jevkit.records import NOTHING_FOUND, Record, Summary
from jevkit.sources.files import chunk_fragment, language_named
from jevkit.syntax.chunks import Chunk, chunk_text
from jevkit.syntax.languages import language_of
from jevkit.tree.exclusions import check_content, parse_ignore_rules
from jevkit.tree.text import Skipped, content_hash, decode, read_bytes, split_lines
from jevkit.tree.walk import Scope, note_flaws, note_skip, note_unlisted

type PathFilter = Callable[[str], bool]


def path_filter(languages: Sequence[str], globs: Sequence[str]) -> PathFilter | None:
    """A test of paths from the working directory. Globs are as in .gitignore, and `!` turns one into an exclusion."""
    if not languages and not globs:
        return None
    extensions = EXTENSIONS.get()
    wanted = {language_named(name) for names in languages for name in names.split(",")}
    if "typescript" in wanted:
        wanted.add("tsx")
    if "c" in wanted:
        extensions = {"h": "c"} | extensions
    include = [glob.removeprefix("./") for glob in globs if not glob.startswith("!")]
    exclude = [glob[1:].removeprefix("./") for glob in globs if glob.startswith("!")]
    included, excluded = (parse_ignore_rules("\n".join(group)) if group else None for group in (include, exclude))
    return lambda path: (
        (not wanted or language_of(path, extensions) in wanted)
        and (included is None or included.match_file(path))
        and not (excluded and excluded.match_file(path))
    )


class Area:
    def __init__(self, scope: Scope, index: Index, keep: PathFilter | None) -> None:
        self.scope = scope
        self.index = index
        self._keep = keep
        # None for the whole root, which needs no list.
        self.paths = None if scope.is_whole and not keep else list(filter(self.covers, index.files))
        self._sources: dict[str, tuple[list[str], list[Chunk] | None]] = {}

    def covers(self, path: str) -> bool:
        return self.scope.holds(path) and (not self._keep or self._keep(self.scope.paths.shown(path)))

    def note_coverage(self, summary: Summary) -> None:
        manifest, shown, whole = self.index.manifest, self.scope.paths.shown, self.paths is None
        summary.count("files", len(manifest.paths) - len(manifest.skips) if self.paths is None else len(self.paths))
        for folder in filter(self.scope.holds, self.index.unreadable_folders):
            note_skip(summary, shown(folder), Skipped("unreadable", "the folder cannot be opened"))
        for path, (reason, detail) in manifest.skips.items():
            if reason != "missing" and (whole or self.covers(path)):
                if (named := path in self.scope.parts) or reason in ("unreadable", "special"):
                    note_skip(summary, shown(path), Skipped(reason, detail), named)
                else:
                    summary.excluded[reason] += 1
        # A flaw matters to this reader only in a file that is shown, or as the reason why a word was not found.
        is_poor = summary.status == NOTHING_FOUND or summary.details.get("match") == "weak"
        flawed = filter(self.covers if is_poor else self._sources.__contains__, sorted(manifest.flaws))
        note_flaws(summary, {shown(path): manifest.flaws[path] for path in flawed})
        note_unlisted(self.scope, manifest.paths, summary)

    def fragment(self, entry: ChunkEntry) -> Record | None:
        """The chunk with its text from the file; if that changed in the last moment, the chunk now nearest."""
        if entry.path not in self._sources:
            self._sources[entry.path] = self._read(entry.path)
        lines, new_chunks = self._sources[entry.path]
        if new_chunks is not None:
            chunk = min(
                new_chunks, key=lambda new: (new.symbol != entry.symbol, abs(new.start - entry.start)), default=None
            )
        else:
            text = "\n".join(lines[entry.start - 1 : entry.end])
            if entry.offset is not None:
                text = text[entry.offset : entry.offset + entry.size]
            chunk = Chunk(entry.start, entry.end, text, entry.symbol, entry.defines, entry.whole, entry.offset)
        return chunk_fragment(self.scope.paths.shown(entry.path), chunk) if chunk else None

    def _read(self, path: str) -> tuple[list[str], list[Chunk] | None]:
        try:
            data = read_bytes(self.scope.paths.absolute(path))
            if content_hash(data) == self.index.hash_of(path):
                return split_lines(decode(data)), None
            check_content(path, data)
        except Skipped:
            return [], []
        return [], chunk_text(decode(data), language_of(path))
