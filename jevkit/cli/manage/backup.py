"""jev backup and jev restore"""

from pathlib import Path

import click

from jevkit.cli.runner import Console, command
from jevkit.server import database


@command("backup", examples=[("Copy the log, even while the server runs", "jev backup ~/backups")])
@click.argument("folder", default="backups", type=click.Path(file_okay=False, path_type=Path))
def backup(console: Console, folder: Path) -> None:
    """Back up the decision log.

    Writes a checked copy into FOLDER (by default ./backups) and prints its path. The server may be running.
    """
    console.write(f"{database.back_up(database.log_path(), folder)}\n")


@command("restore", examples=[("Go back to a backup", "jev restore backups/decisions-20270105T101010Z.db")])
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(console: Console, file: Path) -> None:
    """Restore the decision log from a backup.

    Checks the integrity of FILE first, and keeps the old log beside the new one. The server must be stopped.
    """
    path = database.log_path()
    kept = database.restore(file, path)
    console.write(f"Restored {path}\n" + (f"The old log is kept as {kept}\n" if kept else ""))
