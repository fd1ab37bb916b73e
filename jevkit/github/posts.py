"""Issues, pull requests and comments, and ranges of their bodies as fragments."""

from typing import NamedTuple

from jevkit.github.flags import flags
from jevkit.github.names import IssueName
from jevkit.records import Record, fragment

# Character offsets in a body as GitHub sends it: the first, and the one after the last.
type Range = tuple[int, int]


class Post(NamedTuple):
    issue: IssueName
    path: str
    url: str
    title: str | None
    body: str
    # The fragment's `github` field.
    facts: Record

    def excerpt(self, span: Range | None = None) -> Record:
        """A fragment of the body; without `span`, all of it."""
        first, last = span or (0, len(self.body))
        text = self.body[first:last].replace("\r\n", "\n").removesuffix("\n")
        start = self.body.count("\n", 0, first) + 1
        column = first - self.body.rfind("\n", 0, first) - 1
        cuts_a_line = column or self.body[last : last + 1] not in ("", "\r", "\n")
        return fragment(
            self.path,
            start,
            start + text.count("\n"),
            text,
            offset=column if span and cuts_a_line else None,
            symbol=self.title,
            url=self.url,
            github=self.facts | {"range": [first, last], "length": len(self.body)},
        )


def issue_post(item: Record) -> Post:
    # Not the name that was asked for: a repository may be renamed and an issue transferred.
    issue = IssueName("/".join(item["repository_url"].split("/")[-2:]), item["number"])
    body, state = item.get("body") or "", _state(item)
    labels = tuple(label if isinstance(label, str) else label.get("name", "") for label in item["labels"])
    facts = {
        "type": "pull_request" if "pull_request" in item else "issue",
        "state": state,
        **_authorship(item),
        "labels": list(labels),
        "comments": item["comments"],
        "flags": flags(f"{item['title']}\n{body}", state, labels),
    }
    return Post(issue, str(issue), item["html_url"], item["title"], body, facts)


def comment_post(issue: IssueName, item: Record) -> Post:
    body = item.get("body") or ""
    facts = {"type": "comment", **_authorship(item), "flags": flags(body)}
    return Post(issue, f"{issue}#issuecomment-{item['id']}", item["html_url"], None, body, facts)


def _authorship(item: Record) -> Record:
    # GitHub shows a deleted account as "ghost".
    author = item["user"]["login"] if item["user"] else "ghost"
    return {"updated": item["updated_at"], "author": author, "role": item.get("author_association", "NONE").lower()}


def _state(item: Record) -> str:
    if item["state"] == "open":
        return "draft" if item.get("draft") else "open"
    if "pull_request" not in item:
        return f"closed: {reason.replace('_', ' ')}" if (reason := item.get("state_reason")) else "closed"
    if "merged_at" not in item["pull_request"]:
        return "closed"
    return "merged" if item["pull_request"]["merged_at"] else "closed: not merged"
