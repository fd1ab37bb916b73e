"""jev setup"""

import os
from difflib import unified_diff

import click

from jevkit.agents.clients import CLIENTS, TOKEN_VARIABLE, TeamServer
from jevkit.agents.instructions import LOCAL, TEAM, block, skill
from jevkit.agents.servers import local_server, team_server
from jevkit.agents.setup import Setup
from jevkit.agents.user_files import UserFile
from jevkit.cli.runner import Console, command
from jevkit.errors import JevError
from jevkit.judge.providers import find_endpoint
from jevkit.render.escape import visible
from jevkit.tree.roots import find_root, is_too_wide
from jevkit.tree.secrets import mask


@command(
    "setup",
    examples=[
        ("See what connecting Claude Code would change", "jev setup --client claude --dry-run"),
        ("Connect Codex in every project", "jev setup --client codex --scope user"),
        ("Connect to a team's server", "jev setup --client all --url https://jev.example.com/mcp"),
        ("Teach any other agent that has a shell", "jev setup --print rules >> .windsurfrules"),
        ("Undo it", "jev setup --client all --remove"),
    ],
)
@click.option(
    "--client", "names", type=click.Choice([*CLIENTS, "all"]), multiple=True, help="The agent to connect; repeatable."
)
@click.option(
    "--scope",
    type=click.Choice(["project", "user"]),
    default="project",
    show_default=True,
    help="Edit this project's files, or your own for every project.",
)
@click.option("--no-jev", is_flag=True, help="Have the server rank by words alone and send nothing.")
@click.option("--decisions", is_flag=True, help="Have the server offer the tools of jev-decide too.")
@click.option("--url", metavar="URL", help="Register a team's server (jev-serve --http) instead of a local one.")
@click.option(
    "--token/--no-token",
    default=None,
    help=f"With --url: whether the client sends {TOKEN_VARIABLE}.  [default: yes, except to this machine]",
)
@click.option("--dry-run", is_flag=True, help="Show the changes as a diff, and write nothing.")
@click.option("--remove", is_flag=True, help="Take out all that set-up added.")
@click.option(
    "--print",
    "printed",
    type=click.Choice(["rules", "skill"]),
    help="Only write the block of instructions, or a SKILL.md, to standard output.",
)
def setup(
    console: Console,
    names: tuple[str, ...],
    scope: str,
    no_jev: bool,
    decisions: bool,
    url: str | None,
    token: bool | None,
    dry_run: bool,
    remove: bool,
    printed: str | None,
) -> None:
    """Connect a coding agent to jevkit.

    Registers the MCP server, and adds one marked block of instructions to the agent's rules file. Everything else in
    those files stays as it is, and a file that cannot be parsed is left alone. Keys are forwarded by name, never
    written down. At a terminal it offers to take a key and consent.
    """
    if printed:
        console.write(skill() if printed == "skill" else block(TEAM if url else LOCAL))
        return
    if not names:
        raise click.UsageError(f"Give --client {'|'.join(CLIENTS)}|all, or --print.")
    if no_jev + decisions + (url is not None) > 1:
        raise click.UsageError("Give only one of --no-jev, --decisions and --url.")
    clients = [client for name, client in CLIENTS.items() if name in names or "all" in names]
    project = find_root() if scope == "project" else None
    if project and is_too_wide(project):
        raise JevError(f"{project} is not a project; change to one, or use --scope user")
    server = local_server(project, not no_jev, decisions) if url is None else team_server(url, token)
    draft = Setup(project, console.summary)
    if remove:
        draft.remove(clients)
    connected = [] if remove else [client for client in clients if draft.add(client, server)]
    if not draft.changes and console.summary.complete:
        console.tell("nothing to remove" if remove else "already set up")
    if dry_run:
        console.write("".join(_diff(file, project) for file in draft.changes))
        return
    for file in draft.save():
        verb = "created" if file.original is None else "deleted" if file.text is None else "updated"
        console.write(f"{verb} {visible(_shown(file, project), single_line=True)}\n")
    for client in connected:
        console.tell(client.next_step)
    if connected and isinstance(server, TeamServer) and server.needs_token:
        console.tell(f"Set {TOKEN_VARIABLE} to the server's token in the agent's environment.")
    if connected and not (url or no_jev) and os.isatty(0) and os.isatty(2):
        _offer_jev(project)


def _offer_jev(project: str | None) -> None:
    from jevkit.cli.manage.init import init

    invoke = click.get_current_context().invoke
    question = "Searching works now, on this machine. Store a key, so that Jev can sharpen it?"
    if find_endpoint().lack and click.confirm(question, default=False, err=True):
        invoke(init, is_global=True)
    if project and not find_endpoint().lack:
        invoke(init)


def _shown(file: UserFile, project: str | None) -> str:
    return os.path.relpath(file.path) if project else file.path


def _diff(file: UserFile, project: str | None) -> str:
    # Other servers' keys live in these files, so show little of them.
    path = _shown(file, project)
    lines = unified_diff(
        (file.original or "").splitlines(), (file.text or "").splitlines(), path, path, n=0, lineterm=""
    )
    return visible(mask("".join(line + "\n" for line in lines)))
