"""One run's talk with Jev. `Session._send` is the only place where source leaves the machine."""

import threading
import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple, Self

from jevkit import progress
from jevkit.config.settings.judge import CONNECTIONS, DEADLINE
from jevkit.errors import JevError
from jevkit.judge.cache import ScoreCache, lifetime, question_keys
from jevkit.judge.caps import Caps
from jevkit.judge.options import Consent, RemoteOptions
from jevkit.judge.outcome import Failure as Failure
from jevkit.judge.recording import Recorder, read_recording
from jevkit.judge.wire import (
    REQUEST_OVERHEAD_TOKENS,
    Answer,
    ProviderError,
    Question,
    Reply,
    checked_answer,
    estimate_tokens,
)
from jevkit.records import Record, Summary
from jevkit.tree.secrets import mask_json

if TYPE_CHECKING:
    from jevkit.judge.client import Client

# Five rounds of halving with every part refused: the fault is not in one question.
_HOPELESS_REFUSALS = 31
_HOPELESS_OUTAGES = 3


class Request(NamedTuple):
    state: object
    questions: Mapping[str, Question]
    # The files that its text comes from. "." stands for text with no file.
    paths: Collection[str] = (".",)


# Every question of a request gets one or the other.
type Outcome = dict[str, Answer | Failure]


def ask_jev(requests: Sequence[Request], remote: RemoteOptions, summary: Summary, base: str = ".") -> list[Outcome]:
    """Ask within the caps, with the cache, recordings, masking and consent. Call it when `why_local` gives None.

    Usage is counted in the summary. What a `Failure` means for the run is left to the caller.
    """
    with Session(remote, summary, base) as session:
        caps = Caps(remote, session.endpoint.provider)
        sizes = [session.tokens_to_send(request) for request in requests]
        allowed, left_out = len(requests), []
        if excess := caps.excess([size for size in sizes if size]):
            if not remote.allow_partial:
                raise JevError(excess.refusal)
            count = tokens = allowed = 0
            while caps.allow(count := count + bool(sizes[allowed]), tokens := tokens + sizes[allowed]):
                allowed += 1
            left_out = [_all_failed(request, Failure(*excess)) for request in requests[allowed:]]
        return [*progress.track(session.ask_each(requests[:allowed]), "asking Jev", allowed), *left_out]


def _all_failed(request: Request, failure: Failure) -> Outcome:
    return dict.fromkeys(request.questions, failure)


