"""The caps on one run's cost, tokens and requests, checked on estimates before anything is sent."""

from collections.abc import Sequence
from typing import NamedTuple

from jevkit.config.settings.judge import MAX_COST, MAX_REQUESTS, MAX_TOKENS
from jevkit.judge.options import RemoteOptions
from jevkit.judge.providers import Provider


class Excess(NamedTuple):
    # The stop reason: max_cost, max_tokens or max_requests.
    reason: str
    message: str

    @property
    def refusal(self) -> str:
        return f"{self.message}; nothing was sent (raise it, or pass --allow-partial)"


class Caps:
    def __init__(self, options: RemoteOptions, provider: Provider) -> None:
        self._provider = provider
        self._cost = MAX_COST.get(options.max_cost)
        self._tokens = MAX_TOKENS.get(options.max_tokens)
        self._requests = MAX_REQUESTS.get(options.max_requests)

    def allow(self, requests: int, tokens: int) -> bool:
        return requests <= self._requests and tokens <= self._tokens and self._provider.cost(tokens) <= self._cost

    def excess(self, sizes: Sequence[int]) -> Excess | None:
        """The cap that requests of these estimated tokens would pass."""
        tokens = sum(sizes)
        if self.allow(len(sizes), tokens):
            return None
        if len(sizes) > self._requests:
            return Excess("max_requests", f"{len(sizes):,} requests are over --max-requests {self._requests}")
        if tokens > self._tokens:
            return Excess("max_tokens", f"an estimated {tokens:,} tokens are over --max-tokens {self._tokens}")
        return Excess(
            "max_cost", f"an estimated {dollars(self._provider.cost(tokens))} is over --max-cost {self._cost:g}"
        )


def dollars(amount: float) -> str:
    return f"${amount:.2f}" if amount >= 0.1 or not amount else f"${amount:.6f}".rstrip("0")
