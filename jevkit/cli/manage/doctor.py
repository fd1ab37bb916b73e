"""jev doctor"""

import platform
from collections.abc import Iterator

from jevkit import __version__
from jevkit.cli.manage.cache import cache_rows, describe_caches
from jevkit.cli.manage.table import Row, json_option, show, size
from jevkit.cli.remote import PROVIDER
from jevkit.cli.runner import Console, command
from jevkit.config.folders import cache_folder
from jevkit.config.private import path_of
from jevkit.config.store import all_settings, settings_path
from jevkit.index.store import describe_index
from jevkit.judge.cache import lifetime
from jevkit.judge.options import RemoteOptions, why_local
from jevkit.rank.semantic.model import installed_model, model_name
from jevkit.records import Record
from jevkit.render.plural import counted
from jevkit.syntax.levels import languages_by_level
from jevkit.tree.roots import find_root, has_stored_consent

_LIMITS = ("remote.max_", "remote.deadline", "remote.connections", "limits.")
_NAMED_LANGUAGES = 30


@command("doctor", examples=[("See what is set up, and whether a search here would use Jev", "jev doctor")])
@PROVIDER[0]
@json_option
def doctor(console: Console, provider: str | None, as_json: bool) -> None:
    """Show the provider, key, consent, limits, caches, index and languages.

    It sends nothing and changes nothing, and says where the key comes from but never what it is.
    """
    facts = _facts(RemoteOptions(provider=provider))
    show(console, facts, _rows(facts), as_json)


def _facts(remote: RemoteOptions) -> Record:
    root, endpoint = find_root(), remote.endpoint()
    is_stored = has_stored_consent(root, endpoint.recipient)
    return {
        "version": __version__,
        "python": platform.python_version(),
        "settings": settings_path(),
        "root": root,
        "why_local": why_local(remote),
        "provider": endpoint.provider.name,
        "url": endpoint.url if endpoint.base_url else None,
        "model": endpoint.model,
        "pinned": endpoint.is_pinned,
        "key_source": path_of("credentials") if endpoint.key_source == "stored" else endpoint.key_source or None,
        "consent": path_of("consent") if is_stored else "JEVKIT_ALLOW_REMOTE" if remote.has_run_consent else None,
        "limits": {key: setting.get() for key, setting in sorted(all_settings().items()) if key.startswith(_LIMITS)},
        "score_seconds": lifetime(endpoint),
        "cache_folder": cache_folder(),
        "caches": describe_caches(),
        "index": describe_index(root),
        "semantic_model": model_name() if installed_model() else None,
        "languages": languages_by_level(),
    }


def _rows(facts: Record) -> Iterator[Row]:
    yield "jevkit", f"{facts['version']} on Python {facts['python']}"
    yield "settings", facts["settings"]
    yield "root", facts["root"]
    yield "judge", f"local: {facts['why_local']}" if facts["why_local"] else "Jev"
    yield "provider", f"{facts['provider']}, {facts['url'] or 'no URL'}"
    reuse = f"answers are reused for {_duration(facts['score_seconds'])}" if facts["score_seconds"] else "no cache"
    yield "model", f"{facts['model']} ({'pinned' if facts['pinned'] else 'moving'}; {reuse})"
    yield "key", f"from {facts['key_source']}" if facts["key_source"] else "none"
    yield "consent", f"given, in {facts['consent']}" if facts["consent"] else "none for this root and provider"
    for number, (key, value) in enumerate(facts["limits"].items()):
        yield "" if number else "limits", f"{key} = {value}"
    index = facts["index"]
    details = f", {counted(index['files'], 'file')}, {size(index['bytes'])}"
    yield "index", "none yet; the first search builds it" if index["state"] == "none" else index["state"] + details
    yield "caches", facts["cache_folder"]
    yield from (("", f"{name}: {text}") for name, text in cache_rows(facts["caches"]))
    yield "semantic", facts["semantic_model"] or "no model; jev init --semantic fetches it"
    for number, (level, names) in enumerate(facts["languages"].items()):
        listed = ", ".join(names) if len(names) <= _NAMED_LANGUAGES else f"{len(names)} languages (--json names them)"
        yield "" if number else "languages", f"{level}: {listed or 'none'}"


def _duration(seconds: int) -> str:
    units = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
    return next(counted(seconds // length, unit) for unit, length in units if seconds % length == 0)
