"""The options of every command that may ask Jev."""

import json
import math
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from jevkit.cli.runner import Console
from jevkit.errors import JevError
from jevkit.judge.options import MODES, RemoteOptions
from jevkit.judge.providers import PROVIDERS
from jevkit.records import Record

type Decorator = Callable[[Callable[..., None]], Callable[..., None]]

REPORT_FORMAT = 1


def _finite(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("it must be a finite number.")
    return value


def _amount(flag: str, metavar: str, meaning: str) -> Decorator:
    kind = click.IntRange(0) if metavar == "N" else click.FloatRange(0)
    return click.option(flag, type=kind, metavar=metavar, callback=_finite, help=meaning)


mode_option: Decorator = click.option(
    "--mode",
    type=click.Choice(MODES),
    default="auto",
    show_default=True,
    help="The judge. auto uses Jev when there is a key and consent; jev fails instead of falling back; "
    "lexical and semantic stay on this machine.",
)
model_option = click.option("--model", metavar="ID", help="The model to ask for.  [default: the current one, pinned]")

CONSENT = (click.option("--allow-remote", is_flag=True, help="Consent, for this run, to send code from its root."),)
PROVIDER = (click.option("--provider", type=click.Choice(list(PROVIDERS)), help="Who runs Jev."),)
CAPS = (
    _amount("--max-cost", "DOLLARS", "Refuse a run that is estimated to cost more.  [default: 1]"),
    _amount("--max-tokens", "N", "Refuse a run that is estimated to take more tokens."),
    _amount("--max-requests", "N", "Refuse a run that needs more requests."),
)
PARTIAL = (
    click.option(
        "--allow-partial", is_flag=True, help="At a cap or the deadline, judge the most promising part and say so."
    ),
)
SENDING = (
    model_option,
    _amount("--deadline", "SECONDS", "Stop waiting for Jev after this long.  [default: 300]"),
    click.option("--no-cache", is_flag=True, help="Neither reuse nor keep Jev's answers."),
    click.option("--record", metavar="FILE", help="Add every answer to FILE, for --replay."),
    click.option("--replay", metavar="FILE", help="Take answers from FILE: no key is needed and nothing is sent."),
    click.option("--report", metavar="FILE", help="Write the summary and each request's diagnostics to FILE."),
)


def some_remote_options(*options: Decorator) -> Decorator:
    """Add these of the options above, and pass them to the function as `remote`."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def with_remote(console: Console, report: str | None = None, **given: Any) -> None:
            fields = {name: given.pop(name) for name in RemoteOptions._fields if name in given and name != "roots"}
            remote = RemoteOptions(**fields, log=[] if report else None)
            started = time.monotonic()
            try:
                function(console, remote=remote, **given)
            except JevError as error:
                if not report:
                    raise
                console.summary.fail(str(error))
            if report:
                _write_report(report, console, remote.log or [], time.monotonic() - started)

        decorated: Callable[..., None] = with_remote
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


remote_options = some_remote_options(*CONSENT, *PROVIDER, *CAPS, *PARTIAL, *SENDING)


def _write_report(path: str, console: Console, requests: list[Record], seconds: float) -> None:
    report = {
        "format": REPORT_FORMAT,
        "command": console.name,
        "seconds": round(seconds, 3),
        "summary": console.summary.record(),
        "requests": requests,
    }
    with open(path, "w", encoding="utf-8") as file:
        file.write(json.dumps(report, indent=2) + "\n")
