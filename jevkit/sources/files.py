"""Files as records and as fragments."""

from collections.abc import Iterator, Sequence

from jevkit.config.settings import EXTENSIONS
from jevkit.records import Record, Summary
from jevkit.syntax.languages import language_of
from jevkit.tree.text import Skipped
from jevkit.tree.walk import Scope, walk


def walk_records(scopes: Sequence[Scope], summary: Summary) -> Iterator[Record]:
    """A file record or a skip record for every file."""
    extensions = EXTENSIONS.get()
    summary.count("files", 0)
    for path, outcome in walk(scopes, summary):
        if isinstance(outcome, Skipped):
            yield {"kind": "skip", "path": path, "reason": outcome.reason, "detail": outcome.detail}
        else:
            yield {"kind": "file", "path": path, "size": outcome, "language": language_of(path, extensions)}
