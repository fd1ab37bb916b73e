"""Seeded properties of our own parsers and of chunking."""

import io
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import Repo, json_lines, validate

from jevkit.errors import JevError
from jevkit.rank.ranker import rank_fragments
from jevkit.records import Summary, dump, fragment, read_records
from jevkit.render.report import Report, render, select
from jevkit.sources.places import enclosing_fragments
from jevkit.sources.rg import rg_fragments
from jevkit.sources.trace import trace_fragments
from jevkit.syntax.chunks import CHUNK_BYTES, chunk_text
from jevkit.syntax.languages import CORE
from jevkit.tree.listing import list_files
from jevkit.tree.text import split_lines

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5)
SUMMARY = Summary().record()


def joined(pieces, separator="", most=40):
    return st.lists(st.sampled_from(pieces), max_size=most).map(separator.join)


def read(data):
    return list(read_records(io.BytesIO(data), summary := Summary())), summary


@given(st.lists(st.dictionaries(st.text(), values, max_size=3), max_size=3), st.binary())
def test_records_come_back_as_they_were_written(others, name):
    records = [other | {"kind": "note"} for other in others] + [{"kind": "file", "path": os.fsdecode(name)}]
    found, summary = read(b"".join(map(dump, [*records, SUMMARY])))
    assert found == records and summary.complete


@given(st.data())
def test_a_stream_cut_anywhere_is_never_whole(data):
    stream = b"".join(map(dump, [fragment("a.py", 1, 1, "茶"), SUMMARY]))
    with suppress(JevError):
        assert not read(stream[: data.draw(st.integers(0, len(stream) - 2))])[1].complete


@given(joined([*'{}[]:,"\\\n', '"kind"', '"summary"', '"x"', "1e999", "NaN", "9" * 5000, "\0", "\udcff", "\ufeff"]))
@example('{"kind":"x","n":1e999}')
@example("[" * 100_000)
def test_any_bytes_are_records_that_can_be_written_again_or_one_error(text):
    try:
        records, _ = read(text.encode(errors="surrogateescape"))
    except JevError as error:
        assert str(error).startswith("line ") and len(str(error)) < 300
    else:
        json.dumps(records, allow_nan=False)


@settings(max_examples=300)
@given(
    st.sampled_from(["status", "complete", "stops", "counts", "excluded", "notices", "runs", "details"]),
    values | st.dictionaries(st.sampled_from(["files", "judge", "match", "cost", "total", "x"]), values),
)
def test_a_summary_with_any_one_field_changed_is_refused_or_stays_valid(name, value):
    with suppress(JevError):
        _, summary = read(json_lines(SUMMARY | {name: value}).encode())
        validate(summary.record())
        assert "Coverage" in render(Report([], summary.record(), 8000), "text")


@settings(max_examples=300)
@given(st.sampled_from(["path", "start", "end", "text", "symbol", "defines", "score", "offset", "order"]), values)
def test_a_fragment_with_any_one_field_changed_is_refused_or_can_be_ranked_and_shown(name, value):
    with suppress(JevError):
        records, summary = read(json_lines(fragment("a.py", 1, 1, "teapot") | {name: value}).encode())
        rank_fragments("teapot", records, summary)
        assert "Coverage" in render(Report(select(records), summary.record(), 8000), "text")


CODE = [
    *("def f():", "class A:", "function g() {", "class B {", "fn h() {", "int k(void) {", "def m do", "f x = x"),
    *("}", "end", "# note", "// note", "/*", "*/", '"""', "@wrap", "```", "---", "<?php", "茶壶", "\r", "\f"),
    *("x = 1", " ", "    "),
    *("\n", "\n", "\n", "\n\n", "\n    ", "\n    y = 2" * 200, "word " * 500, "茶" * 700, " " * 2000),
]  # fmt: skip
languages = st.sampled_from([*(language.name for language in CORE), "markdown", "text", "vue", "sql"])


