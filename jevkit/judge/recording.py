"""--record and --replay: answers as JSON Lines, each under a hash of its question and its text."""

import os
from collections.abc import Mapping

from jevkit.errors import JevError
from jevkit.judge.wire import Answer, dig
from jevkit.records import dump, parse_json
from jevkit.tree.text import decode

FORMAT = 1


def read_recording(path: str) -> dict[bytes, Answer]:
    with open(path, "rb") as file:
        return _parse(decode(file.read()), path)


def _parse(text: str, path: str) -> dict[bytes, Answer]:
    answers = {}
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            entry = parse_json(line, where := f"{path}: line {number}")
            if dig(entry, "format") not in (FORMAT, None):
                raise JevError(f"{where}: written by a newer jevkit; upgrade to read it")
            try:
                answers[bytes.fromhex(entry["asked"])] = dict(entry["answer"])
            except LookupError, TypeError, ValueError:
                raise JevError(f"{where}: not a recording of jevkit's") from None
    return answers


class Recorder:
    """It only appends, a batch at a time, so several commands and workers can share a file. The latest line wins."""

    def __init__(self, path: str) -> None:
        self._path = path
        with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "r+b", buffering=0) as file:
            text = decode(file.read())
            self._known = _parse(text, path)
            if text and not text.endswith("\n"):
                file.write(b"\n")

    def add(self, answers: Mapping[bytes, Answer]) -> None:
        fresh = {key: answer for key, answer in answers.items() if self._known.get(key) != answer}
        self._known |= fresh
        lines = (dump({"format": FORMAT, "asked": key.hex(), "answer": answer}) for key, answer in fresh.items())
        with open(self._path, "ab") as file:
            file.write(b"".join(lines))
