"""What a running server holds, and the path of a decision through it: to Jev, into the log and the metrics."""

import json
import logging
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jevkit.agents.decision_tools import METADATA_FIELDS
from jevkit.agents.tools import Judging
from jevkit.config.credentials import stored_credentials
from jevkit.config.settings.server import REQUEST_BYTES, SERVER_CONNECTIONS, STORE_CONTENT
from jevkit.decide.decider import INVALID_INPUT, REJECTED, Decider
from jevkit.decide.guidance import current_thresholds
from jevkit.decide.questions import DECISIONS
from jevkit.errors import JevError
from jevkit.judge.providers import PROVIDERS
from jevkit.records import Record, dump
from jevkit.render.escape import visible
from jevkit.server.database import size_in_bytes
from jevkit.server.log import Content, DecisionLog, Entry
from jevkit.server.metrics import Metrics
from jevkit.tree.secrets import HIDDEN, mask

LONGEST_NAME = 100

logger = logging.getLogger(__name__)


class Access(NamedTuple):
    host: str
    # Empty when none is asked for.
    token: str
    mcp_port: int | None


class Check(NamedTuple):
    # "ok", "degraded", or "unknown" for a provider that has not been asked yet.
    status: str
    problem: str | None = None


class Health(NamedTuple):
    provider: Check
    log: Check

    @property
    def status(self) -> str:
        return "degraded" if any(check.problem for check in self) else "ok"


class Service:
    def __init__(self, access: Access, roots: Sequence[str], judging: Judging, log_path: Path) -> None:
        self.access = access
        self.roots = roots
        self.judging = judging
        self.started = time.time()
        self.decider = Decider(judging.remote, SERVER_CONNECTIONS.get())
        self.log = DecisionLog(log_path)
        self.metrics = Metrics(lambda: not self.health().provider.problem, lambda: size_in_bytes(log_path))

    async def decide(self, decision: str, arguments: Record, metadata: dict[str, str]) -> Record:
        """The result, with its `id` once it is safely in the log."""
        started = time.perf_counter()
        result = await self.decider.decide(decision, arguments)
        ms = 1000 * (time.perf_counter() - started)
        try:
            redactor = self.redactor()
            entry = _entry(decision, arguments, metadata, result, ms, redactor)
            self.metrics.count_decision(entry)
            content: Content | None = None
            if STORE_CONTENT.get() and entry.request_bytes <= REQUEST_BYTES.get():
                content = redactor.json(arguments), redactor.json(result)
            number = await self.log.add(entry, content)
        except (JevError, OSError, RecursionError) as error:
            logger.warning("cannot log a decision: %s", error)
            number = None
        if number is None:
            self.metrics.unlogged.inc()
            return result
        return result | {"id": number}

    def health(self) -> Health:
        try:
            current_thresholds()
            change = self.decider.last_change()
            problem = self.judging.remote.endpoint().lack or (change and change.problem)
        except (JevError, OSError) as error:
            change, problem = None, str(error)
        return Health(
            Check("degraded", problem) if problem else Check("ok" if change else "unknown"),
            Check("degraded" if self.log.fault else "ok", self.log.fault),
        )

    def redactor(self) -> Redactor:
        in_environment = [os.environ.get(provider.key_variable, "").strip() for provider in PROVIDERS.values()]
        stored = [credential.get("key", "") for credential in stored_credentials().values()]
        return Redactor(sorted(filter(None, [self.access.token, *in_environment, *stored]), key=len, reverse=True))


class Redactor(NamedTuple):
    """Hides the server's own keys, which may look like anything, and whatever else looks like a secret."""

    keys: list[str]

    def text(self, text: str) -> str:
        for key in self.keys:
            text = text.replace(key, HIDDEN)
        return mask(text).encode(errors="replace").decode()

    def name(self, text: str) -> str:
        # Cut to length last, so that no secret is cut in two and goes unrecognised.
        return visible(self.text(text[: 50 * LONGEST_NAME])[:LONGEST_NAME], single_line=True)

    def json(self, value: Any) -> str:
        # Strings are masked before they are escaped, and the whole again, for a secret that only its field names.
        return self.text(json.dumps(self._strings(value), indent=2, ensure_ascii=False))

    def _strings(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.text(name): self._strings(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._strings(item) for item in value]
        return self.text(value) if isinstance(value, str) else value


def _entry(
    decision: str, arguments: Record, metadata: dict[str, str], result: Record, ms: float, redactor: Redactor
) -> Entry:
    common: Record = {"caller": "unknown", "tool": DECISIONS[decision].tool, "request_bytes": len(dump(arguments))}
    common |= {field: redactor.name(metadata[field]) for field in METADATA_FIELDS if field in metadata}
    if error := result.get("error"):
        # These messages can quote the request.
        message = None if error["type"] in (INVALID_INPUT, REJECTED) else redactor.text(error["message"])
        return Entry(at=time.time(), ms=ms, outcome=error["type"], error=message, **common)
    main = next(iter(result["answers"].values()))
    in_callers_words = main["type"] != "noul" and any(
        arguments.get(name) for name in ("routes", "options", "questions")
    )
    return Entry(
        at=time.time(),
        ms=ms,
        outcome=main["guidance"],
        tokens=result["usage"]["input_tokens"],
        cost=result["usage"]["cost"],
        answer=None if in_callers_words else main["answer"],
        confidence=main["confidence"],
        model=redactor.name(result["model"]),
        **common,
    )
