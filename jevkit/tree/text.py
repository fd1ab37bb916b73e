"""Files as text."""

import os
import stat

import webencodings
import xxhash

from jevkit.config.settings import FILE_BYTES


class Skipped(Exception):
    """A file that is not searched. `reason` is the word in its skip record."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


def decode(data: bytes) -> str:
    """A byte-order mark decides the encoding, else it is UTF-8. CRLF becomes LF, and only LF ends a line."""
    text: str = webencodings.decode(data, "utf-8")[0]
    return text.replace("\r\n", "\n")


def split_lines(text: str) -> list[str]:
    """The lines that `grep -n` would number."""
    return text.removesuffix("\n").split("\n") if text else []


def is_damaged(data: bytes, text: str) -> bool:
    """Whether decoding had to replace bytes, as opposed to the file spelling out U+FFFD."""
    return "\ufffd" in text and text.count("\ufffd") > data.count("\ufffd".encode())


def flaw_in(data: bytes, text: str) -> str:
    """Why a file may not be read as its author meant, or ""."""
    if is_damaged(data, text):
        return "not valid UTF-8; searched with the bad bytes replaced"
    if "\r" in text and text.count("\r") > text.count("\n"):
        return "its lines end with CR alone, so they are read as one; save it with LF or CRLF"
    return ""


def content_hash(data: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(data)


def read_bytes(path: str, limit: int | None = None, most: int = -1) -> bytes:
    """Up to `most` bytes of a regular file within the size limit. Links are not followed and pipes do not block."""
    try:
        with open(path, "rb", buffering=0, opener=_open_without_waiting) as file:
            check_status(os.fstat(file.fileno()), limit)
            return file.read(most)
    except FileNotFoundError, NotADirectoryError:
        raise Skipped("missing", "no such file") from None
    except IsADirectoryError:
        raise Skipped("special", "not a regular file") from None
    except OSError as error:
        if os.path.islink(path):
            raise Skipped("link", "links are not followed") from None
        raise Skipped("unreadable", error.strerror or "") from None


def _open_without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK | os.O_NOFOLLOW)


def check_status(status: os.stat_result, limit: int | None = None) -> None:
    if stat.S_ISLNK(status.st_mode):
        raise Skipped("link", "links are not followed")
    if not stat.S_ISREG(status.st_mode):
        raise Skipped("special", "not a regular file")
    if status.st_size > FILE_BYTES.get(limit):
        raise Skipped("too_large", FILE_BYTES.exceeded(limit))


def read_text(path: str, limit: int | None = None) -> str:
    return decode(read_bytes(path, limit))
