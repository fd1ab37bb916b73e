"""Edit a user's text file and save it as it was saved: encoding, byte-order mark, line ends and permissions."""

import codecs
import os
import stat

from jevkit.config.folders import replace_file
from jevkit.config.settings import LINE_BYTES
from jevkit.errors import JevError

_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class UserFile:
    """`text` is the draft, and `original` what is on disk; None is no file. `path` is a real path."""

    def __init__(self, path: str, is_private: bool) -> None:
        self.path = path
        self._mode = 0o600 if is_private else 0o644
        data = self._read()
        self._codec = _UTF16.get((data or b"")[:2], "utf-8")
        try:
            # Bytes that are not UTF-8 pass through untouched.
            text = (data or b"").decode(self._codec, "surrogateescape" if self._codec == "utf-8" else "strict")
        except UnicodeDecodeError:
            raise JevError("it starts as UTF-16 but is not") from None
        if "\0" in text:
            raise JevError("it holds NUL bytes; save it as UTF-8")
        self._mark = "\ufeff" * text.startswith("\ufeff")
        self._line_end = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        self.original = None if data is None else text.removeprefix(self._mark).replace(self._line_end, "\n")
        self.text = self.original

    def _read(self) -> bytes | None:
        try:
            status = os.stat(self.path)
        except FileNotFoundError:
            return None
        if not stat.S_ISREG(status.st_mode):
            raise JevError("it is not a regular file")
        if status.st_size > LINE_BYTES.get():
            raise JevError(f"it is {LINE_BYTES.exceeded()}")
        self._mode = stat.S_IMODE(status.st_mode)
        with open(self.path, "rb") as file:
            return file.read()

    def revise(self, text: str | None) -> None:
        # Saving replaces the file, which its folder would allow.
        if text != self.original and not self._mode & stat.S_IWUSR:
            raise JevError("it is read-only")
        self.text = text

    def save(self) -> None:
        if self.text is None:
            os.unlink(self.path)
        else:
            text = self._mark + self.text.replace("\n", self._line_end)
            replace_file(self.path, text.encode(self._codec, "surrogateescape"), self._mode)