@settings(max_examples=400)
@given(joined(CODE), languages)
def test_chunks_cover_the_text_exactly_once_and_within_their_size(text, language):
    lines, chunks = split_lines(text), chunk_text(text, language)
    for chunk in chunks:
        assert 0 < len(chunk.text.encode()) <= CHUNK_BYTES
        if chunk.offset is None:
            assert chunk.text == "\n".join(lines[chunk.start - 1 : chunk.end])
        else:
            assert chunk.start == chunk.end and lines[chunk.start - 1].startswith(chunk.text, chunk.offset)
    assert "".join("".join(chunk.text for chunk in chunks).split()) == "".join(text.split())


@given(joined(CODE), st.sampled_from(["a.py", "a.js", "a.rs", "a.ex", "a.md", "a"]), st.sets(st.integers(-1, 12)))
def test_each_line_pointed_at_is_marked_in_a_fragment_that_holds_it(text, path, wanted):
    lines, marked = split_lines(text), set()
    for found in enclosing_fragments(path, text, wanted):
        assert all(found["start"] <= line <= found["end"] for line in found["marks"])
        marked.update(found["marks"])
    assert {line for line in wanted if 1 <= line <= len(lines) and lines[line - 1].strip()} <= marked <= wanted


@pytest.fixture
def small(repo):
    return repo.write({"src/a.py": "def f():\n    return 1\n", ".env": "A=1\n"})


def test_any_trace_gives_only_lines_of_the_projects_files(small):
    pieces = [
        'File "',
        '", line ',
        "src/a.py",
        "a.py",
        ".env",
        "../",
        "/",
        "\\",
        "\0",
        "at ",
        "file://",
        "%00",
        "\udcff",
    ]

    @given(joined([*pieces, *":() \n12٣", ":2", ":0", "9" * 30, "x" * 300, "\x1b[1m"], most=12))
    @example("a.py:2")
    def check(text):
        for found in trace_fragments(text, Summary(), str(small.path)):
            assert (found["path"], found["start"], found["end"]) == ("src/a.py", 1, 2)

    check()


def test_any_rg_message_gives_valid_fragments_or_one_error(small, monkeypatch):
    monkeypatch.chdir(small.path)
    names = st.sampled_from(["src/a.py", "src", ".env", "", "\0", "x" * 5000, "\ud800"]) | values
    paths = st.dictionaries(st.sampled_from(["text", "bytes"]), names) | values

    @settings(max_examples=300)
    @given(paths, st.integers(0, 3) | values)
    @example({"text": "src/a.py"}, 2)
    def check(path, line):
        message = {"type": "match", "data": {"path": path, "line_number": line}}
        with suppress(JevError):
            for found in rg_fragments(io.BytesIO(json_lines(message).encode()), Summary()):
                validate(found)
                assert found["path"] == "src/a.py"

    check()


def test_without_git_the_same_files_are_ignored_as_with_it():
    files = [f"{folder}{name}" for folder in ("", "a/", "a/b/", "b/", "b/a/a/") for name in ("x.go", "y", "b.c")]
    names = st.sampled_from(["a", "b", "y", "*", "**", "*.go", "?", "[ax]*"])
    rule = st.tuples(
        st.sampled_from(["", "!", "/", "!/"]),
        st.lists(names, min_size=1, max_size=3).map("/".join),
        st.sampled_from(["", "", "/", " "]),
    ).map("".join)
    rules = st.lists(rule, max_size=4).map("\n".join)
    with tempfile.TemporaryDirectory() as scratch:
        plain, tracked = (Repo(Path(scratch, name)).write(dict.fromkeys(files, "")) for name in ("plain", "tracked"))
        tracked.git("init", "-q")

        @settings(max_examples=200)
        @given(rules, rules)
        def check(top, inner):
            ours, gits = (
                list_files(str(tree.write({".gitignore": top, "a/.gitignore": inner}).path)).paths
                for tree in (plain, tracked)
            )
            assert ours == gits

        check()
