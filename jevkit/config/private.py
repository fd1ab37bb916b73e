"""Small versioned documents that only their owner may read: the keys and the consent."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jevkit.config.folders import config_folder, private_folder, replace_file
from jevkit.errors import JevError

FORMAT = 1

type Entries = dict[str, dict[str, str]]


def path_of(name: str) -> str:
    return os.path.join(config_folder(), f"{name}.json")


def read_entries(name: str) -> Entries:
    path = path_of(name)
    try:
        with open(path, "rb") as file:
            document: Any = json.load(file)
        if document["format"] != FORMAT:
            raise JevError(f"{path}: written by a newer jevkit; upgrade to read it")
        return {key: {field: text.strip() for field, text in entry.items()} for key, entry in document[name].items()}
    except FileNotFoundError, NotADirectoryError:
        return {}
    except ValueError, LookupError, TypeError, AttributeError:
        raise JevError(f"{path}: damaged; remove it and run jev init again") from None


@contextmanager
def edit_entries(name: str) -> Iterator[Entries]:
    from filelock import FileLock

    with FileLock(os.path.join(private_folder(config_folder()), f".{name}.lock"), mode=0o600):
        yield (entries := read_entries(name))
        replace_file(path_of(name), json.dumps({"format": FORMAT, name: entries}, indent=2).encode() + b"\n")
