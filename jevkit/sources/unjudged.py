"""Which changed files a gate may pass over, and how the others that cannot be judged are made to fail it."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from jevkit.records import Summary
from jevkit.syntax.languages import TEXT, language_of
from jevkit.tree.exclusions import HEAD_BYTES, check_content, is_credential_file
from jevkit.tree.text import Skipped, decode

# Past this many files of one reason, the summary's count speaks for the rest.
_NAMED = 100
_NOT_TEXT = re.compile(r"[\x01-\x08\x0e-\x1a\ufffd]")


def check_secret(path: str, data: bytes) -> None:
    """Raise `Skipped` for a file that is never read out. Being generated or minified excuses no change."""
    if is_credential_file(path):
        raise Skipped("secret", "a credential file")
    check_content(path, data, wanted=True)


def has_nul(data: bytes) -> bool:
    return "\0" in decode(data[:HEAD_BYTES])


def passes_for_text(path: str, data: bytes) -> bool:
    """Whether a file may be source, whatever NUL bytes it holds: one in a comment costs a program nothing."""
    if language_of(path) != TEXT or data.startswith(b"#!"):
        return True
    head = decode(data[:HEAD_BYTES]).replace("\0", "")
    return bool(head) and len(_NOT_TEXT.findall(head)) <= len(head) // 100


def poses_as_utf16(data: bytes) -> bool:
    """Whether a byte-order mark turns plain code into gibberish for us, while a shell would still run it."""
    return data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and bool(re.search(rb"[a-z (){};|$/._-]{10}", data))


def note_unjudged(summary: Summary, path: str, skipped: Skipped) -> None:
    """Only a rule from before the change, or a truly binary file, leaves the result complete."""
    summary.excluded[skipped.reason] += 1
    if skipped.reason == "ignored":
        return
    if skipped.reason != "binary":
        summary.stop("unjudged")
    if summary.excluded[skipped.reason] <= _NAMED:
        summary.notice(f"{path}: changed but not judged, {skipped.detail}")
    else:
        summary.notice(f"more changed files are not judged ({skipped.reason}); the summary counts them")
