"""Stored keys. Each is kept with the URL that it was given for, so that it can go nowhere else."""

from jevkit.config.private import Entries, edit_entries, read_entries


def stored_credentials() -> Entries:
    """By provider: its "key" and, unless that is the provider's own, its "url"."""
    return read_entries("credentials")


def store_credential(provider: str, key: str, url: str = "") -> None:
    with edit_entries("credentials") as entries:
        entries[provider] = {"key": key, "url": url}


def forget_credential(provider: str) -> bool:
    with edit_entries("credentials") as entries:
        return entries.pop(provider, None) is not None
