"""Which roots may be sent to which recipient: a provider's name, or the URL of a server that the user chose."""

import time

from jevkit.config.private import edit_entries, read_entries


def consented_roots(recipient: str | None = None) -> frozenset[str]:
    """The real path of every root that has consent for this recipient, or for any."""
    return frozenset(root for root, given in read_entries("consent").items() if recipient is None or recipient in given)


def grant_consent(root: str, recipient: str) -> None:
    with edit_entries("consent") as entries:
        entries.setdefault(root, {})[recipient] = time.strftime("%Y-%m-%d")


def revoke_consent(root: str) -> list[str]:
    """Withdraw a root's consent, and name those who had it."""
    with edit_entries("consent") as entries:
        return list(entries.pop(root, ()))
