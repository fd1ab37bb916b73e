"""jev-grep. Most runs only start grep, so this imports nothing that Python has not loaded already."""

# `signal` would bring in enum, which costs more than all the rest.
import _signal  # type: ignore[import-not-found]
import os
import sys

# Words that people also search for. They are commands only before something that can be a symbol or a pack's id.
_EVERYDAY_WORDS = ("brief", "impact", "path", "expand", "overrides")
_COMMANDS = (*_EVERYDAY_WORDS, "who-calls", "callees", "find-usages", "search-symbols", "semantic-search")
# grep has none of these, whole or abbreviated.
_OWN_OPTIONS = """--code --all --json --root --kind --direction --depth --from --to --format --budget-bytes
    --top --mode --terms --explain --allow-remote --config""".split()


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--jev-help"] or is_command(arguments):
        from jevkit.cli.grep_commands import run_command

        run_command(arguments)
    _become_grep(arguments)


def is_command(arguments: list[str]) -> bool:
    """Whether these arguments are for us. Whatever could be a working grep is grep."""
    if not arguments or arguments[0] not in _COMMANDS:
        return False
    command, *rest = arguments
    is_everyday = command in _EVERYDAY_WORDS
    if option := next((word for word in rest if word.startswith("-")), None):
        return option.partition("=")[0] in _OWN_OPTIONS or (option == "--help" and not is_everyday)
    if not is_everyday:
        # Without -r grep can only refuse a folder, and folders are often named after a function.
        return bool(rest) and not any(os.path.lexists(word) and not os.path.isdir(word) for word in rest)
    most = {"path": 0, "expand": 2}.get(command, 1)
    return 0 < len(rest) <= most and not any(map(_names_a_file, rest))


def _names_a_file(word: str) -> bool:
    is_place = word.rpartition(":")[2].isdecimal()
    return os.path.lexists(word) or (not is_place and any(mark in word for mark in "/*"))


def _become_grep(arguments: list[str]) -> None:
    # Python ignores these at start-up, and exec would hand that on: `grep … | head` would report a write error.
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(number, _signal.SIG_DFL)
    environment = _callers_environment()
    for folder in f"{os.environ.get('PATH', '')}:{os.defpath}".split(":"):
        # A relative folder would let the tree being searched supply the program.
        if os.path.isabs(folder) and not _is_ours(program := os.path.join(folder, "grep")):
            try:
                os.execve(program, ["grep", *arguments], environment)
            except OSError:
                continue
    sys.stderr.write("jev-grep: there is no other grep on PATH\n")
    sys.exit(2)


def _is_ours(program: str) -> bool:
    """A link to this command or its launcher, a copy, or a wrapper: to run any of them would loop."""
    try:
        with open(program, "rb") as file:
            head = file.read(4096)
    except OSError:
        return False
    return head.startswith(b"#!") and (b"jevkit" in head or b"jev-grep" in head)


def _callers_environment() -> dict[bytes, bytes]:
    """In the C locale Python sets LC_CTYPE to UTF-8, which changes what grep matches. Linux keeps the original."""
    try:
        with open("/proc/self/environ", "rb") as file:
            entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    except OSError:
        return dict(os.environb)
    return {name: value for name, _, value in entries if name}
