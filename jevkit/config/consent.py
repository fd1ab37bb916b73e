"""Which roots may be sent to which provider."""


def consented_roots() -> frozenset[str]:
    """The real path of every root that has consent for some provider."""
    return frozenset()
