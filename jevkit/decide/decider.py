"""Put decisions to Jev. Failure is an answer too: the caller is told quickly, and carries on without."""

import threading
import time
from collections import deque
from typing import NamedTuple

from jevkit.config.settings.server import DECISION_SECONDS
from jevkit.decide.guidance import current_thresholds, interpret
from jevkit.decide.requests import Request, prepare
from jevkit.errors import JevError
from jevkit.judge.client import ATTEMPTS, Client
from jevkit.judge.options import RemoteOptions
from jevkit.judge.wire import Fault, ProviderError, Reply
from jevkit.records import Record

ERRORS = UNAVAILABLE, NOT_CONFIGURED, AUTH_FAILED, REJECTED, INVALID_INPUT = (
    "JEV_UNAVAILABLE",
    "JEV_NOT_CONFIGURED",
    "JEV_AUTH_FAILED",
    "JEV_REJECTED",
    "INVALID_INPUT",
)
_ERROR_OF: dict[Fault, str] = {
    "auth": AUTH_FAILED,
    "misconfigured": NOT_CONFIGURED,
    "overflow": REJECTED,
    "refused": REJECTED,
}
# After this many failures in a row the provider is left alone for a moment, and callers do not wait for it.
FAILURES_BEFORE_PAUSE, PAUSE_SECONDS = 3, 3


def failure(error_type: str, message: str) -> Record:
    return {"success": False, "error": {"type": error_type, "retryable": error_type == UNAVAILABLE, "message": message}}


class Change(NamedTuple):
    at: float
    # None when the provider answered.
    problem: str | None


class Decider:
    """Settings and keys are read for each decision, so a change applies at once."""

    def __init__(self, remote: RemoteOptions, connections: int | None = None, seconds: float | None = None) -> None:
        self.remote = remote
        # Each time that the provider began or ceased to answer, latest last.
        self.history: deque[Change] = deque(maxlen=50)
        # How many decisions in a row have found it down.
        self.failures = 0
        self._connections = connections
        self._seconds = seconds
        self._lock = threading.Lock()
        self._client: Client | None = None
        self._last_change: Change | None = None
        self._paused_until = 0.0

    async def decide(self, decision: str, arguments: Record) -> Record:
        """The fields of schemas/decision.json that tell the result. It raises nothing."""
        try:
            request = prepare(decision, arguments)
        except JevError as error:
            return failure(INVALID_INPUT, str(error))
        return await self.answer(request)

    async def answer(self, request: Request) -> Record:
        try:
            thresholds = current_thresholds()
            reply = await self._ask(request)
        except ProviderError as error:
            return failure(_ERROR_OF.get(error.fault, UNAVAILABLE), str(error))
        except (JevError, OSError) as error:
            return failure(NOT_CONFIGURED, str(error))
        answers = {name: interpret(asked, reply.answers[name], thresholds) for name, asked in request.questions.items()}
        usage = {"input_tokens": reply.input_tokens, "cost": round(reply.cost, 12)}
        return {"success": True, "answers": answers, "model": reply.model, "usage": usage}

    def last_change(self) -> Change | None:
        """How the provider that is now set up has fared, if it has been asked."""
        return self._last_change if self._client and self._client.endpoint == self.remote.endpoint() else None

    def pause_left(self) -> float:
        return max(0, self._paused_until - time.monotonic())

    async def _ask(self, request: Request) -> Reply:
        client = self._current_client()
        if self.pause_left():
            raise ProviderError("unavailable", self.history[-1].problem or "")
        seconds, attempts = DECISION_SECONDS.get(self._seconds), 1 if self.failures else ATTEMPTS
        try:
            reply = await client.ask_async(request.state, request.wire_questions(), seconds, attempts)
            if request.questions.keys() - reply.answers.keys():
                raise ProviderError("bad_answer", f"{client.endpoint.title} did not answer every question")
        except ProviderError as error:
            if _ERROR_OF.get(error.fault) != REJECTED:
                self._note(str(error), is_outage=error.fault in ("unavailable", "deadline"))
            raise
        self._note(None)
        return reply

    def _current_client(self) -> Client:
        endpoint = self.remote.endpoint()
        with self._lock:
            if self._client is None or self._client.endpoint != endpoint:
                # The old client is not closed, since it may have decisions in flight.
                self._client = Client(endpoint, self._connections)
                self._last_change, self.failures, self._paused_until = None, 0, 0
            return self._client

    def _note(self, problem: str | None, is_outage: bool = False) -> None:
        with self._lock:
            if self._last_change is None or self._last_change.problem != problem:
                self._last_change = Change(time.time(), problem)
                self.history.append(self._last_change)
            self.failures = self.failures + 1 if is_outage else 0
            self._paused_until = time.monotonic() + PAUSE_SECONDS if self.failures >= FAILURES_BEFORE_PAUSE else 0
