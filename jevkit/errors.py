"""The error that users see."""


class JevError(Exception):
    """A failure whose message is one line that names the cause and, where there is one, the fix."""
