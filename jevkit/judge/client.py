"""One HTTP client for every provider. Source code goes through `Session`, which checks consent, never straight here."""

# ruff: noqa: E402

import sys
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

# httpx would import rich and Pygments for a command line of its own, which doubles the time to load it.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]

import httpx

from jevkit import __version__
from jevkit.config.settings import LINE_BYTES
from jevkit.config.settings.judge import CONNECTIONS, TIMEOUT
from jevkit.judge import wire
from jevkit.judge.providers import Endpoint
from jevkit.judge.throttle import Throttle
from jevkit.judge.wire import Fault, ProviderError, Question, Reply, amount, dig
from jevkit.tree.secrets import HIDDEN, mask

ATTEMPTS = 3
# A 429 asks for patience and is no sign of an outage, so it is given this many times the attempts.
PATIENCE = 3
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Client:
    """Safe to share between threads and tasks. Keep one for as long as the endpoint stays the same."""

    def __init__(self, endpoint: Endpoint, connections: int | None = None) -> None:
        if endpoint.lack:
            raise ProviderError("misconfigured", endpoint.lack)
        self.endpoint = endpoint
        connections = max(1, CONNECTIONS.get(connections))
        self._throttle = Throttle(connections)
        self._threads = ThreadPoolExecutor(connections, "jev")
        # A pool for each connection, since httpx's own takes time quadratic in its size for every request.
        self._idle: deque[httpx.Client] = deque()
        self._url = httpx.URL(endpoint.url)
        headers = {"Content-Type": "application/json", "User-Agent": f"jevkit/{__version__}"}
        self._connect = partial(
            httpx.Client,
            headers=headers | ({"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}),
            # Loading the certificates takes 20 ms, and a plain HTTP server shows none.
            verify=self._url.scheme == "https" and httpx.create_ssl_context(),
            trust_env=self._url.host not in _LOOPBACK,
            follow_redirects=False,
        )

    def ask(self, state: object, questions: Mapping[str, Question], seconds: float, attempts: int = ATTEMPTS) -> Reply:
        """One request, retried within `seconds`. Raises `ProviderError`."""
        return self._ask_until(state, questions, time.monotonic() + seconds, attempts)

    async def ask_async(
        self, state: object, questions: Mapping[str, Question], seconds: float, attempts: int = ATTEMPTS
    ) -> Reply:
        """`ask` without blocking the event loop. With `attempts=1`, a provider that is down fails it at once."""
        import asyncio

        work = self._threads.submit(self._ask_until, state, questions, time.monotonic() + seconds, attempts)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(work), seconds)
        except TimeoutError:
            raise self._too_late() from None

    def close(self) -> None:
        self._threads.shutdown(wait=False)
        while self._idle:
            self._idle.pop().close()

    def _ask_until(self, state: object, questions: Mapping[str, Question], deadline: float, attempts: int) -> Reply:
        payload = {"model": self.endpoint.model, "state": state, "questions": questions}
        body = wire.to_bytes(payload | (self.endpoint.provider.extra_fields or {}))
        send = partial(self._send, body, questions, deadline)
        try:
            return send()
        except ProviderError as error:
            if attempts == 1 or not error.retryable:
                raise
            return _retry(send, error, deadline, attempts)

    def _send(self, body: bytes, questions: Mapping[str, Question], deadline: float) -> Reply:
        if not self._throttle.enter(deadline):
            raise self._too_late()
        sent_at, succeeded = time.monotonic(), False
        try:
            response, text = self._post(body, deadline)
            if succeeded := response.is_success:
                return self._read_reply(response, text, questions, len(body))
            fault, words = wire.explain_status(response.status_code, text)
            retry_after = _retry_after(response.headers)
            if fault == "rate_limited":
                self._throttle.slow_down(sent_at, retry_after or 0)
            raise self._error(fault, f"answered {response.status_code}: {words}", retry_after)
        finally:
            self._throttle.leave(succeeded)

    def _post(self, body: bytes, deadline: float) -> tuple[httpx.Response, str]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._connect()
        timeout, most = max(0.001, min(TIMEOUT.get(), deadline - time.monotonic())), LINE_BYTES.get()
        try:
            with connection.stream("POST", self._url, content=body, timeout=timeout) as response:
                received = bytearray()
                for part in response.iter_bytes():
                    received += part
                    if len(received) > most:
                        raise self._error("bad_answer", f"sent an answer {LINE_BYTES.exceeded()}")
                    if time.monotonic() > deadline:
                        raise self._too_late()
                return response, received.decode(errors="replace")
        except httpx.HTTPError as error:
            if time.monotonic() >= deadline:
                raise self._too_late() from None
            raise self._error("unavailable", f"cannot be reached: {str(error) or type(error).__name__}") from None
        finally:
            self._idle.append(connection)

    def _read_reply(self, response: httpx.Response, text: str, questions: Mapping[str, Question], size: int) -> Reply:
        body = wire.load(text)
        if not isinstance(given := dig(body, "answers"), dict):
            raise self._error("bad_answer", "sent something other than System One's JSON")
        checked = {name: wire.checked_answer(question, given.get(name)) for name, question in questions.items()}
        tokens = int(amount(dig(body, "usage", "input_tokens")) or size // 3 + wire.REQUEST_OVERHEAD_TOKENS)
        cost = amount(dig(body, "usage", "cost") or dig(body, "provider_metadata", "gateway", "cost"))
        request_id = response.headers.get("x-typesafe-request-id") or response.headers.get("x-generation-id", "")
        return Reply(
            {name: answer for name, answer in checked.items() if answer},
            self._scrubbed(str(body.get("model") or self.endpoint.model)),
            tokens,
            int(amount(dig(body, "usage", "output_tokens")) or 0),
            self.endpoint.provider.cost(tokens) if cost is None else cost,
            self._scrubbed(request_id),
        )

    def _scrubbed(self, words: str) -> str:
        """A server's words as one short line, without the key that it may have echoed."""
        words = words.replace(self.endpoint.key, HIDDEN) if self.endpoint.key else words
        return " ".join(words[:300].split())

    def _error(self, fault: Fault, words: str, retry_after: float | None = None) -> ProviderError:
        return ProviderError(fault, f"{self.endpoint.title} {mask(self._scrubbed(words))}", retry_after)

    def _too_late(self) -> ProviderError:
        return self._error("deadline", "did not answer in time")


def _retry(send: Callable[[], Reply], first: ProviderError, deadline: float, attempts: int) -> Reply:
    # Loaded only after a failure, since a search that succeeds has no time for it.
    import stamina

    stamina.instrumentation.set_on_retry_hooks([])
    spent = 0

    def wait_after(error: BaseException) -> bool | float:
        nonlocal spent
        if not isinstance(error, ProviderError) or not error.retryable:
            return False
        spent += 1 if error.fault == "rate_limited" else PATIENCE
        can_wait = time.monotonic() + (error.retry_after or 0) < deadline
        return can_wait and spent < attempts * PATIENCE and (error.retry_after or True)

    longest = min(5.0, max(0.0, deadline - time.monotonic()) / 4)
    for attempt in stamina.retry_context(
        wait_after, attempts * PATIENCE, timeout=None, wait_initial=0.25, wait_jitter=0.25, wait_max=longest
    ):
        with attempt:
            if attempt.num == 1:
                raise first
            reply = send()._replace(retries=attempt.num - 1)
    return reply


def _retry_after(headers: httpx.Headers) -> float | None:
    if (milliseconds := amount(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    if (text := headers.get("retry-after")) is None or amount(text) is not None:
        return amount(text)
    from email.utils import mktime_tz, parsedate_tz

    date = parsedate_tz(text)
    return max(0.0, mktime_tz(date) - time.time()) if date else None
