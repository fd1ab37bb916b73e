"""Many decisions in one run, within the run's caps and deadline."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from typing import BinaryIO, NamedTuple

from jevkit import progress
from jevkit.check.requests import json_values
from jevkit.config.settings.judge import CONNECTIONS, DEADLINE
from jevkit.decide.decider import INVALID_INPUT, UNAVAILABLE, Decider, failure
from jevkit.decide.questions import DECISIONS
from jevkit.decide.requests import Request, prepare
from jevkit.errors import JevError
from jevkit.judge.caps import Caps
from jevkit.judge.options import RemoteOptions
from jevkit.records import Record, Summary, parse_json

ROUNDS_OF_PATIENCE = 4


class Job(NamedTuple):
    # How its decision record starts.
    head: Record
    # The request, or what is wrong with it.
    request: Request | str


def read_jobs(stream: BinaryIO) -> list[Job]:
    return [_read_job(number, text) for number, text in json_values(stream)]


def _read_job(number: int, text: str) -> Job:
    head, where = {"kind": "decision", "id": number}, f"line {number}"
    try:
        arguments = parse_json(text, where)
    except JevError as error:
        return Job(head, str(error))
    try:
        if not isinstance(arguments, dict):
            raise JevError("a request is a JSON object")
        if type(request_id := arguments.pop("id", number)) not in (str, int):
            raise JevError('"id" must be text or a whole number')
        head["id"] = request_id
        if (decision := str(arguments.pop("decision", None))) not in DECISIONS:
            raise JevError(f'"decision" must be one of {", ".join(DECISIONS)}')
        head["decision"] = decision
        return Job(head, prepare(decision, arguments))
    except JevError as error:
        return Job(head, f"{where}: {error}")


def preview(job: Job) -> Record:
    """The record of a dry run."""
    if isinstance(job.request, str):
        return job.head | failure(INVALID_INPUT, job.request)
    request = {"state": job.request.state, "questions": job.request.wire_questions()}
    return job.head | {"success": True, "request": request}


def decide_all(
    jobs: Sequence[Job], remote: RemoteOptions, summary: Summary, seconds_each: float | None = None
) -> Iterator[Record]:
    """A decision record for each job, in the same order."""
    jobs = _within_caps(jobs, remote, summary)
    width = max(1, CONNECTIONS.get())
    decider, deadline = Decider(remote, width, seconds_each), time.monotonic() + DEADLINE.get()

    def run(job: Job) -> Record:
        if isinstance(job.request, str):
            return job.head | failure(INVALID_INPUT, job.request)
        if time.monotonic() > deadline:
            return job.head | failure(UNAVAILABLE, f"the run is {DEADLINE.exceeded()}")
        # A short outage is waited out, or the rest of the run would fail during it. A lasting one is not.
        if decider.failures < ROUNDS_OF_PATIENCE * width:
            time.sleep(decider.pause_left())
        return job.head | asyncio.run(decider.answer(job.request))

    with ThreadPoolExecutor(width) as pool:
        yield from progress.track(pool.map(run, jobs, buffersize=4 * width), "deciding", len(jobs))


def _within_caps(jobs: Sequence[Job], remote: RemoteOptions, summary: Summary) -> Sequence[Job]:
    sizes = {
        place: job.request.estimated_tokens() for place, job in enumerate(jobs) if not isinstance(job.request, str)
    }
    caps = Caps(remote, remote.endpoint().provider)
    if not (excess := caps.excess(list(sizes.values()))):
        return jobs
    if not remote.allow_partial:
        raise JevError(excess.refusal)
    running = enumerate(zip(sizes, accumulate(sizes.values()), strict=True), 1)
    end = next(place for count, (place, tokens) in running if not caps.allow(count, tokens))
    summary.stop(excess.reason, f"{excess.message}; only the first {end} of {len(jobs)} requests are answered")
    return jobs[:end]
