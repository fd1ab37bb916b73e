"""The services that run Jev, and which of them a run talks to with which key."""

import os
import re
from typing import Any, NamedTuple

from jevkit.config.credentials import stored_credentials
from jevkit.config.settings.judge import MODEL, PROVIDER
from jevkit.errors import JevError

URL_VARIABLE = "JEVKIT_BASE_URL"


class Provider(NamedTuple):
    name: str
    title: str
    base_url: str
    key_variable: str
    model: str
    # The estimated tokens that one request is filled to: 70% of the provider's limit, as the tokenizer is not public.
    request_tokens: int
    route: str = "/v1/systemone"
    dollars_per_million: float = 0.042
    extra_fields: dict[str, Any] | None = None

    def cost(self, tokens: int) -> float:
        return tokens * self.dollars_per_million / 1e6


_NO_FALLBACK = {"provider": {"allow_fallbacks": False}}
# fmt: off
PROVIDERS = {provider.name: provider for provider in (
    Provider("typesafe", "TypeSafe", "https://api.typesafe.ai", "TYPESAFE_API_KEY", "jev-1.14.0", 44_800),
    Provider("vercel", "Vercel AI Gateway", "https://ai-gateway.vercel.sh/typesafe", "AI_GATEWAY_API_KEY",
             "typesafe-ai/jev-1.14.0", 44_800),
    # Over about 32,000 bytes OpenRouter switches to the less accurate long-context mode.
    Provider("openrouter", "OpenRouter", "https://openrouter.ai/api", "OPENROUTER_API_KEY", "typesafe/jev-1.14", 10_000,
             extra_fields=_NO_FALLBACK),
    Provider("defapi", "DefAPI", "https://api.defapi.org", "DEFAPI_API_KEY", "typesafe/jev-1.13", 10_000,
             route="/api/v1/decisions", dollars_per_million=0.084, extra_fields=_NO_FALLBACK),
    Provider("custom", "a compatible server", "", "JEVKIT_API_KEY", "jev-latest", 22_400),
)}
# fmt: on


class Endpoint(NamedTuple):
    provider: Provider
    base_url: str
    model: str
    key: str
    # The name of an environment variable, "stored", or "" when there is no key.
    key_source: str

    def __repr__(self) -> str:
        return f"<Endpoint {self.url}>"

    @property
    def url(self) -> str:
        return self.base_url + self.provider.route

    @property
    def is_official(self) -> bool:
        return self.base_url == self.provider.base_url

    @property
    def recipient(self) -> str:
        """Who consent is given to. Consent for a provider does not cover another server that stands in for it."""
        return self.provider.name if self.is_official else self.base_url

    @property
    def title(self) -> str:
        return self.provider.title if self.is_official else self.base_url

    @property
    def is_pinned(self) -> bool:
        return bool(re.search(r"jev-\d+\.\d+", self.model))

    @property
    def lack(self) -> str | None:
        """What keeps this endpoint from being used. A server of the user's own may need no key."""
        if not self.base_url:
            return f"no server URL (run jev init --global --url URL, or set {URL_VARIABLE})"
        if not self.key and self.provider.base_url:
            return f"no key (run jev init --global, or set {self.provider.key_variable})"
        return None


def find_provider(name: str | None = None) -> Provider:
    """The one that is named or set, else the first that has a key."""
    if name := PROVIDER.get(name):
        if name not in PROVIDERS:
            raise JevError(f"there is no provider {name}; choose from {', '.join(PROVIDERS)}")
        return PROVIDERS[name]
    if _variable(URL_VARIABLE):
        return PROVIDERS["custom"]
    if _variable("TYPESAFE_BASE_URL"):
        return PROVIDERS["typesafe"]
    in_environment = [provider.name for provider in PROVIDERS.values() if _variable(provider.key_variable)]
    stored = [name for name in stored_credentials() if name in PROVIDERS]
    return PROVIDERS[(in_environment or stored or ["typesafe"])[0]]


def find_endpoint(provider_name: str | None = None, model: str | None = None) -> Endpoint:
    """Where a run would send; see `Endpoint.lack`. Key and URL both come from the environment, or both from storage."""
    provider = find_provider(provider_name)
    is_typesafe = provider.name == "typesafe"
    key, source = _variable(provider.key_variable), provider.key_variable
    url = _variable(URL_VARIABLE) or (_variable("TYPESAFE_BASE_URL") if is_typesafe else "")
    url = checked_url(url, provider) if url else ""
    stored = stored_credentials().get(provider.name, {})
    if not key and url in ("", stored.get("url") or provider.base_url):
        key, url, source = stored.get("key", ""), stored.get("url", ""), "stored"
    model = MODEL.get(model) or (_variable("TYPESAFE_DEFAULT_MODEL") if is_typesafe else "") or provider.model
    return Endpoint(provider, url or provider.base_url, model, checked_key(key, source), source if key else "")


def checked_key(key: str, source: str) -> str:
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise JevError(f"the key ({source}) holds a space or a character that is not printable ASCII")
    return key


def checked_url(url: str, provider: Provider) -> str:
    """A base URL, from itself or from the full address of the route."""
    # The URL is not quoted back, since one with a user or a query may hold a key.
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?(?:/[\w./~%+:-]*)?", url, re.ASCII):
        raise JevError("the provider's URL must look like https://HOST[:PORT][/PATH], with no user or query")
    return url.rstrip("/").removesuffix(provider.route).removesuffix("/v1")


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
