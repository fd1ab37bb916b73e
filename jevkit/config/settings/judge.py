"""Settings for asking Jev."""

from jevkit.config.store import Setting

PROVIDER = Setting(
    "remote.provider", "", "typesafe, vercel, openrouter, defapi or custom. When empty, the first that has a key."
)
MODEL = Setting("remote.model", "", "The model to ask for. When empty, the provider's current one, pinned.")
MAX_COST = Setting("remote.max_cost", 1.0, "The most estimated dollars for one run (`--max-cost`).")
MAX_TOKENS = Setting("remote.max_tokens", 10**9, "The most estimated tokens for one run (`--max-tokens`).")
MAX_REQUESTS = Setting("remote.max_requests", 10**6, "The most requests that one run may plan (`--max-requests`).")
DEADLINE = Setting("remote.deadline", 300.0, "The seconds that one run's remote work may take (`--deadline`).")
TIMEOUT = Setting("remote.timeout", 30.0, "The seconds that a provider may stay silent before a request is retried.")
CONNECTIONS = Setting("remote.connections", 8, "The most requests in flight at once.")

CACHE_ENABLED = Setting("cache.enabled", True, "Whether Jev's answers are kept and reused.")
PINNED_SECONDS = Setting("cache.pinned_seconds", 7 * 24 * 3600, "How long an answer of a pinned model is reused.")
MOVING_SECONDS = Setting("cache.moving_seconds", 900, "The same for an alias such as jev-latest; 900 at most.")
