"""Search a repository's issues and pull requests, or open one."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from jevkit.errors import JevError
from jevkit.github.client import GitHub, Refused
from jevkit.github.names import IssueName, claimed_closed
from jevkit.github.posts import Post, comment_post, issue_post
from jevkit.github.query import keywords, queries
from jevkit.github.sections import evidence_sections, opening
from jevkit.judge.options import Mode, RemoteOptions, why_local
from jevkit.rank.question import check_query
from jevkit.rank.ranker import rank_fragments
from jevkit.records import FOUND, NOTHING_FOUND, Record, Summary, fragment

_MOST_LINKS = 5
# Fewer candidates than this leave the ranking little to choose from.
_ENOUGH = 8
# About what a result's title, state and URL take in text.
_HEADING_BYTES = 200


class Search(NamedTuple):
    question: str
    repo: str
    terms: Sequence[str]
    # "issue", "pull-request", or None for both.
    kind: str | None
    top: int
    candidates: int
    mode: Mode
    sections: bool
    follow_links: bool
    budget_bytes: int
    remote: RemoteOptions


def search_issues(github: GitHub, search: Search, summary: Summary) -> list[Record]:
    """Excerpts of the best issues and pull requests, best first."""
    check_query(search.question)
    search = search._replace(remote=search.remote._replace(public=True))
    if search.mode == "jev" and (why := why_local(search.remote)):
        raise JevError(f"--mode jev cannot run: {why}")
    posts = _candidates(github, search, summary)
    summary.count("issues", len(posts))
    if not posts:
        summary.worsen(NOTHING_FOUND)
        return []
    shown = _ranked(posts, search, summary)[: search.top]
    seen = {hit["path"] for hit in shown}
    fragments = []
    for hit in shown:
        post = posts[hit["path"]]
        standing = {name: hit[name] for name in ("score", "judge")}
        fragments += [excerpt | standing for excerpt in _excerpts(post, search)]
        for linked in _linked(github, post, seen, summary) if search.follow_links else ():
            fragments += _excerpts(linked, search)
    return fragments


def open_issue(
    github: GitHub, name: IssueName, comment: int | None, comments: int, follow_links: bool, summary: Summary
) -> list[Record]:
    """The whole body, the first `comments` comments, and the comment with that id if it is a later one."""
    post = _issue(github, name)
    base = f"repos/{post.issue.repo}/issues"
    items: list[Record] = []
    try:
        if comments and post.facts["comments"]:
            for page in github.pages(f"{base}/{post.issue.number}/comments", comments):
                items += page[: comments - len(items)]
        if comment and all(item["id"] != comment for item in items):
            item = github.get(f"{base}/comments/{comment}")
            if not item["issue_url"].endswith(f"/{post.issue.number}"):
                raise JevError(f"comment {comment} belongs to another issue")
            items.insert(0, item)
    except JevError as error:
        summary.fail(f"{post.issue}: comments are missing: {error}", "github")
    omitted = max(0, post.facts["comments"] - len(items))
    summary.count("comments", len(items))
    summary.count("comments_omitted", omitted)
    posts = [post._replace(facts=post.facts | {"comments_omitted": omitted})]
    posts += [comment_post(post.issue, item) for item in items]
    posts += _linked(github, post, {post.path}, summary) if follow_links else ()
    return [post.excerpt() for post in posts]


def _issue(github: GitHub, name: IssueName) -> Post:
    try:
        post = issue_post(github.get(f"repos/{name.repo}/issues/{name.number}"))
    except Refused as refusal:
        cause = {404: "there is no such public issue or pull request", 410: "it was deleted"}.get(refusal.status)
        raise JevError(f"{name}: {cause or refusal}") from None
    github.require_public(post.issue.repo)
    return post


def _candidates(github: GitHub, search: Search, summary: Summary) -> dict[str, Post]:
    """In GitHub's order. Each wider query costs a request, so it runs only while there are too few."""
    # GitHub refuses some kinds of token a search of issues and pull requests together.
    kinds = [search.kind] if search.kind or not github.authenticated else ["issue", "pull-request"]
    posts: dict[str, Post] = {}
    asked = summary.details["github_queries"] = []
    try:
        for words in queries(keywords(search.question, search.terms)):
            for kind in kinds:
                asked.append(query := f"repo:{search.repo} {f'is:{kind} ' if kind else ''}{words}")
                for post in _results(github, query, max(search.candidates, search.top), summary):
                    github.require_public(post.issue.repo)
                    posts.setdefault(post.path, post)
            if len(posts) >= max(search.top, _ENOUGH):
                break
    except JevError as error:
        if not posts:
            raise
        summary.stop("github", f"the search stopped early: {error}")
    return posts


