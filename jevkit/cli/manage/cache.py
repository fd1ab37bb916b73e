"""jev cache"""

import os
import shutil
from contextlib import suppress

import click

from jevkit.cli.manage.table import Row, json_option, show, size
from jevkit.cli.runner import Console, command
from jevkit.config.folders import cache_folder
from jevkit.errors import JevError
from jevkit.judge.cache import FOLDER as SCORES
from jevkit.judge.cache import count_answers
from jevkit.records import Record
from jevkit.render.plural import counted

# By the folder that each has in the cache.
CACHES = {
    SCORES: "Jev's answers",
    "index": "search indexes",
    "packs": "evidence packs",
    "vectors": "embeddings",
}


@command(
    "cache",
    examples=[
        ("See what is kept", "jev cache"),
        ("Forget Jev's answers", "jev cache clear scores"),
        ("Clear everything", "jev cache clear"),
    ],
)
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@json_option
def cache(console: Console, action: str, names: tuple[str, ...], as_json: bool) -> None:
    """Show or clear the caches, for every repository.

    NAME is one of those shown, such as scores or index; the default is all of them. All are rebuilt when needed, but
    scores are paid for again.
    """
    known = describe_caches()
    if unknown := [name for name in names if name not in known]:
        raise JevError(f"there is no cache {unknown[0]}; there are {', '.join(known)}")
    chosen = {name: known[name] for name in names or known}
    if action == "clear":
        for name in chosen:
            _clear(name)
        left = describe_caches()
        freed = {name: chosen[name]["bytes"] - left.get(name, {"bytes": 0})["bytes"] for name in chosen}
        show(console, {"freed_bytes": freed}, [(name, f"cleared {size(freed[name])}") for name in freed], as_json)
    else:
        rows = [("folder", cache_folder()), *cache_rows(chosen)]
        show(console, {"folder": cache_folder(), "caches": chosen}, rows, as_json)


def describe_caches() -> dict[str, Record]:
    caches = {name: {"bytes": _bytes_under(os.path.join(cache_folder(), name))} for name in CACHES}
    caches[SCORES]["answers"] = count_answers()
    return caches


def cache_rows(caches: dict[str, Record]) -> list[Row]:
    return [
        (name, f"{size(facts['bytes'])}, {counted(facts['answers'], 'answer') if 'answers' in facts else CACHES[name]}")
        for name, facts in caches.items()
    ]


def _bytes_under(folder: str) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def _clear(name: str) -> None:
    if name == "index":
        from jevkit.index.folders import clear_indexes

        clear_indexes()
    else:
        with suppress(FileNotFoundError):
            shutil.rmtree(os.path.join(cache_folder(), name))
