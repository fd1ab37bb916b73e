"""The jevai_* families for Prometheus. Every label has a bounded set of values."""

import time
from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from jevkit.decide.guidance import GUIDANCE
from jevkit.server.log import Entry

# Callers choose their names, so only the first of them get a label of their own.
MOST_CALLERS = 50
ACTIVE_SECONDS = 300
_METHODS = ("GET", "HEAD", "POST", "DELETE")


class Metrics:
    def __init__(self, upstream_is_up: Callable[[], bool], database_bytes: Callable[[], int]) -> None:
        self.registry = CollectorRegistry()
        self._last_seen: dict[str, float] = {}

        def family[T: (Counter, Gauge, Histogram)](kind: type[T], name: str, meaning: str, *labels: str) -> T:
            return kind(name, meaning, labels, namespace="jevai", registry=self.registry)

        self._requests = family(Counter, "requests", "Decisions asked for.", "caller", "tool", "status")
        self._successes = family(Counter, "requests_success", "Decisions answered.", "caller", "tool")
        self._errors = family(Counter, "requests_error", "Decisions that failed.", "caller", "tool", "category")
        self._seconds = family(Histogram, "request_duration_seconds", "The time that a decision took.", "tool")
        self._tokens = family(Counter, "input_tokens", "Tokens that the provider read.", "caller")
        self._cost = family(Counter, "cost_dollars", "What the provider charged.", "caller")
        self._http = family(Counter, "http_requests", "HTTP requests.", "method", "route", "status")
        self._http_seconds = family(Histogram, "http_duration_seconds", "The time that an HTTP request took.", "route")
        self.unlogged = family(Counter, "log_failures", "Decisions that were answered before they could be logged.")
        family(Gauge, "active_clients", "Callers seen in the last five minutes.").set_function(self._active_callers)
        family(Gauge, "upstream_up", "0 when the provider is failing or not set up.").set_function(upstream_is_up)
        family(Gauge, "database_size_bytes", "The size of the decision log.").set_function(database_bytes)

    def count_decision(self, entry: Entry) -> None:
        has_label = entry.caller in self._last_seen or len(self._last_seen) < MOST_CALLERS
        caller = entry.caller if has_label else "other"
        self._last_seen[caller] = entry.at
        succeeded = entry.outcome in GUIDANCE
        self._requests.labels(caller, entry.tool, "success" if succeeded else "error").inc()
        self._seconds.labels(entry.tool).observe(entry.ms / 1000)
        if succeeded:
            self._successes.labels(caller, entry.tool).inc()
            self._tokens.labels(caller).inc(entry.tokens)
            self._cost.labels(caller).inc(entry.cost)
        else:
            self._errors.labels(caller, entry.tool, entry.outcome).inc()

    def count_http(self, method: str, route: str, status: int, seconds: float) -> None:
        self._http.labels(method if method in _METHODS else "other", route, status).inc()
        self._http_seconds.labels(route).observe(seconds)

    def _active_callers(self) -> int:
        return sum(at > time.time() - ACTIVE_SECONDS for at in self._last_seen.values())
