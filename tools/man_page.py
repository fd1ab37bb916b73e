"""A program's man page, from the click object that also gives its --help."""

import inspect
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from jevkit import __version__
from jevkit.cli.catalogue import subcommands

NOTES = tomllib.loads(Path(__file__).with_name("manual.toml").read_text())
# Left alone, groff may typeset these as dashes, curly quotes and accents, and a copied example would not run.
_GLYPHS = {"\\": r"\e", "-": r"\-", "'": r"\(aq", '"': r"\(dq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"}


def man_page(name: str, command: click.Command) -> str:
    return "\n".join(_lines(name, command)) + "\n"


def _lines(name: str, command: click.Command) -> Iterator[str]:
    notes = NOTES[name]
    children = {f"{name} {word}": child for word, child in subcommands(command)}
    summary, *description = _paragraphs(command)
    yield r".\" Written by `make docs` from the program's help and tools/manual.toml."
    yield f'.TH {name.upper()} 1 "" "jevkit {__version__}" "jevkit manual"'
    yield from (".nh", ".ad l")
    yield from (".SH NAME", rf"{name} \- {_text(summary[0].lower() + summary[1:].removesuffix('.'))}")
    yield from (".SH SYNOPSIS", _usage(name, command))
    yield ".SH DESCRIPTION"
    yield from _prose(description or [summary])

    own = _options(command)
    if own:
        yield ".SH OPTIONS"
        yield from _items(own)
    if children:
        lists = [_options(child) for child in children.values()]
        shared = [option for option in lists[0] if option not in own and all(option in other for other in lists)]
        if shared:
            yield from (".PP", "Every command also takes these, after its name:")
            yield from _items(shared)
        yield ".SH COMMANDS"
        for title, child in children.items():
            yield from (f".SS {_text(title)}", _usage(title, child), ".PP")
            yield from _prose(_paragraphs(child))
            yield from _items(option for option in _options(child) if option not in own + shared)
            yield ".PP"
            yield from _examples(child)

    yield from (".SH STREAMING", _text(notes["streams"]))
    yield '.SH "EXIT STATUS"'
    statuses = {"0": "Success.", "1": notes.get("exit_1"), "2": "An error, named on standard error."}
    yield from _items((status, meaning) for status, meaning in (statuses | {"130": "Interrupted."}).items() if meaning)
    yield ".SH EXAMPLES"
    yield from _examples(command)
    yield '.SH "SEE ALSO"'
    yield ", ".join(rf"\fB{_text(other)}\fR(1)" for other in NOTES if other != name)
    yield from (".PP", f"docs/{notes['guide']}.md and docs/settings.md in jevkit's source.")


def _text(text: str) -> str:
    escaped = "".join(_GLYPHS.get(letter, letter if letter.isascii() else rf"\[u{ord(letter):04X}]") for letter in text)
    return re.sub(r"^\.", r"\\&.", escaped, flags=re.MULTILINE)


def _context(command: click.Command) -> click.Context:
    return click.Context(command, **command.context_settings)


def _usage(title: str, command: click.Command) -> str:
    return rf"\fB{_text(title)}\fR {_text(' '.join(command.collect_usage_pieces(_context(command))))}"


def _paragraphs(command: click.Command) -> list[str]:
    return inspect.cleandoc(command.help).partition("\f")[0].split("\n\n")


def _prose(paragraphs: list[str]) -> Iterator[str]:
    for number, paragraph in enumerate(paragraphs):
        if number:
            yield ".PP"
        # click's mark for a paragraph that keeps its line breaks.
        if paragraph.startswith("\b\n"):
            yield from (".nf", _text(paragraph.removeprefix("\b\n")), ".fi")
        else:
            yield _text(" ".join(paragraph.split()))


def _options(command: click.Command) -> list[tuple[str, str]]:
    context = _context(command)
    records = (parameter.get_help_record(context) for parameter in command.get_params(context))
    return [record for record in records if record and record[1]]


def _items(items: Iterable[tuple[str, str]]) -> Iterator[str]:
    for term, meaning in items:
        # \: lets a long list of choices break.
        yield from (".TP", rf"\fB{_text(term).replace('|', r'|\:')}\fR", _text(" ".join(meaning.split())))


def _examples(command: click.Command) -> Iterator[str]:
    for number, (purpose, line) in enumerate(command.examples):
        if number:
            yield ".PP"
        yield from (".EX", _text(f"# {purpose}"), _text(line), ".EE")
