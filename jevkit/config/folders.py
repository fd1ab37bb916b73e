"""Where jevkit keeps things: the XDG folders on every system, as git does, and private to the user."""

import os


def _folder(variable: str, default: str) -> str:
    base = os.environ.get(variable, "")
    # XDG says to ignore a relative path, which would also point into the tree being searched.
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser(default), "jevkit")


def config_folder() -> str:
    """Settings, credentials and consent."""
    return _folder("XDG_CONFIG_HOME", "~/.config")


def data_folder() -> str:
    """The decision log and the embedding model."""
    return _folder("XDG_DATA_HOME", "~/.local/share")


def cache_folder() -> str:
    """What is safe to delete: indexes, scores, vectors and evidence packs."""
    return _folder("XDG_CACHE_HOME", "~/.cache")


def private_folder(base: str, *names: str) -> str:
    """Create one of the folders above, and `names` below it, for this user alone."""
    os.makedirs(base, 0o700, exist_ok=True)
    path = os.path.join(base, *names)
    os.makedirs(path, 0o700, exist_ok=True)
    return path


def replace_file(path: str, data: bytes, mode: int = 0o600) -> None:
    """Write a file so that readers, and a crash, see either all of the old content or all of the new."""
    import tempfile

    path = os.path.realpath(path)
    with tempfile.NamedTemporaryFile(dir=os.path.dirname(path), prefix=".jevkit-", delete_on_close=False) as draft:
        draft.write(data)
        draft.flush()
        os.fsync(draft.fileno())
        os.chmod(draft.name, mode)
        os.replace(draft.name, path)
