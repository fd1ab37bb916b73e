"""What a search of a tree would cover, send and cost, worked out offline by the code that would send it."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from jevkit.judge.caps import Caps
from jevkit.judge.options import RemoteOptions
from jevkit.judge.packing import pack
from jevkit.judge.questions import Wording, search_state
from jevkit.judge.wire import estimate_tokens
from jevkit.records import Record, Summary
from jevkit.sources.files import chunk_files, walk_records
from jevkit.tree.secrets import mask_fragments
from jevkit.tree.walk import Scope


def survey(scopes: Sequence[Scope], query: str, shortlist: int, remote: RemoteOptions, summary: Summary) -> Record:
    """The estimates count no cache hits, and the shortlist's is for fragments of average size."""
    base = scopes[0].paths.base
    listed = list(walk_records(scopes, summary))
    files = [record for record in listed if record["kind"] == "file"]
    wording = Wording([scope.paths.root for scope in scopes], base)
    sizes: list[int] = []
    with_secrets = []
    for path, group in groupby(chunk_files(files, summary, base), itemgetter("path")):
        fragments = mask_fragments(group, base)
        sizes += (estimate_tokens(wording.question(fragment)) for fragment in fragments)
        with_secrets += [path] if any("masked" in fragment for fragment in fragments) else []
    provider = remote.endpoint().provider

    def estimate(questions: Sequence[int]) -> Record:
        requests = [parcel.tokens for parcel in pack(enumerate(questions), search_state(query), provider)]
        excess = Caps(remote, provider).excess(requests)
        return {
            "fragments": len(questions),
            "requests": len(requests),
            "tokens": sum(requests),
            "cost": round(provider.cost(sum(requests)), 9),
            "over_cap": excess and excess.message,
        }

    return {
        "roots": [scope.paths.root for scope in scopes],
        "files": len(files),
        "bytes": sum(file["size"] for file in files),
        "masked": with_secrets,
        "excluded": [
            {name: record[name] for name in ("path", "reason", "detail")}
            for record in listed
            if record["kind"] == "skip"
        ],
        "provider": provider.name,
        "search": estimate([sum(sizes) // len(sizes)] * min(shortlist, len(sizes)) if sizes else []),
        "full_scan": estimate(sizes),
    }
