"""How people name repositories and issues, and which issues a pull request says that it closes."""

import re
from typing import NamedTuple

from jevkit.errors import JevError

_REPOSITORY = r"(?:(?:https?://)?(?:www\.)?github\.com/)?(?P<repo>[\w-]+/(?!\.\.?(?![\w.-]))[\w.-]+?)"
_NUMBER = r"(?:#|/issues/|/pull/)(?P<number>[1-9]\d{0,9})\b"
_CLOSING = rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+(?:{_REPOSITORY})?{_NUMBER}"
# GitHub links nothing in code or in comments, where templates keep their "Fixes #123".
_UNLINKED = r"(?s)<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|`[^`\n]*`"


class IssueName(NamedTuple):
    repo: str
    number: int

    def __str__(self) -> str:
        return f"{self.repo}#{self.number}"


def parse_repository(text: str) -> str:
    if match := re.fullmatch(rf"{_REPOSITORY}(?:\.git)?/?", text.strip(), re.ASCII):
        return match["repo"]
    raise JevError(f"{text}: a repository is OWNER/NAME, or its URL")


def parse_issue(text: str) -> tuple[IssueName, int | None]:
    """The issue, and the id of a comment if the text points at one."""
    tail = r"(?:[/?][^#\s]*)?(?:#issuecomment-(?P<comment>\d{1,19})|#\S*)?"
    if match := re.fullmatch(_REPOSITORY + _NUMBER + tail, text.strip(), re.ASCII):
        return IssueName(match["repo"], int(match["number"])), int(match["comment"]) if match["comment"] else None
    raise JevError(f"{text}: an issue or a pull request is OWNER/NAME#NUMBER, or its URL")


def claimed_closed(name: IssueName, body: str) -> list[IssueName]:
    """The issues of the same repository that follow one of GitHub's closing keywords in a pull request's body."""
    numbers = (
        int(match["number"])
        for match in re.finditer(_CLOSING, re.sub(_UNLINKED, "\n", body), re.ASCII | re.IGNORECASE)
        if (match["repo"] or name.repo).lower() == name.repo.lower()
    )
    return [IssueName(name.repo, number) for number in dict.fromkeys(numbers) if number != name.number]
