"""Run git so that nothing in the repository can run a program."""

import subprocess
from collections.abc import Sequence

from jevkit.errors import JevError

_SAFE_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit", "--no-optional-locks")


def start_git(folder: str, *arguments: str, config: Sequence[str] = ()) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [*_SAFE_GIT, *(word for item in config for word in ("-c", item)), "-C", folder, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except FileNotFoundError:
        raise JevError("git is not installed") from None


def git(folder: str, *arguments: str, stdin: bytes = b"", config: Sequence[str] = ()) -> bytes:
    """git's output. A failure is an error that gives git's first line."""
    process = start_git(folder, *arguments, config=config)
    output, errors = process.communicate(stdin)
    if process.returncode:
        cause = errors.decode(errors="replace").strip().partition("\n")[0]
        raise JevError(f"git {arguments[0]} failed: {cause or f'exit {process.returncode}'}")
    return output
