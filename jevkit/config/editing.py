"""Change the user's settings file, keeping their comments and layout."""

import os
from collections.abc import Mapping

import tomlkit
import webencodings
from filelock import FileLock

from jevkit.config.folders import config_folder, private_folder, replace_file
from jevkit.config.store import FORMAT, settings_path, stored_settings


def save_settings(changes: Mapping[str, object]) -> None:
    """Set each `section.name`, or remove it when its value is None."""
    path = settings_path()
    with FileLock(os.path.join(private_folder(config_folder()), ".settings.lock"), mode=0o600):
        # A file that is not valid is reported, and left as it is.
        stored_settings()
        try:
            with open(path, "rb") as file:
                document = tomlkit.parse(webencodings.decode(file.read(), "utf-8")[0])
        except FileNotFoundError:
            document = tomlkit.parse(f"format = {FORMAT}\n")
        for key, value in changes.items():
            section, _, name = key.partition(".")
            if value is None:
                document.get(section, {}).pop(name, None)
            else:
                document.setdefault(section, tomlkit.table())[name] = value
        replace_file(path, tomlkit.dumps(document).encode())
