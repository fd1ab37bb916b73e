"""GitHub's REST API: credentials, redirects, pages and rate limits."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import httpx

from jevkit import __version__
from jevkit.config.settings import LINE_BYTES
from jevkit.config.settings.github import API_URL, WAIT_SECONDS
from jevkit.errors import JevError
from jevkit.records import Summary, parse_json

PAGE_SIZE = 100
_ATTEMPTS = 4
_TOKEN_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN")
_HEADERS = {
    "Accept": "application/vnd.github+json",
    "X-GitHub-Api-Version": "2022-11-28",
    "User-Agent": f"jevkit/{__version__}",
}


class Refused(JevError):
    """GitHub answered with an error."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Page(NamedTuple):
    content: Any
    next_url: str | None


class GitHub:
    """Requests go one at a time, as GitHub asks, and only to the API's own origin."""

    def __init__(self, summary: Summary, auth: bool = False, max_wait: int | None = None) -> None:
        self.authenticated = auth
        self._summary = summary
        self._wait_left = WAIT_SECONDS.get(max_wait)
        self._public: set[str] = set()
        headers = _HEADERS | ({"Authorization": f"Bearer {_token()}"} if auth else {})
        self._http = httpx.Client(base_url=API_URL.get(), headers=headers, timeout=30)

    def close(self) -> None:
        self._http.close()

    def get(self, url: str, **parameters: str | int) -> Any:
        return self._fetch(url, parameters).content

    def pages(self, url: str, wanted: int, **parameters: str | int) -> Iterator[Any]:
        """Each page, by the Link header, until they have had room for `wanted` items."""
        size = min(wanted, PAGE_SIZE)
        page = self._fetch(url, parameters | {"per_page": size})
        yield page.content
        for _ in range(size, wanted, size):
            if not page.next_url:
                return
            page = self._fetch(page.next_url, {})
            yield page.content

    def require_public(self, repo: str) -> None:
        """A token can read private text, which must not reach Jev on the grounds that it is public."""
        if self.authenticated and repo.lower() not in self._public:
            if self.get(f"repos/{repo}")["private"]:
                raise JevError(f"{repo} is private; jev-github reads only public repositories")
            self._public.add(repo.lower())

    def _fetch(self, url: str, parameters: dict[str, str | int]) -> Page:
        request = self._http.build_request("GET", url, params=parameters or None)
        for attempt in range(_ATTEMPTS):
            response, body = self._send(request)
            if response.is_success:
                link = response.links.get("next", {}).get("url")
                return Page(parse_json(body, "GitHub's reply"), link)
            if response.next_request:
                request = response.next_request
                continue
            complaint = _complaint(body)
            if (seconds := _rate_limit_wait(response, complaint, attempt)) is not None:
                self._wait(seconds)
            elif response.is_server_error and attempt < 2:
                time.sleep(0.5 * 2**attempt)
            else:
                raise Refused(response.status_code, f"GitHub answered {response.status_code}: {complaint}")
        raise JevError(f"GitHub gave no answer in {_ATTEMPTS} tries; the last was {response.status_code}")

    def _send(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        api = self._http.base_url
        if (request.url.scheme, request.url.netloc) != (api.scheme, api.netloc):
            raise JevError(f"GitHub's reply points away from {api}, so it was not followed")
        self._summary.count("github_requests")
        body, limit = bytearray(), LINE_BYTES.get()
        try:
            response = self._http.send(request, stream=True)
            for piece in response.iter_bytes():
                body += piece
                if len(body) > limit:
                    raise JevError(f"GitHub's reply is {LINE_BYTES.exceeded()}")
        except httpx.HTTPError as error:
            raise JevError(f"cannot reach GitHub at {api}: {error or type(error).__name__}") from None
        return response, bytes(body)

    def _wait(self, seconds: int) -> None:
        if seconds > self._wait_left:
            fixes = "raise --max-wait" if self.authenticated else "raise --max-wait, or pass --auth for a higher limit"
            raise JevError(f"GitHub's rate limit is reached for another {seconds} s; try then, {fixes}")
        self._summary.notice(f"waiting {seconds} s for GitHub's rate limit")
        self._wait_left -= seconds
        time.sleep(seconds)


def _token() -> str:
    for variable in _TOKEN_VARIABLES:
        if token := os.environ.get(variable, "").strip():
            # The HTTP library would quote a bad header, token and all, in its error.
            if not (token.isascii() and token.isprintable()):
                raise JevError(f"{variable} holds characters that no token has")
            return token
    raise JevError(f"--auth needs a token in {' or '.join(_TOKEN_VARIABLES)}")


def _complaint(body: bytes) -> str:
    with suppress(JevError, AttributeError, KeyError, TypeError):
        error = parse_json(body, "")
        details = [detail["message"] for detail in error.get("errors", ()) if "message" in detail]
        return ": ".join([error["message"], *details])[:300]
    return "no reason given"


def _rate_limit_wait(response: httpx.Response, complaint: str, attempt: int) -> int | None:
    """The seconds that GitHub's documentation says to wait, or None if this is no rate limit."""
    if response.status_code not in (403, 429):
        return None
    headers = response.headers
    if (after := headers.get("retry-after", "")).isdecimal():
        return int(after)
    if headers.get("x-ratelimit-remaining") == "0" and (reset := headers.get("x-ratelimit-reset", "")).isdecimal():
        return max(1, math.ceil(int(reset) - time.time()))
    return 60 << attempt if response.status_code == 429 or "rate limit" in complaint.lower() else None
