"""GitHub's issues, pull requests and comments as text. Their lines are quoted, so none can pose as one of ours."""

from itertools import groupby

from jevkit.records import Record
from jevkit.render.coverage import coverage_line
from jevkit.render.escape import visible
from jevkit.render.plural import counted
from jevkit.render.report import Report

# A post is shown only if there is room for its heading and this much of its text.
_LEAST_BYTES = 120
# Kept for the closing lines, which say what is left out.
_CLOSING_BYTES = 120
_CUT = "  | [cut to fit the budget]"
_FLAG_NAMES = {"possible_conflict": "possible_conflict", "instruction_like": "instruction-like"}


def text_lines(report: Report) -> list[str]:
    """As many posts as fit, in order. Short texts are whole, and the long ones share the remaining bytes evenly."""
    fragments = [fragment for fragment in report.of("fragment") if "github" in fragment]
    posts = [list(group) for _, group in groupby(fragments, key=lambda fragment: fragment["path"])]
    coverage = visible(coverage_line(report, bool(fragments)), single_line=True)
    room = spare = report.budget_bytes - _size([coverage]) - _CLOSING_BYTES
    blocks: list[tuple[list[str], list[str]]] = []
    for post in posts:
        for fragment in post:
            blocks.append((_heading(fragment, fragment is post[0]), _quoted(fragment["text"])))
        added = blocks[-len(post) :]
        if (spare := spare - sum(_size(heading) + min(_size(text), _LEAST_BYTES) for heading, text in added)) < 0:
            del blocks[-len(post) :]
            break
    share = _even_share([_size(text) for _, text in blocks], room - sum(_size(heading) for heading, _ in blocks))
    lines = [line for heading, text in blocks for line in heading + _within(text, share)]
    lines.append("")
    if left_out := len({fragment["path"] for fragment in fragments[len(blocks) :]}):
        lines += [f"{left_out} more did not fit; raise --budget-bytes, or use --json."]
    if omitted := sum(post[0]["github"].get("comments_omitted", 0) for post in posts):
        lines += [f"{counted(omitted, 'more comment')} on GitHub; raise --comments."]
    return [*lines[1:], coverage]


def _heading(fragment: Record, is_first: bool) -> list[str]:
    facts = fragment["github"]
    lines = []
    if is_first:
        author = facts["author"] + (f" ({facts['role']})" if facts["role"] != "none" else "")
        about = [facts["type"].replace("_", " "), facts.get("state"), f"by {author}", f"updated {facts['updated']}"]
        about += [f"comments: {facts['comments']}"] if facts.get("comments") else []
        about += [f"relevance {fragment['score']:.2f}"] if fragment.get("judge") == "jev" else []
        lines += ["", f"{fragment['path']}  {fragment['symbol']}"] if "symbol" in fragment else [""]
        lines += [fragment["url"], ", ".join(filter(None, about))]
        lines += (
            [f"{fragment['path']} is claimed to be closed by {facts['claimed_by']}"] if "claimed_by" in facts else []
        )
        lines += [f"flag {_FLAG_NAMES.get(flag, flag)}: {why}" for flag, why in facts["flags"].items()]
    first, last = facts["range"]
    if last - first < facts["length"]:
        lines.append(f"partial body, characters {first}-{last} of {facts['length']}:")
    return [visible(line, single_line=True) for line in lines]


def _quoted(text: str) -> list[str]:
    return [f"  | {line}" if line else "  |" for line in visible(text).split("\n")] if text else []


def _size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _even_share(sizes: list[int], room: int) -> int:
    """The largest cap under which texts of these sizes fit the room together."""
    for done, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - done)):
            return share
        room -= size
    return max(sizes, default=0)


def _within(lines: list[str], most: int) -> list[str]:
    if _size(lines) <= most:
        return lines
    kept = "\n".join(lines).encode()[: most - len(_CUT) - 2].decode(errors="ignore")
    return [*kept.rstrip(" |\n").split("\n"), _CUT]
