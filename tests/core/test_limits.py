"""Input past a limit is refused by name, before it is read or held in full."""

import pytest
from support import json_lines

# Endless input would pass this cap on memory in a moment.
CAPPED = "ulimit -d 400000; ulimit -t 60; "


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        *((f"{name} < /dev/zero", "line_bytes") for name in ("jev-chunk", "jev-rank x", "jev-score", "jev-render")),
        *((f"jev-chunk --from {source} < /dev/zero", "line_bytes") for source in ("paths", "rg", "trace", "text")),
        ("yes '[' | head -65 | tr -d '\\n' > x; yes ']' | head -65 | tr -d '\\n' >> x; jev-render < x", "nesting"),
        ("yes '[' | head -1000000 | tr -d '\\n' | jev-render", "nesting"),
        ("yes | jev-search --query-file -", "query_chars"),
        ("touch a b c; JEVKIT_LIMITS_FILES=2 jev-search x", "files"),
        ("git init -q; touch a b c; JEVKIT_LIMITS_FILES=2 jev-walk", "files"),
    ],
)
def test_a_limit_is_named(folder, line, limit):
    result = folder.sh(CAPPED + line)
    assert result.status == 2 and result.err.count("\n") == 1 and f"limits.{limit}" in result.err


@pytest.mark.parametrize("command", ["jev-chunk .", "jev-search teapot --json"])
def test_a_huge_file_is_skipped_unread_and_the_limit_can_be_moved(folder, command):
    folder.write({"a.py": "teapot = 1\n", "huge.txt": "teapot\n"})
    with open(folder.path / "huge.txt", "ab") as huge:
        huge.truncate(2**34)
    result = folder.sh(CAPPED + command)
    assert len(result.fragments) == 1 and result.summary["excluded"] == {"too_large": 1}
    assert folder.sh(command, env={"JEVKIT_LIMITS_FILE_BYTES": "5"}).summary["excluded"] == {"too_large": 2}


@pytest.mark.parametrize("command", ["jev-chunk", "jev-score"])
def test_a_streaming_filter_answers_before_its_input_ends(folder, command):
    record = json_lines({"kind": "note", "text": "x" * 50_000}).strip()
    result = folder.sh(f"{CAPPED} yes '{record}' | {command} | head -200 | wc -l")
    assert (result.out.strip(), result.err) == ("200", "")
