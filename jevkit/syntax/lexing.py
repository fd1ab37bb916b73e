"""Pygments, within limits: its lexers are slow, and odd input can keep one of their patterns busy for ever."""

import marshal
import signal
import sys
import threading
from typing import NamedTuple

MOST_CHARS = 400_000
# Of processor time. Ordinary code of the largest size takes a fraction of it.
MOST_SECONDS = 4.0
_STATEMENT_WORDS = frozenset("return if then else elif while until in not and or new call do yield await".split())


class Lexed(NamedTuple):
    # The text with its comments and strings turned into spaces.
    code: str
    # Where each name is that the lexer marks as being defined.
    defined: list[tuple[int, int]]


def lex(text: str, lexer: str) -> Lexed:
    """Past the limits, all the text counts as code and nothing as defined."""
    if not lexer or len(text) > MOST_CHARS:
        return Lexed(text, [])
    if threading.current_thread() is not threading.main_thread():
        import subprocess

        # Only a signal stops a pattern, and only a main thread gets signals.
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, input=marshal.dumps((text, lexer)), capture_output=True, check=True)
        return Lexed(*marshal.loads(done.stdout))
    previous = signal.signal(signal.SIGVTALRM, _give_up)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
            return _lex(text, lexer)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TimeoutError, RecursionError:
        return Lexed(text, [])
    finally:
        signal.signal(signal.SIGVTALRM, previous)


def _give_up(*_: object) -> None:
    raise TimeoutError


def _lex(text: str, lexer: str) -> Lexed:
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Keyword, Name, String

    code, defined, at, may_define = list(text), [], 0, True
    # The positions that lexers report are not all right, but their tokens add up to the text.
    for _, kind, value in get_lexer_by_name(lexer).get_tokens_unprocessed(text + "\n"):
        start, at = at, min(at + len(value), len(text))
        if (kind in Comment or kind in String) and kind not in (Comment.Preproc, String.Interpol, String.Symbol):
            code[start:at] = (char if char == "\n" else " " for char in text[start:at])
        # Many lexers mark a call as they mark a definition, which follows a keyword or starts a line.
        elif (kind in Name.Function or kind in Name.Class) and (may_define or text[start - 1] == "\n"):
            defined.append((start + len(value) - len(value.lstrip()), start + len(value.rstrip())))
        if word := value.strip():
            may_define = kind in Keyword and word.lower() not in _STATEMENT_WORDS
    return Lexed("".join(code), defined)


if __name__ == "__main__":
    sys.stdout.buffer.write(marshal.dumps(tuple(lex(*marshal.loads(sys.stdin.buffer.read())))))
