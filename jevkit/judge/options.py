"""What a run may send, to whom and at what cost. Every search imports this, so it stays light."""

import os
from typing import Literal, NamedTuple

from jevkit.config.consent import consented_roots
from jevkit.judge.providers import Endpoint, find_endpoint
from jevkit.records import Record
from jevkit.tree.exclusions import is_credential_file
from jevkit.tree.roots import find_root, is_within

type Mode = Literal["auto", "jev", "lexical", "semantic"]
MODES = ("auto", "jev", "lexical", "semantic")


class RemoteOptions(NamedTuple):
    """None leaves a value to the settings."""

    allow_remote: bool = False
    provider: str | None = None
    model: str | None = None
    max_cost: float | None = None
    max_tokens: int | None = None
    max_requests: int | None = None
    deadline: float | None = None
    allow_partial: bool = False
    no_cache: bool = False
    record: str | None = None
    replay: str | None = None
    # The real paths of the roots that the run covers, when they are not just the working directory's.
    roots: tuple[str, ...] = ()
    # The text is public or was typed by the caller, so a key is enough.
    public: bool = False
    # Receives a line of diagnostics for each request.
    log: list[Record] | None = None

    def endpoint(self) -> Endpoint:
        return find_endpoint(self.provider, self.model)

    def run_roots(self, base: str) -> tuple[str, ...]:
        return self.roots or (find_root(".", base),)

    @property
    def has_run_consent(self) -> bool:
        return self.allow_remote or os.environ.get("JEVKIT_ALLOW_REMOTE", "").strip() == "1"


class Consent:
    """Which paths may go to one endpoint. Paths start from `base`, and "." stands for text that has no file."""

    def __init__(self, options: RemoteOptions, endpoint: Endpoint, base: str) -> None:
        self._base = base
        self._title = endpoint.title
        # A replay sends nothing.
        self._is_needed = not (options.public or options.replay)
        self._roots = consented_roots(endpoint.recipient)
        if options.has_run_consent:
            self._roots |= frozenset(options.run_roots(base))
        self._refusals: dict[str, str | None] = {}

    def refusal(self, path: str) -> str | None:
        """Why text from this path must stay here, if it must."""
        if self._is_needed and path not in self._refusals:
            real = real_path(path, self._base)
            if names_credentials(path, real):
                self._refusals[path] = "a credential file"
            elif not any(is_within(real, root) for root in self._roots):
                self._refusals[path] = f"outside every root that may go to {self._title}"
        return self._refusals.setdefault(path, None)


def real_path(path: str, base: str) -> str:
    # Records come from any program, and no file's name holds a NUL or a surrogate that the system did not make.
    name = path.replace("\0", "")
    try:
        return os.path.realpath(os.path.join(base, name))
    except UnicodeEncodeError:
        return real_path(name.encode(errors="replace").decode(), base)


def names_credentials(path: str, real: str) -> bool:
    return is_credential_file(path) or is_credential_file(real)


def why_local(options: RemoteOptions, base: str = ".") -> str | None:
    """None when Jev may be asked, else the reason in a few words."""
    if options.replay:
        return None
    endpoint = options.endpoint()
    if endpoint.lack or options.public or options.has_run_consent:
        return endpoint.lack
    consent = Consent(options, endpoint, base)
    if all(map(consent.refusal, options.run_roots(base))):
        return f"no consent to send this code to {endpoint.title} (run jev init, or pass --allow-remote)"
    return None
