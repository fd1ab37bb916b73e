"""The entry points of the commands that run in loops: through the resident process if there is one, else directly."""

import os
import sys

from jevkit.cli.resident.client import address, hand_over, start_up_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

COMMANDS = ("check", "chunk", "graph", "pack", "rank", "render", "score", "search", "walk")


def __getattr__(command: str) -> Callable[[], NoReturn]:
    if command not in COMMANDS:
        raise AttributeError(command)
    return lambda: _start(command)


def _start(command: str) -> NoReturn:
    if name := address():
        hand_over(name, command)
        from jevkit.cli.runner import exit_hooks

        # Afterwards, so that it does not compete with this command for a core.
        exit_hooks.append(lambda _: _launch_resident(name))
    run_here(command)


def run_here(command: str) -> NoReturn:
    from importlib import import_module

    sys.exit(import_module(f"jevkit.cli.{command}").main())


def orders() -> list[str]:
    """The arguments that a resident process should have now; none if there should be no such process."""
    from jevkit.config.settings import RESIDENT_SECONDS
    from jevkit.errors import JevError
    from jevkit.rank.semantic.model import installed_model

    try:
        seconds, uses_model = RESIDENT_SECONDS.get(), installed_model()
    except JevError, OSError:
        return []
    return [str(seconds), *(["jevkit.rank.semantic.mix"] if uses_model else [])] if seconds else []


def _launch_resident(name: str) -> None:
    if arguments := orders():
        import subprocess

        subprocess.Popen(
            [sys.executable, "-P", "-m", "jevkit.cli.resident.server", name, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=os.sep,
            # numpy would start its threads on import, and a fork has none of them.
            env=start_up_variables() | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
