"""jev-decide"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any

import click

from jevkit.cli.remote import CAPS, PROVIDER, model_option, some_remote_options
from jevkit.cli.runner import Console, Group, run
from jevkit.config.settings.judge import TIMEOUT
from jevkit.errors import JevError
from jevkit.judge.options import RemoteOptions
from jevkit.records import Record, Summary
from jevkit.render.escape import visible

# A script that gets many failures needs only the first few on standard error; each is in its record.
MOST_NOTICES = 5

dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would be sent, and send nothing.")
task_argument = click.argument("task")
context_option = click.option("--context", metavar="TEXT", help="Facts that bear on the task.")


@click.group(
    "jev-decide",
    cls=Group,
    examples=[
        ("See what Jev would be asked", 'jev-decide route "login fails after the upgrade" --dry-run'),
        ("Rate a task", 'jev-decide complexity "move sessions from memory to Redis"'),
        ("Answer a file of requests", "jev-decide bulk < requests.jsonl"),
    ],
)
def decide() -> None:
    """Ask Jev for a typed decision.

    Each answer has probabilities and a guidance level: follow, consider or agent_decides. Only what you type is sent,
    so a key is enough. A TASK or STATE of - is read from standard input. The exit code is 2 when a decision has no
    answer.
    """


def one_decision(arguments_of: Callable[..., Record]) -> Callable[..., None]:
    """Make a command of a function that is named after a decision and returns its arguments."""

    @click.option("--json", "as_json", is_flag=True, help="Write a decision record and a summary.")
    @dry_run_option
    @some_remote_options(*PROVIDER, model_option)
    @wraps(arguments_of)
    def with_answer(console: Console, remote: RemoteOptions, as_json: bool, dry_run: bool, **given: Any) -> None:
        from jevkit.decide.bulk import Job, decide_all, preview
        from jevkit.decide.requests import prepare
        from jevkit.render.decisions import answer_lines

        console.writes_records = as_json
        given |= {key: _piped(console) for key in ("task", "state") if given.get(key) == "-"}
        name = arguments_of.__name__
        job = Job({"kind": "decision", "decision": name}, prepare(name, arguments_of(**given)))
        [record] = _counted([preview(job)] if dry_run else decide_all([job], remote, console.summary), console.summary)
        if as_json:
            console.emit([record])
        elif dry_run:
            console.write(visible(json.dumps(record["request"], indent=2, ensure_ascii=False)) + "\n")
        else:
            console.write("".join(line + "\n" for line in answer_lines(record)))

    return click.pass_obj(with_answer)


@decide.command(examples=[("Classify a task", 'jev-decide route "login fails after the upgrade"')])
@task_argument
@click.option("--route", "routes", multiple=True, metavar="NAME[=MEANING]", help="A kind of task of your own.")
@context_option
@one_decision
def route(task: str, routes: tuple[str, ...], context: str | None) -> Record:
    """Classify a task, and say whether it is too vague to start on."""
    return {"task": task, "routes": _described(routes) or None, "context": context}


@decide.command(
    examples=[("Choose a fix", 'jev-decide strategy "a flaky test" --option retry --option "fix the race"')]
)
@task_argument
@click.option("--option", "options", multiple=True, required=True, metavar="NAME[=MEANING]", help="A way to do it.")
@context_option
@one_decision
def strategy(task: str, options: tuple[str, ...], context: str | None) -> Record:
    """Pick the best of several ways to do a task."""
    return {"task": task, "options": _described(options), "context": context}


@decide.command(examples=[("Rate a task", 'jev-decide complexity "move sessions from memory to Redis"')])
@task_argument
@context_option
@one_decision
def complexity(task: str, context: str | None) -> Record:
    """Rate a task's complexity and risk, on five levels."""
    return {"task": task, "context": context}


@decide.command(examples=[("Ask after a failure", 'jev-decide escalate "deploy" --attempt "retried: still denied"')])
@task_argument
@click.option("--attempt", "attempts", multiple=True, metavar="TEXT", help="What was tried, and what came of it.")
@context_option
@one_decision
def escalate(task: str, attempts: tuple[str, ...], context: str | None) -> Record:
    """Decide whether to ask for help, whom, and how urgently."""
    return {"task": task, "attempts": list(attempts), "context": context}


