"""jev-github"""

from collections.abc import Callable
from contextlib import closing

import click

from jevkit.cli.output import Output, output_options
from jevkit.cli.remote import CAPS, PARTIAL, PROVIDER, SENDING, mode_option, some_remote_options
from jevkit.cli.runner import Console, Group, run
from jevkit.github.names import parse_issue, parse_repository
from jevkit.judge.options import Mode, RemoteOptions

FORMATS = ("text", "json", "jsonl")
_SEARCH = (
    "Find issues and pull requests",
    'jev-github search "pool timeout after a cancelled request" --repo encode/httpx',
)
_OPEN = ("Read one, with the issues that it claims to close", "jev-github open encode/httpx#1461 --follow-links")


@click.group(
    "jev-github", cls=Group, examples=[("See the options of a search", "jev-github search --help"), _SEARCH, _OPEN]
)
def github() -> None:
    """Research a public repository's issues and pull requests.

    Results are fragments, written once all have arrived. No credential goes to GitHub without --auth.
    """


def _github_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--max-wait",
            type=click.IntRange(0),
            metavar="SECONDS",
            help="How long to wait for GitHub's rate limits.  [default: 65]",
        ),
        click.option("--auth", is_flag=True, help="Send the token in GH_TOKEN or GITHUB_TOKEN, for higher limits."),
        click.option("--follow-links", is_flag=True, help="Add the issues that a shown pull request claims to close."),
    ):
        function = option(function)
    return function


@github.command(examples=[_SEARCH])
@click.argument("question")
@click.option("--repo", required=True, metavar="OWNER/NAME", help="The repository, by name or URL.")
@click.option("--terms", default="", metavar="A,B", help="Words that the issue is likely to hold.")
@click.option("--type", "kind", type=click.Choice(["issue", "pull-request"]), help="Search only these.")
@click.option("--top", type=click.IntRange(1, 1000), default=8, show_default=True, metavar="N", help="Results to show.")
@click.option(
    "--candidates",
    type=click.IntRange(1, 1000),
    default=50,
    show_default=True,
    metavar="N",
    help="Results to take from each of GitHub's searches, which give 1000 at most.",
)
@click.option(
    "--evidence-sections",
    "sections",
    is_flag=True,
    help="Show up to two matching ranges of a long body instead of its opening.",
)
@_github_options
@mode_option
@click.pass_obj
@output_options(formats=FORMATS)
@some_remote_options(*PROVIDER, *CAPS, *PARTIAL, *SENDING)
def search(
    console: Console,
    output: Output,
    remote: RemoteOptions,
    question: str,
    repo: str,
    terms: str,
    kind: str | None,
    top: int,
    candidates: int,
    mode: Mode,
    sections: bool,
    follow_links: bool,
    auth: bool,
    max_wait: int | None,
) -> None:
    """Find the issues and pull requests that answer QUESTION.

    GitHub gets the question's keywords. With a key, Jev gets the question and excerpts of the results, to rank them.
    """
    from jevkit.github.client import GitHub
    from jevkit.github.research import Search, search_issues

    repo, words, budget = parse_repository(repo), terms.split(","), output.budget_bytes
    request = Search(question, repo, words, kind, top, candidates, mode, sections, follow_links, budget, remote)
    with closing(GitHub(console.summary, auth, max_wait)) as client:
        fragments = search_issues(client, request, console.summary)
    output.show([{"kind": "query", "text": question}, *fragments])


@github.command("open", examples=[_OPEN])
@click.argument("issue", metavar="OWNER/NAME#NUMBER|URL")
@click.option(
    "--comments", type=click.IntRange(0), default=20, show_default=True, metavar="N", help="Comments to show."
)
@_github_options
@click.pass_obj
@output_options(formats=FORMATS)
def open_one(
    console: Console, output: Output, issue: str, comments: int, follow_links: bool, auth: bool, max_wait: int | None
) -> None:
    """Show an issue or a pull request with its first comments, and count the rest."""
    from jevkit.github.client import GitHub
    from jevkit.github.research import open_issue

    name, comment = parse_issue(issue)
    with closing(GitHub(console.summary, auth, max_wait)) as client:
        output.show(open_issue(client, name, comment, comments, follow_links, console.summary))


def main() -> None:
    run(github)
