"""How a setting gets its value: a flag, else the environment, else the user's settings file, else its default."""

import os
from collections.abc import Callable
from contextvars import ContextVar, Token
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, cast

from jevkit.config.folders import config_folder
from jevkit.errors import JevError

type _Reader = Callable[[], dict[str, Any]]

FORMAT = 1
_reader: ContextVar[_Reader] = ContextVar("settings")
_KNOWN: dict[str, Setting[Any]] = {}

_TRUTH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}
_EXPECTED = {
    bool: "true or false",
    int: "a whole number, 0 or more",
    float: "a number, 0 or more",
    str: "text",
    dict: "a table of texts",
}


class Setting[T: (bool, int, float, str, dict[str, str])]:
    """`section.name` in the settings file is `JEVKIT_SECTION_NAME` in the environment."""

    def __init__(self, key: str, default: T, meaning: str) -> None:
        self.key = key
        self.default: T = default
        self.meaning = meaning
        self.variable = "JEVKIT_" + key.upper().replace(".", "_")
        _KNOWN[key] = self

    def get(self, flag: T | None = None) -> T:
        if flag is not None:
            return flag
        if text := os.environ.get(self.variable, "").strip():
            return self.parse(text, self.variable)
        return cast("T", stored_settings().get(self.key, self.default))

    def parse(self, text: str, where: str) -> T:
        kind = type(self.default)
        value: object
        try:
            if kind is bool:
                value = _TRUTH[text.lower()]
            elif kind is dict:
                value = dict(pair.strip().split("=", 1) for pair in text.split(","))
            else:
                value = cast("Any", kind)(text)
        except KeyError, ValueError:
            value = None
        return self.checked(value, where)

    def checked(self, value: object, where: str) -> T:
        kind = type(self.default)
        if kind is float and type(value) is int:
            value = float(value)
        if (
            type(value) is not kind
            or (isinstance(value, int | float) and not 0 <= value < float("inf"))
            or (isinstance(value, dict) and not all(isinstance(item, str) for item in value.values()))
        ):
            raise JevError(f"{where} must be {_EXPECTED[kind]}")
        return value

    def exceeded(self, flag: T | None = None) -> str:
        """The end of a message that refuses input over this limit."""
        return f"over the limit {self.key} = {self.get(flag)} (raise it in the settings, or with {self.variable})"


def all_settings() -> dict[str, Setting[Any]]:
    package = import_module("jevkit.config.settings")
    for name in os.listdir(package.__path__[0]):
        if not name.startswith("_"):
            import_module(f"{package.__name__}.{name.removesuffix('.py')}")
    return _KNOWN


def settings_path() -> str:
    return os.environ.get("JEVKIT_CONFIG") or os.path.join(config_folder(), "settings.toml")


def stored_settings() -> dict[str, Any]:
    """The settings file by key. It is read again when it changes, so a server needs no restart."""
    return _reader.get(_read_settings)()


def steady_settings() -> Token[_Reader]:
    """Within this context, a task looks at the file once, and so never sees half of a change."""
    return _reader.set(cache(_read_settings))


def _read_settings() -> dict[str, Any]:
    path = settings_path()
    try:
        status = os.stat(path)
    except FileNotFoundError, NotADirectoryError:
        if os.environ.get("JEVKIT_CONFIG"):
            raise JevError(f"{path}: no such settings file") from None
        return {}
    return _load(path, (status.st_mtime_ns, status.st_ino, status.st_size))


def read_toml(path: str) -> dict[str, Any]:
    import tomllib

    import webencodings

    with open(path, "rb") as file:
        try:
            return tomllib.loads(webencodings.decode(file.read(), "utf-8")[0])
        except tomllib.TOMLDecodeError as error:
            raise JevError(f"{path}: not valid TOML: {error}") from None


@lru_cache(maxsize=1)
def _load(path: str, _version: object) -> dict[str, Any]:
    document = read_toml(path)
    if document.pop("format", FORMAT) != FORMAT:
        raise JevError(f"{path}: written by a newer jevkit; upgrade to read it")
    known, values = all_settings(), {}
    for section, table in document.items():
        entries = {f"{section}.{name}": value for name, value in table.items()} if isinstance(table, dict) else None
        for key, value in ({section: table} if entries is None else entries).items():
            if key not in known:
                from difflib import get_close_matches

                hint = "".join(f"; did you mean {near}?" for near in get_close_matches(key, known, 1))
                raise JevError(f"{path}: there is no setting {key}{hint}")
            values[key] = known[key].checked(value, f"{path}: {key}")
    return values
