"""jev-chunk: each source of fragments, and each core language."""

import re
from pathlib import Path

import pytest
from support import json_lines

from jevkit.syntax.chunks import CHUNK_BYTES
from jevkit.syntax.languages import CORE, language_of

SAMPLES = dict(re.findall(r"(?ms)^=== (\S+)\n(.*?)(?=^=== |\Z)", Path(__file__).with_name("samples.txt").read_text()))
# Enough that a function stands as a fragment of its own.
PADDING = "x" * 300


def places(result):
    assert result.status == 0, result.err
    return [(found["path"], found.get("symbol"), found.get("marks")) for found in result.fragments]


def assert_verbatim(fragments, text):
    lines = text.split("\n")
    for found in fragments:
        assert found["text"] == "\n".join(lines[found["start"] - 1 : found["end"]])


def test_every_core_language_is_cut_at_its_functions_with_their_comments(folder):
    assert {language_of(name) for name in SAMPLES} == {language.name for language in CORE}
    texts = {name: text.replace("PADDING", PADDING) for name, text in SAMPLES.items()}
    fragments = folder.write(texts).run("jev-chunk", ".").fragments
    for name, text in texts.items():
        assert_verbatim(own := [found for found in fragments if found["path"] == name], text)
        (total,), (pay,) = (
            [found for found in own if found.get("symbol", "").endswith(end)] for end in ("total", "pay")
        )
        assert "Sums it" in total["text"] and "Charges it" not in total["text"], name
        assert "Charges it" in pay["text"].partition("\n")[0], name


def test_a_large_class_is_cut_at_its_methods_and_a_large_function_says_what_it_is_part_of(folder):
    method = f"    @cached\n    def NAME(self):\n        return '{PADDING * 3}'\n\n"
    text = "class Cart:\n" + "".join(method.replace("NAME", name) for name in "abc")
    text += "def long():\n" + "    step = 1 + 2 + 3 + 4 + 5\n" * 150
    fragments = folder.write({"a.py": text}).run("jev-chunk", "a.py").fragments
    assert_verbatim(fragments, text)
    assert next(found for found in fragments if found["symbol"] == "Cart.b")["text"].startswith("    @cached")
    parts = [found for found in fragments if found["symbol"] == "long"]
    assert len(parts) > 1 and all(found["whole"] == [14, 164] for found in parts)


def test_markdown_is_cut_at_headings_but_not_inside_code(folder):
    text = f"# Install\n\n{PADDING}\n\n```sh\n# no heading\n```\n\nUsage\n-----\n\n{PADDING}\n"
    fragments = folder.write({"a.md": text}).run("jev-chunk", ".").fragments
    assert [(found["symbol"], found["start"], found["end"]) for found in fragments] == [
        ("Install", 1, 7),
        ("Usage", 9, 12),
    ]


def test_other_text_is_cut_at_blank_lines(folder):
    paragraph = "some words on a line\n" * 30
    fragments = folder.write({"NOTES": "\n".join([paragraph] * 8)}).run("jev-chunk", ".").fragments
    assert len(fragments) > 1 and all(found["start"] % 31 == 1 for found in fragments)


CHINESE = f"def first():\n    return '{PADDING}'\n\n\n# 检查会话是否过期\ndef expired():\n    return '{PADDING}'\n"


def test_wide_characters_shift_no_name_or_line(folder):
    _, found = folder.write({"a.py": CHINESE}).run("jev-chunk", ".").fragments
    assert (found["symbol"], found["start"], found["end"]) == ("expired", 5, 7)
    assert_verbatim([found], CHINESE)


@pytest.mark.parametrize("command", ["jev-chunk .", "jev-search 会话过期 --json"])
def test_encodings_and_line_ends_change_nothing(folder, command):
    expected = folder.write({"a.py": CHINESE}).sh(command)
    assert expected.fragments
    windows = CHINESE.replace("\n", "\r\n")
    for data in (windows.encode("utf-8-sig"), windows.encode("utf-16"), ("\ufeff" + CHINESE).encode("utf-16-be")):
        assert folder.write({"a.py": data}).sh(command) == expected