def _results(github: GitHub, query: str, wanted: int, summary: Summary) -> Iterator[Post]:
    for page in github.pages("search/issues", wanted, q=query, advanced_search="true"):
        if page["incomplete_results"]:
            summary.stop("incomplete_results", "GitHub's search timed out, so some matches may be missing")
        summary.details["github_matches"] = max(page["total_count"], summary.details.get("github_matches", 0))
        yield from map(issue_post, page["items"][:wanted])
        wanted -= len(page["items"])


def _ranked(posts: dict[str, Post], search: Search, summary: Summary) -> list[Record]:
    """One scored record for each post. GitHub also searches comments, so a post without a word in common stays."""
    whole = [_digest(post, post.body) for post in posts.values()]
    hits = rank_fragments(search.question, whole, summary, extra_terms=search.terms, mode=search.mode)
    summary.status = FOUND
    matched, floor = {hit["path"] for hit in hits}, min((hit["score"] for hit in hits), default=0)
    hits += [digest | {"score": floor, "judge": "lexical"} for digest in whole if digest["path"] not in matched]
    size = sum(len(digest["text"].encode(errors="replace")) + _HEADING_BYTES for digest in whole)
    summary.details["why"] = f"--mode {search.mode}"
    if search.mode == "auto" and (len(hits) == 1 or (len(hits) <= search.top and size <= search.budget_bytes)):
        summary.details["why"] = "all the results fit, so Jev was not asked"
        return hits

    from jevkit.judge.rerank import judge_fragments

    def shortened(hit: Record) -> Record:
        post = posts[hit["path"]]
        first = opening(post.body)
        later = [span for span in evidence_sections(post.body, search.question) if span[1] > first[1]]
        return hit | _digest(post, "\n…\n".join(post.body[slice(*span)] for span in [first, *later]))

    return judge_fragments(search.question, list(map(shortened, hits)), search.remote, summary, ".", search.mode)


def _digest(post: Post, body: str) -> Record:
    """What a judge reads. It is never shown, since a title is no line of the body."""
    text = f"{post.title}\n\n{body}".replace("\r\n", "\n")
    return fragment(post.path, 1, text.count("\n") + 1, text, symbol=post.title, url=post.url)


def _excerpts(post: Post, search: Search) -> list[Record]:
    question = " ".join([search.question, *search.terms])
    return list(map(post.excerpt, evidence_sections(post.body, question) if search.sections else [opening(post.body)]))


def _linked(github: GitHub, post: Post, seen: set[str], summary: Summary) -> Iterator[Post]:
    """The issues that a pull request says it closes, less those in `seen`, which they join."""
    if post.facts["type"] != "pull_request":
        return
    names = [name for name in claimed_closed(post.issue, post.body) if str(name) not in seen]
    if len(names) > _MOST_LINKS:
        summary.notice(f"{post.issue} claims to close {len(names)} more issues; the first {_MOST_LINKS} are shown")
    for name in islice(names, _MOST_LINKS):
        seen.add(str(name))
        try:
            linked = _issue(github, name)
        except JevError as error:
            summary.stop("github_link", f"a link from {post.issue} was not followed: {error}")
        else:
            yield linked._replace(facts=linked.facts | {"claimed_by": post.path})
