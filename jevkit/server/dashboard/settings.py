"""The settings page. It edits the user's settings file and stored keys, which every decision reads afresh."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from jevkit.config.credentials import forget_credential, store_credential
from jevkit.config.editing import save_settings
from jevkit.config.settings import server
from jevkit.config.settings.judge import MODEL, PROVIDER
from jevkit.config.store import Setting
from jevkit.decide.guidance import THRESHOLD_SETTINGS, Thresholds
from jevkit.errors import JevError
from jevkit.judge.options import RemoteOptions
from jevkit.judge.providers import PROVIDERS, URL_VARIABLE, checked_key, checked_url
from jevkit.server.dashboard.pages import render, service_of

type Form = Mapping[str, str]

SECTIONS: dict[str, dict[Setting[Any], str]] = {
    "Provider": {PROVIDER: "Provider", MODEL: "Model", server.DECISION_SECONDS: "Timeout, in seconds"},
    "Guidance": dict(zip(THRESHOLD_SETTINGS, ("Follow from", "Consider from", "Yes from", "No up to"), strict=True)),
    "Privacy": {
        server.STORE_CONTENT: "Full storage",
        server.CONTENT_DAYS: "Days to keep content",
        server.KEEP_DAYS: "Days to keep decisions",
    },
    "Address": {server.PUBLIC_URL: "Public MCP URL"},
}


class Field(NamedTuple):
    setting: Setting[Any]
    label: str
    value: Any
    # The variable or flag that overrides the settings file, if one does.
    locked_by: str


def _fields(section: str, remote: RemoteOptions) -> list[Field]:
    flags = {PROVIDER: remote.provider, MODEL: remote.model}
    fields = []
    for setting, label in SECTIONS[section].items():
        flag = flags.get(setting)
        # Choosing another provider would send that one's key to the URL in the environment.
        variables = (setting.variable, URL_VARIABLE) if setting is PROVIDER else (setting.variable,)
        lock = f"--{setting.key.partition('.')[2]}" if flag else _first_set(*variables)
        fields.append(Field(setting, label, setting.get(flag), lock))
    return fields


def _key_lock(remote: RemoteOptions) -> str:
    provider = remote.endpoint().provider
    return _first_set(provider.key_variable, URL_VARIABLE, *["TYPESAFE_BASE_URL"] * (provider.name == "typesafe"))


def _first_set(*variables: str) -> str:
    return next((name for name in variables if os.environ.get(name, "").strip()), "")


def masked(key: str) -> str:
    """Enough to tell two keys apart, and nothing of a short one."""
    return key and "\N{BULLET}" * 8 + (key[-4:] if len(key) >= 16 else "")


def show(request: Request, error: str = "") -> Response:
    remote = service_of(request).judging.remote
    endpoint = remote.endpoint()
    return render(
        request,
        "settings",
        400 if error else 200,
        error=error,
        sections={section: _fields(section, remote) for section in SECTIONS},
        choices={PROVIDER.key: {"": "The first that has a key"} | {name: name for name in PROVIDERS}},
        provider=endpoint.provider,
        url=endpoint.base_url,
        masked_key=masked(endpoint.key),
        key_lock=_key_lock(remote),
    )


def _save_section(form: Form, remote: RemoteOptions) -> None:
    if (section := form.get("section")) not in SECTIONS:
        raise JevError("the form names no section of the settings")
    changes = {}
    for setting, label, value, locked_by in _fields(section, remote):
        if not locked_by and setting.key in form and (new := setting.parse(form[setting.key], label)) != value:
            changes[setting] = new
    Thresholds(*(changes.get(setting, setting.get()) for setting in THRESHOLD_SETTINGS)).checked()
    if changes.get(PROVIDER, "") not in ("", *PROVIDERS):
        raise JevError(f"Provider must be one of {', '.join(PROVIDERS)}")
    if changes.get(server.DECISION_SECONDS) == 0:
        raise JevError("Timeout must be more than 0")
    if not re.fullmatch(r"(https?://[\w.:\[\]-]+/[\w./~%-]+)?", changes.get(server.PUBLIC_URL, ""), re.ASCII):
        raise JevError("Public MCP URL must look like https://HOST[:PORT]/mcp")
    save_settings({setting.key: value for setting, value in changes.items()})


def _save_key(form: Form, remote: RemoteOptions) -> None:
    endpoint = remote.endpoint()
    provider = endpoint.provider
    if variable := _key_lock(remote):
        raise JevError(f"the key and its endpoint come from the environment; unset {variable} to change them here")
    if form.get("provider") != provider.name:
        raise JevError("the provider has changed since this page was loaded; check it and try again")
    if "remove" in form:
        forget_credential(provider.name)
        return
    url = checked_url(form.get("url") or provider.base_url, provider)
    key = checked_key(form.get("key", ""), "as entered")
    if not key and endpoint.key and url != endpoint.base_url:
        raise JevError("a saved key is never sent to a new endpoint; enter the key for this one")
    if not (key or endpoint.key) and provider.base_url:
        raise JevError(f"{provider.title} needs a key")
    store_credential(provider.name, key or endpoint.key, "" if url == provider.base_url else url)


async def _submit(request: Request, save: Callable[[Form, RemoteOptions], None]) -> Response:
    async with request.form(max_files=0, max_fields=20) as fields:
        form = {name: str(value).strip() for name, value in fields.items()}
    try:
        save(form, service_of(request).judging.remote)
    except (JevError, OSError) as error:
        return show(request, str(error))
    return RedirectResponse("/settings?saved", 303)


async def save_section(request: Request) -> Response:
    return await _submit(request, _save_section)


async def save_key(request: Request) -> Response:
    return await _submit(request, _save_key)


ROUTES = [
    Route("/settings", show),
    Route("/settings", save_section, methods=["POST"]),
    Route("/settings/key", save_key, methods=["POST"]),
]