def test_only_a_line_feed_ends_a_line(folder):
    text = f"a = '\x0c\x85\u2028\r{PADDING}'\ndef last():\n    return '{PADDING}'\n"
    fragments = folder.write({"a.py": text.encode()}).run("jev-chunk", ".").fragments
    assert (fragments[-1]["symbol"], fragments[-1]["start"]) == ("last", 2)


def test_bad_bytes_are_replaced_and_named(folder):
    result = folder.write({"a.py": b"# caf\xe9\nx = 1\n"}).run("jev-chunk", ".")
    assert result.fragments[0]["text"] == "# caf\ufffd\nx = 1" and "a.py: not valid UTF-8" in result.err


def test_one_long_line_passes_no_cap(folder):
    line = "echo 茶壶 teapot; " * 5500
    fragments = folder.write({"a.sh": line}).run("jev-chunk", ".").fragments
    assert "".join(found["text"] for found in fragments) == line
    for found in fragments:
        assert len(found["text"].encode()) <= CHUNK_BYTES and line.startswith(found["text"], found["offset"])
    assert 0 < len(folder.run("jev-search", "teapot").raw) <= 8000
    batches = folder.sh("jev-chunk . | jev-pack teapot").raw.split(b"\n")
    assert len(batches) > 2 and max(map(len, batches)) < 256 * 1024


def test_a_pipeline_and_a_path_give_the_same_however_many_workers_there_are(repo):
    repo.write({f"m{number:03}.py": f"x = {number}\n" for number in range(100)})
    piped = repo.sh("jev-walk | jev-chunk")
    assert [found["text"] for found in piped.fragments] == [f"x = {number}" for number in range(100)]
    assert piped.records == repo.run("jev-chunk", ".").records


def test_fields_added_to_a_file_reach_its_fragments(shop):
    result = shop.run("jev-chunk", stdin=json_lines({"kind": "file", "path": "web/cart.js", "owner": "ann"}))
    assert '"owner":"ann"' in result.out.partition("\n")[0]


@pytest.mark.parametrize(
    "listing",
    [
        "./a b.py\ncafé.py\nsub\n".encode(),
        "a b.py\0café.py\0".encode(),
        "a b.py\r\ncafé.py\r\n".encode("utf-8-sig"),
        "a b.py\r\ncafé.py\r\n".encode("utf-16"),
        " a b.py \n  \ncafé.py".encode(),
        b'a b.py\n"caf\\303\\251.py"\n',
    ],
)
def test_lists_of_paths(folder, listing):
    folder.write(dict.fromkeys(("a b.py", "café.py", "sub/c.py"), "pass\n"))
    assert [place[0] for place in places(folder.run("jev-chunk", "--from", "paths", stdin=listing))] == [
        "a b.py",
        "café.py",
    ]


def test_a_listed_file_that_is_missing_fails_and_a_credential_is_not_read(folder):
    result = folder.write({".env": "A=1", "a.py": "x"}).run("jev-chunk", "--from", "paths", stdin="b.py\n.env\na.py\n")
    assert result.status == 2 and [found["path"] for found in result.fragments] == ["a.py"]
    assert "b.py: no such file" in result.err and ".env: skipped" in result.err


@pytest.mark.parametrize(
    ("options", "symbol"), [((), None), (("--language", "py"), "f"), (("--language", "Python"), "f")]
)
def test_raw_text(folder, options, symbol):
    result = folder.run("jev-chunk", "--from", "text", *options, stdin="def f():\n    pass\n")
    assert places(result) == [("-", symbol, None)]


@pytest.mark.parametrize(
    ("options", "cause"), [(("--from", "text", "--language", "klingon"), "klingon"), (("--from", "rg", "."), "--from")]
)
def test_wrong_options(folder, options, cause):
    result = folder.run("jev-chunk", *options, stdin="x")
    assert result.status == 2 and cause in result.err


