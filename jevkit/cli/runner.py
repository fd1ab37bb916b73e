"""What every command shares: common options, one-line errors, the closing summary and the exit code."""

import gc
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, BinaryIO, Literal, NoReturn

import click

from jevkit import __version__, progress
from jevkit.cli.progress_bar import ProgressBar
from jevkit.errors import JevError
from jevkit.records import FAILED, Record, Summary, dump, read_records
from jevkit.render.escape import visible

INTERRUPTED = 130

# What the example does, and a command line that runs as it stands.
type Example = tuple[str, str]

# Each is given the exit code, once the output is complete.
exit_hooks: list[Callable[[int], None]] = []


class Console:
    """A command's streams and its summary. The exit code is the summary's status."""

    def __init__(self, name: str, writes_records: bool) -> None:
        self.name = name
        # When true the runner ends the output with the summary, also after an error.
        self.writes_records = writes_records
        self.summary = Summary(self.tell)
        self.bar = ProgressBar()

    def tell(self, message: str) -> None:
        self.bar.clear()
        with suppress(OSError):
            sys.stderr.write(f"{self.name}: {visible(message, single_line=True)}\n")

    def stdin(self, expects: str) -> BinaryIO:
        if sys.stdin is None or sys.stdin.isatty():
            raise JevError(f"expects {expects} on standard input; see {self.name} --help")
        return sys.stdin.buffer

    def read(self, expects: str) -> Iterator[Record]:
        return read_records(self.stdin(expects), self.summary)

    def emit(self, records: Iterable[Record]) -> None:
        write = sys.stdout.buffer.write
        for record in records:
            write(dump(record))

    def write(self, text: str) -> None:
        self.bar.clear()
        sys.stdout.buffer.write(text.encode(errors="surrogateescape"))

    @property
    def colour(self) -> bool:
        return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class Command(click.Command):
    """A command with examples, which --help and the man page both show."""

    def __init__(self, *args: Any, examples: Sequence[Example] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings["help_option_names"] = ["-h", "--help"]
        self.examples = examples
        self.params.append(
            click.Option(
                ["--config"],
                metavar="FILE",
                expose_value=False,
                is_eager=True,
                callback=_use_settings_file,
                help="Read settings from FILE instead of the user's settings file.",
            )
        )
        click.version_option(__version__, prog_name="jevkit", message="%(prog)s %(version)s")(self)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            formatter.write("\nExamples:\n")
            formatter.write("\n".join(f"  # {purpose}\n  {line}\n" for purpose, line in self.examples))


class Group(Command, click.Group):
    command_class = Command


def _use_settings_file(_context: click.Context, _option: click.Parameter, path: str | None) -> None:
    # By the environment, so that worker processes see it too.
    if path:
        os.environ["JEVKIT_CONFIG"] = os.path.abspath(path)


def command(name: str, examples: Sequence[Example]) -> Callable[[Callable[..., None]], Command]:
    """Declare a command whose function takes a `Console` first."""
    return lambda function: click.command(name, cls=Command, examples=examples)(click.pass_obj(function))


def run(command: click.Command, role: Literal["filter", "front end"] = "front end") -> NoReturn:
    if sys.stdout is None:
        with suppress(OSError):
            os.write(2, f"{command.name}: standard output is closed\n".encode())
        os._exit(FAILED)
    # PYTHONUNBUFFERED would cost a system call for each record.
    sys.stdout = io.TextIOWrapper(open(1, "wb", closefd=False), "utf-8", "surrogateescape", line_buffering=True)  # noqa: SIM115
    # Commands make many objects and few cycles.
    gc.set_threshold(50_000)
    console = Console(command.name or "jev", writes_records=role == "filter")
    progress.listener.set(console.bar.update)
    try:
        _invoke(command, console)
        if console.writes_records:
            console.emit([console.summary.record()])
        sys.stdout.flush()
        status = console.summary.status
    except BrokenPipeError:
        status = console.summary.status
    except KeyboardInterrupt, click.Abort:
        status = INTERRUPTED
    except OSError as error:
        console.tell(f"cannot write the output: {error.strerror}")
        status = FAILED
    console.bar.clear()
    for hook in exit_hooks:
        with suppress(OSError):
            hook(status)
    # Tearing the interpreter down takes longer than a search.
    os._exit(status)


def _invoke(command: click.Command, console: Console) -> None:
    if os.environ.get("_JEVKIT_COMPLETE"):
        from jevkit.cli.completion import complete

        complete(command)
    try:
        with command.make_context(console.name, sys.argv[1:], obj=console) as context:
            command.invoke(context)
    except click.exceptions.Exit as done:
        console.writes_records = False
        console.summary.worsen(done.exit_code)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        console.summary.worsen(FAILED)
    except click.ClickException as error:
        used = error.ctx if isinstance(error, click.UsageError) else None
        advice = f"See {used.command_path if used else console.name} --help."
        console.summary.fail(f"{error.format_message()} {advice}")
    except JevError as error:
        console.summary.fail(str(error))
    except BrokenPipeError, click.Abort:
        raise
    except OSError as error:
        console.summary.fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:
        # Left to Python, this would exit 1, which means "nothing found".
        if os.environ.get("JEVKIT_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        console.summary.fail(f"internal error: {error!r} (JEVKIT_DEBUG=1 shows the traceback)")