class Session:
    def __init__(self, remote: RemoteOptions, summary: Summary, base: str = ".") -> None:
        self.endpoint = remote.endpoint()
        self._consent = Consent(remote, self.endpoint, base)
        self._remote = remote
        self._summary = summary
        self._replayed = read_recording(remote.replay) if remote.replay else None
        self._recorder = Recorder(remote.record) if remote.record else None
        self._cache = ScoreCache(self.endpoint, 0 if remote.no_cache or remote.replay else lifetime(self.endpoint))
        self._connections = max(1, CONNECTIONS.get())
        self._threads = ThreadPoolExecutor(self._connections, "jev")
        self._lock = threading.Lock()
        self._client: Client | None = None
        self._deadline = float("inf")
        self._has_answered = False
        self._outages = 0
        # Once set, nothing more is sent.
        self._given_up: Failure | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._given_up = Failure("interrupted", "the run was interrupted")
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._cache.close()
        if self._client:
            self._client.close()
        if self._cache.trouble:
            self._summary.notice(self._cache.trouble)

    def refusal(self, path: str) -> Failure | None:
        why = self._consent.refusal(path)
        return Failure("no_consent", f"{path} is {why}") if why else None

    def known(self, keys: Collection[bytes]) -> dict[bytes, Answer]:
        """The answers that need no request."""
        if self._replayed is None:
            return self._cache.get(keys)
        return {key: self._replayed[key] for key in keys if key in self._replayed}

    def tokens_to_send(self, request: Request) -> int:
        keys = question_keys(request.state, request.questions)
        known = self.known(keys.values())
        missing = [question for name, question in request.questions.items() if keys[name] not in known]
        if not missing or self._replayed is not None:
            return 0
        return REQUEST_OVERHEAD_TOKENS + estimate_tokens(request.state) + sum(map(estimate_tokens, missing))

    def ask_each(self, requests: Iterable[Request]) -> Iterator[Outcome]:
        """An outcome for each request, in order, with several in flight and only a few more read ahead."""
        pending: deque[Future[Outcome]] = deque()
        for request in requests:
            pending.append(self._threads.submit(self._answer, request))
            while len(pending) > 4 * self._connections or (pending and pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _answer(self, request: Request) -> Outcome:
        keys = question_keys(request.state, request.questions)
        known = self.known(keys.values())
        outcome: Outcome = {
            name: known[key] for name, key in keys.items() if checked_answer(request.questions[name], known.get(key))
        }
        with self._lock:
            self._summary.count("cache_hits" if self._replayed is None else "replayed", len(outcome))
        if missing := [name for name in keys if name not in outcome]:
            if self._replayed is None:
                outcome |= self._ask_in_halves(request, missing, keys)
            else:
                outcome |= dict.fromkeys(missing, Failure("not_recorded", f"{self._remote.replay} holds no answer"))
        if self._recorder:
            with self._lock:
                self._recorder.add({keys[name]: given for name, given in outcome.items() if isinstance(given, dict)})
        return outcome

    def _ask_in_halves(self, request: Request, names: list[str], keys: Mapping[str, bytes]) -> Outcome:
        """Halve what is too large or is refused, until only the questions that cause it are left without an answer."""
        outcome: Outcome = {}
        groups, refusals = deque([names]), 0
        while groups:
            group = groups.popleft()
            result = self._send(request._replace(questions={name: request.questions[name] for name in group}))
            if isinstance(result, Reply):
                self._cache.put({keys[name]: answer for name, answer in result.answers.items()})
                unsound = Failure("bad_answer", f"{self.endpoint.title} gave no answer, or one out of range")
                outcome |= {name: result.answers.get(name, unsound) for name in group}
                continue
            refusals += result.reason == "refused"
            if refusals >= _HOPELESS_REFUSALS and not self._has_answered:
                self._given_up = result
            if result.reason in ("overflow", "refused") and len(group) > 1 and not self._given_up:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
            else:
                outcome |= dict.fromkeys(group, result)
        return outcome

    def _send(self, request: Request) -> Reply | Failure:
        for path in request.paths or (".",):
            if failure := self.refusal(path):
                return failure
        if self._given_up:
            return self._given_up
        state, questions = mask_json(request.state), mask_json(dict(request.questions))
        started = time.monotonic()
        try:
            client = self._connect()
            reply = client.ask(state, questions, self._deadline - time.monotonic())
        except ProviderError as error:
            self._log(request, started, {"fault": error.fault, "error": str(error)})
            return self._note_failure(error)
        usage = {"tokens": reply.input_tokens, "cost": reply.cost, "retries": reply.retries}
        self._log(
            request, started, usage | {"answers": len(reply.answers), "model": reply.model, "id": reply.request_id}
        )
        with self._lock:
            self._has_answered, self._outages = True, 0
            self._summary.details["model"] = reply.model
            for name, amount in usage.items():
                self._summary.count(name, amount)
        return reply

    def _connect(self) -> Client:
        with self._lock:
            if not self._client:
                from jevkit.judge.client import Client

                self._client = Client(self.endpoint, self._connections)
                self._deadline = time.monotonic() + DEADLINE.get(self._remote.deadline)
            return self._client

    def _note_failure(self, error: ProviderError) -> Failure:
        failure = Failure(error.fault, str(error))
        if error.fault == "deadline":
            failure = Failure(error.fault, f"{error} (--deadline {DEADLINE.get(self._remote.deadline):g})")
        with self._lock:
            self._outages += error.fault in ("unavailable", "rate_limited", "bad_answer")
            if error.fault in ("auth", "misconfigured", "deadline") or self._outages >= _HOPELESS_OUTAGES:
                self._given_up = self._given_up or failure
        return failure

    def _log(self, request: Request, started: float, result: Record) -> None:
        with self._lock:
            self._summary.count("requests")
            if self._remote.log is not None:
                seconds = round(time.monotonic() - started, 3)
                self._remote.log.append({"questions": len(request.questions), "seconds": seconds} | result)
