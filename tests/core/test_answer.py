"""The answer as text, Markdown and vimgrep."""

import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import json_lines

from jevkit.records import Summary, fragment
from jevkit.render.report import Report, render


def test_a_hit_is_a_whole_function_with_real_line_numbers_and_its_short_helper(shop):
    answer = shop.run("jev-search", "retry with backoff", "shop").out
    hit, helper, footer = re.split(r"\n\n", answer)
    heading, *rows = hit.split("\n")
    source = (shop.path / "shop/retry.py").read_text().split("\n")
    assert heading == "1. shop/retry.py:17-26 retry_with_backoff (complete)"
    assert rows == [f"{number}  {source[number - 1]}" for number in range(17, 27)]
    assert re.match(r"Called by 1: shop/retry.py:\d+-\d+ jitter \(complete\)", helper)
    assert footer.startswith("Coverage: 2 files, complete. Ranked by words: no key") and footer.count("\n") == 1


def test_a_helper_comes_without_the_small_functions_beside_it(repo):
    small = "def unrelated():\n    return 'the longer of the two'\n\n# Rounds down.\ndef whole_cups(n):\n    return n\n"
    repo.write({"units.py": small, "a.py": "def brew(teapot):\n    return whole_cups(teapot)\n"})
    helper = repo.run("jev-search", "teapot").out.split("\n\n")[1]
    assert helper.split("\n")[:2] == ["Called by 1: units.py:4-6 whole_cups (complete)", "4  # Rounds down."]


@pytest.mark.parametrize(("steps", "label"), [(100, "1-102 brew (complete)"), (1000, "(partial: of lines 1-1002)")])
def test_a_part_is_widened_to_its_function_or_says_that_it_is_partial(repo, steps, label):
    repo.write({"a.py": "def brew():\n" + "    step = 1 + 2 + 3 + 4\n" * steps + "    return teapot\n"})
    answer = repo.run("jev-search", "teapot").out
    assert answer.partition("\n")[0].endswith(label) and f"\n{steps + 2}      return teapot\n" in answer


def test_other_places_quote_their_matching_line_and_can_be_opened(repo):
    body = "def brew():\n" + "    step = 1 + 2 + 3 + 4\n" * 40 + "    return warm(teapot)\n"
    answer = repo.write({f"m{number}.py": body for number in range(15)}).run("jev-search", "warm the teapot").out
    excerpts, _, rest = answer.partition("Other likely places:\n")
    places = re.findall(r"(?m)^(\d+)\. (m\d+\.py):1-42 brew  42: return warm\(teapot\)$", rest)
    assert len(answer.encode()) <= 8000 and excerpts.count("(complete)") + len(places) == 15
    pack = re.search(rf"\n{len(places)} not shown in full: jev expand (\w+)\n\Z", rest)[1]
    number, path = places[-1]
    assert repo.run("jev", "expand", pack, number).out.startswith(f"{number}. {path}:1-42 brew (complete)")


@pytest.mark.parametrize(
    ("query", "remark"),
    [
        ("retry with backoff", "Coverage"),
        (
            "retry the zebra crossing",
            "Weak match: try the code's own words, or --terms. No searched file has the words zebra, c",
        ),
        ("retry with backoff cart_price", "No searched file has the word cart_price."),
    ],
)
def test_the_last_line_says_how_far_to_trust_the_answer(shop, query, remark):
    footer = shop.run("jev-search", query).out.splitlines()[-1]
    assert footer.startswith(remark) if remark == "Coverage" else remark in footer


def on_terminal(tree, *command, **env):
    screen, terminal = pty.openpty()
    process = subprocess.Popen(command, cwd=tree.path, stdout=terminal, env=os.environ | {"TERM": "xterm"} | env)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert process.wait() == 0
    return shown.decode().replace("\r\n", "\n")


def test_colour_is_for_terminals_that_want_it_and_changes_no_text(shop):
    plain, coloured = shop.run("jev-search", "retry").out, on_terminal(shop, "jev-search", "retry")
    assert "\x1b" not in plain and "\x1b[" in coloured and re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain
    assert on_terminal(shop, "jev-search", "retry", NO_COLOR="1") == plain


@pytest.mark.parametrize("options", [(), ("--format", "markdown"), ("--format", "vimgrep"), ("-l",)])
def test_control_characters_never_come_out_raw(repo, options):
    text = "teapot = '\x1b]0;title\x07 \x9b2J \u202e \r'\n".encode()
    repo.write({f"a\x1b[2J{number}.py": text for number in range(12)})
    answer = repo.run("jev-search", "teapot", *options).out
    assert "x1b" in answer and not re.search("[\x1b\x07\x9b\u202e\r]", answer)


def test_markdown_cannot_be_broken_out_of(repo):
    repo.write({"[a](b).md": "# <img src=x> teapot\n\n```\ncode\n```\n"})
    heading, _, fence, *_ = repo.run("jev-search", "teapot", "--format", "markdown").out.split("\n")
    assert heading == r"### 1\. \[a\](b).md:1-5 \<img src=x\> teapot (complete)" and fence == "````markdown"


def test_vimgrep_points_at_the_definition_or_the_marked_lines(shop):
    result = shop.run("jev-search", "retry with backoff", "--top", 1, "--format", "vimgrep")
    assert result.out == "shop/retry.py:19:1:def retry_with_backoff(call, attempts=5):\n"
    result = shop.sh("jev-chunk --from trace | jev-render --format vimgrep", stdin="shop/retry.py:23: boom\n")
    assert result.out == "shop/retry.py:23:13:return call()\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [((), "b c a"), (("--top", 2), "b c"), (("--min-score", 2), "b c"), (("--keep-order",), "a b c")],
)
def test_render_drops_duplicates_sorts_and_selects(folder, options, expected):
    records = [fragment(path, 1, 1, "x", score=score) for path, score in (("a", 1), ("b", 0), ("c", 2), ("b", 3))]
    result = folder.run("jev-render", "--json", *options, stdin=json_lines(*records, Summary().record()))
    assert [found["path"] for found in result.fragments] == expected.split()


def test_render_lists_files_and_skips(repo):
    result = repo.write({"a.py": "x", ".env": "x"}).sh("jev-walk --skipped | jev-render")
    assert result.out == ".env (skipped: secret)\na.py\nCoverage: 1 file (1 excluded), complete.\n"


texts = st.lists(
    st.sampled_from(["teapot", "\n", "\n", "茶" * 90, "\x1b" * 50, "`" * 9, "x\n" * 99, "_" * 2000]), max_size=8
)
hits = st.lists(st.tuples(st.sampled_from(["a.py", "茶/" * 60, "b_*.md"]), texts.map("".join)), max_size=25)


@settings(max_examples=200)
@given(hits, st.integers(300, 9000), st.sampled_from(["text", "markdown"]), st.booleans())
def test_an_answer_keeps_to_its_budget_and_owns_up_to_what_it_leaves_out(hits, budget, format_name, is_ranked):
    records = [
        fragment(path, 1000 * number, 1000 * number + text.count("\n"), text, score=1 if is_ranked else None)
        for number, (path, text) in enumerate(hits, 1)
    ]
    summary = Summary()
    summary.count("files", 123_456)
    summary.details |= {"query": "teapot", "judge": "lexical", "match": "weak", "absent": ["a_b" * 50] * 5}
    summary.details["why"] = "no key (run jev init --global, or set TYPESAFE_API_KEY)"
    answer = render(Report(records, summary.record(), budget), format_name)
    assert len(answer.encode()) <= budget
    assert (answer.count("(complete)") < len(records)) == ("not shown in full" in answer)