@decide.command(
    examples=[
        ("Ask for a yes or a no", 'jev-decide ask "The disk is 97% full." --noul "Is this urgent?"'),
        ("Choose a team", 'jev-decide ask "502 on every page" --choice "Who should look?" app,network,database'),
    ]
)
@click.argument("state")
@click.option("--noul", "nouls", multiple=True, metavar="QUESTION", help="Ask for the probability of yes.")
@click.option("--choice", "choices", multiple=True, nargs=2, metavar="QUESTION A,B", help="Ask for one of the options.")
@click.option(
    "--score", "scores", multiple=True, nargs=2, metavar="QUESTION A,B", help="Ask for a level; lowest first."
)
@one_decision
def ask(
    state: str, nouls: Iterable[str], choices: Iterable[tuple[str, str]], scores: Iterable[tuple[str, str]]
) -> Record:
    """Answer any questions about STATE. Each question is also the id of its answer."""
    questions: list[Record] = [{"type": "noul", "instructions": question} for question in nouls] + [
        {"type": kind, "instructions": question, "criteria": [name.strip() for name in names.split(",")]}
        for kind, asked in (("choice", choices), ("score", scores))
        for question, names in asked
    ]
    if not questions:
        raise JevError("give a question with --noul, --choice or --score")
    return {"state": state, "questions": _by_name([(question["instructions"], question) for question in questions])}


@decide.command(
    examples=[("Answer one request", """echo '{"decision":"route","task":"fix login"}' | jev-decide bulk""")]
)
@dry_run_option
@click.pass_obj
@some_remote_options(
    *PROVIDER,
    model_option,
    *CAPS,
    click.option("--allow-partial", is_flag=True, help="At a cap, answer the first requests and say so."),
)
def bulk(console: Console, remote: RemoteOptions, dry_run: bool) -> None:
    """Answer requests in JSON Lines.

    A request has "decision", an optional "id" and that decision's arguments; see schemas/decision-request.json. All
    are read first, so that the caps hold before anything is sent. Decision records then stream out in the same order.
    """
    from jevkit.decide.bulk import decide_all, preview, read_jobs

    console.writes_records = True
    if not (jobs := read_jobs(console.stdin("decision requests"))):
        console.summary.stop("no_input", "the input was empty")
    records = map(preview, jobs) if dry_run else decide_all(jobs, remote, console.summary, TIMEOUT.get())
    for record in _counted(records, console.summary):
        console.emit([record])
        sys.stdout.flush()


def _piped(console: Console) -> str:
    from jevkit.config.settings.server import REQUEST_BYTES
    from jevkit.tree.text import decode, is_damaged

    data = console.stdin("the text for -").read(REQUEST_BYTES.get() + 1)
    if len(data) > REQUEST_BYTES.get():
        raise JevError(f"standard input is {REQUEST_BYTES.exceeded()}")
    if is_damaged(data, text := decode(data)):
        raise JevError("standard input is not valid UTF-8")
    return text.strip()


def _described(options: Iterable[str]) -> Record:
    return _by_name([(name, meaning) for name, _, meaning in (option.partition("=") for option in options)])


def _by_name(pairs: list[tuple[str, Any]]) -> Record:
    names = [name for name, _ in pairs]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise JevError(f"{repeated[0]!r} is given twice")
    return dict(pairs)


def _counted(records: Iterable[Record], summary: Summary) -> Iterator[Record]:
    for record in records:
        summary.count("decisions")
        if usage := record.get("usage"):
            summary.count("tokens", usage["input_tokens"])
            summary.count("cost", usage["cost"])
        if error := record.get("error"):
            summary.count("failed")
            summary.fail(error["message"] if len(summary.notices) < MOST_NOTICES else "more requests failed")
        yield record


def main() -> None:
    run(decide)