@pytest.mark.needs("rg")
def test_rg_matches_become_their_functions(shop):
    result = shop.sh("rg --json -C1 'attempt|^import' . | jev-chunk --from rg")
    assert result.summary["complete"]
    assert places(result) == [("shop/retry.py", None, [1, 2]), ("shop/retry.py", "retry_with_backoff", [19, 21, 25])]
    assert result.fragments[1]["text"].startswith("# Each wait")
    cut = shop.sh("rg --json attempt . | head -2 | jev-chunk --from rg")
    assert cut.fragments and cut.summary["stops"] == ["no_summary"]
    assert shop.sh("rg --json zebra . | jev-chunk --from rg | jev-render").out.startswith("No fragments.")


@pytest.mark.parametrize("command", ["git diff | jev-chunk --from diff", "jev-chunk --diff HEAD"])
def test_a_changed_line_is_named_by_its_own_definition(repo, command):
    text = "import os\n\ndef f():\n    return 1\n\nLIMIT = 1\nLONGER_NAME = 'a longer value'\n"
    repo.write({"a.py": text}).commit().write({"a.py": text.replace("os", "re").replace("1", "2")})
    assert places(repo.sh(command)) == [("a.py", None, [1]), ("a.py", "f", [4]), ("a.py", "LIMIT", [6])]


@pytest.mark.parametrize(
    "message",
    [
        '  File "/srv/ci/build/src/my app/cart.py", line 2, in total',
        "\x1b[1m\x1b[31msrc/my app/cart.py\x1b[0m:2: AssertionError",
        "    at total (file:///srv/src/my%20app/cart.py:2:9)",
        'File\xa0"cart.py",\xa0line\xa02',
        "  --> src/my app/cart.py:2:5",
        "\tat Cart.total(cart.py:2)",
        "   at Cart.Total() in C:\\ci\\src\\my app\\cart.py:line 2",
        "cart.py(2,5): error TS2304: Cannot find name",
        "cart.py:2:5: error: expected ';'",
        "[ERROR] cart.py:[2,5] cannot find symbol",
        "Fatal error: Uncaught Error in cart.py on line 2",
        "cart.py:2:in `total'",
    ],
)
def test_messages_of_compilers_and_runtimes(repo, message):
    repo.write({"src/my app/cart.py": "def total():\n    return 1\n"})
    assert places(repo.run("jev-chunk", "--from", "trace", stdin=message)) == [("src/my app/cart.py", "total", [2])]


def test_a_real_traceback_gives_the_projects_frames_in_order(repo):
    repo.write(
        {
            "main.py": "import tools\ndef start():\n    tools.parse()\nstart()\n",
            "tools.py": "import json\ndef parse():\n    json.loads('')\n",
            "decoder.py": "pass\n" * 500,
        }
    )
    result = repo.sh("python -B main.py 2>&1 | jev-chunk --from trace")
    assert places(result) == [("main.py", None, [4]), ("main.py", "start", [3]), ("tools.py", "parse", [3])]
    assert result.summary["counts"]["frames_elsewhere"]


def test_a_trace_reaches_no_secret_and_nothing_outside_the_root(repo, tmp_path):
    (tmp_path / "outside.py").write_text("private = 1\n")
    result = repo.write({".env": "A=1\n"}).run("jev-chunk", "--from", "trace", stdin=".env:1\n../outside.py:1\n")
    assert places(result) == [] and "names no line" in result.err


def test_a_file_too_dense_for_a_syntax_tree_is_cut_as_plain_text(repo):
    head = f"int first(void) {{ return {PADDING}; }}\n"
    repo.write({"small.c": head + "1,2,3,4,\n" * 100, "dense.c": head + "1,2,3,4,\n" * 101_000})
    assert places(repo.run("jev-chunk", "small.c"))[0] == ("small.c", "first", None)
    assert set(places(repo.run("jev-chunk", "dense.c"))) == {("dense.c", None, None)}
