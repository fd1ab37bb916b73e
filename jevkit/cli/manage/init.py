"""jev init"""

import os
import sys
from contextlib import suppress

import click

from jevkit.cli.remote import PROVIDER
from jevkit.cli.runner import Console, command
from jevkit.config.consent import consented_roots, grant_consent, revoke_consent
from jevkit.config.credentials import forget_credential, store_credential
from jevkit.config.editing import save_settings
from jevkit.config.private import path_of
from jevkit.config.settings import judge as settings
from jevkit.errors import JevError
from jevkit.judge.providers import Provider, checked_key, checked_url, find_endpoint, find_provider
from jevkit.render.escape import visible
from jevkit.tree.roots import find_root, has_stored_consent, is_too_wide, is_within, work_tree
from jevkit.tree.text import decode

_LONGEST_KEY = 16_384
_IGNORE_TEMPLATE = """\
# Files that jevkit neither searches nor sends, written as in .gitignore.
# It already leaves out what git ignores, credential files, lock files, dependency
# folders, and binary, minified and generated files. `jev inspect` lists them.
#
# Leave out more:
# fixtures/customer-data/
# *.snap
#
# Bring back anything but a credential file:
# !vendor/our-fork/
"""


@command(
    "init",
    examples=[
        ("Be asked whether this repository's code may go to Jev", "jev init"),
        ("Store a key, typed unseen or piped", "jev init --global --provider openrouter"),
        ("Use a compatible server of your own", "jev init --global --url http://localhost:8787"),
        ("Rank by meaning too, with no key", "jev init --semantic"),
        ("Withdraw consent", "jev init --revoke"),
    ],
)
@click.option("--global", "is_global", is_flag=True, help="Choose the provider and store its key, for this user.")
@PROVIDER[0]
@click.option("--url", metavar="URL", help="With --global: the server that the key is for, if not the provider's own.")
@click.option(
    "--root",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="The root to give consent for.  [default: the working directory's]",
)
@click.option("--allow-remote", "--yes", "-y", "agreed", is_flag=True, help="Give consent without being asked.")
@click.option("--revoke", is_flag=True, help="Withdraw the root's consent; with --global, remove the stored key.")
@click.option("--semantic", is_flag=True, help="Fetch the model that lets searches rank by meaning on this machine.")
def init(
    console: Console,
    is_global: bool,
    provider: str | None,
    url: str | None,
    root: str | None,
    agreed: bool,
    revoke: bool,
    semantic: bool,
) -> None:
    """Store a key, give consent to send code to Jev, or fetch the on-device model.

    Searching needs none. Consent is for one root and one provider, is stored outside the root, and is given only
    by answering yes or by --allow-remote. A commented .jevignore is written if the root has none.
    """
    if (is_global and (root or agreed)) or (url and not is_global) or (revoke and (agreed or url)):
        raise click.UsageError("--url needs --global, --root and --allow-remote exclude it, and --revoke only revokes.")
    if semantic:
        if provider or url or root or agreed or revoke:
            raise click.UsageError("--semantic needs no key or consent; give it by itself.")
        _fetch_model(console)
    elif is_global and revoke:
        was_stored = forget_credential((chosen := find_provider(provider)).name)
        _say(console, f"{'Removed the' if was_stored else 'There is no'} stored key for {chosen.title}.")
    elif is_global:
        _store_key(
            console, find_provider(provider or ("custom" if url else settings.PROVIDER.get() or "typesafe")), url
        )
    elif revoke:
        _revoke(console, _root(root))
    else:
        _ask_consent(console, _root(root), provider, agreed)


def _say(console: Console, line: str) -> None:
    console.write(visible(line, single_line=True) + "\n")


def _is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _fetch_model(console: Console) -> None:
    from jevkit.rank.semantic.model import fetch_model, model_name

    model = fetch_model(console.summary)
    _say(console, f"Stored {model_name()} in {model.folder}. Searches now rank by meaning too, on this machine.")


def _store_key(console: Console, provider: Provider, url: str | None) -> None:
    if not url and not provider.base_url:
        raise JevError("--provider custom needs --url")
    url = checked_url(url, provider) if url else ""
    if _is_interactive():
        key = click.prompt(f"Key for {url or provider.title}", "", show_default=False, hide_input=True, err=True)
    else:
        key = decode(console.stdin("a key").read(_LONGEST_KEY))
    if not (key := checked_key(key.strip(), "as given")) and provider.base_url:
        raise JevError("no key was given; type it at the prompt, or pipe it in")
    # Another provider's name for a model means nothing to this one.
    stale = {settings.MODEL.key: None} if find_provider() != provider else {}
    save_settings({settings.PROVIDER.key: provider.name} | stale)
    store_credential(provider.name, key, url)
    _say(console, f"Stored {'the key for ' * bool(key)}{url or provider.title} in {path_of('credentials')}.")
    if os.environ.get(provider.key_variable, "").strip():
        _say(console, f"{provider.key_variable} is set, and wins over it.")
    _say(console, "Next, run jev init in each repository whose code may be sent.")


def _root(named: str | None) -> str:
    root = find_root(".", named or ".")
    if named is None:
        if is_too_wide(root):
            raise JevError(f"{root} holds more than a project; change to one, or name it with --root")
        return root
    if root != (named := os.path.realpath(named)) and root == work_tree(named):
        raise JevError(f"{named} is part of the root {root}; name that, and list what must stay here in .jevignore")
    return named


def _ask_consent(console: Console, root: str, provider: str | None, agreed: bool) -> None:
    endpoint = find_endpoint(provider)
    if not endpoint.base_url:
        raise JevError(str(endpoint.lack))
    # A root that cannot be written to can still be searched.
    with suppress(OSError), open(path := os.path.join(root, ".jevignore"), "x", encoding="utf-8") as file:
        file.write(_IGNORE_TEMPLATE)
        _say(console, f"Wrote {path}, for files that must not be searched or sent.")
    has_consent = has_stored_consent(root, endpoint.recipient)
    if not has_consent and not agreed and _is_interactive():
        question = f"Allow sending source excerpts from {root} to {endpoint.title}?"
        agreed = click.confirm(visible(question, single_line=True), default=False, err=True)
    if agreed:
        grant_consent(root, endpoint.recipient)
    if agreed or has_consent:
        _say(console, f"Code from {root} may go to {endpoint.title}. jev init --revoke undoes that.")
        if endpoint.lack:
            _say(console, f"There is {endpoint.lack}.")
    else:
        _say(console, f"No consent for {endpoint.title}, so searches stay here. jev init --allow-remote gives it.")


def _revoke(console: Console, root: str) -> None:
    recipients = revoke_consent(root)
    _say(console, f"Withdrew consent for {root}: {', '.join(recipients)}." if recipients else f"{root} had no consent.")
    if wider := next((granted for granted in sorted(consented_roots()) if is_within(root, granted)), None):
        raise JevError(f"it is still covered by the consent for {wider}; run jev init --revoke --root with that folder")
