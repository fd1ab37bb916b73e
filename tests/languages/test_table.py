import sys
import threading

import pytest
from support import PROJECT

from jevkit.errors import JevError
from jevkit.syntax import lexing
from jevkit.syntax.embedded import code_of
from jevkit.syntax.facts import extract
from jevkit.syntax.languages import LANGUAGES, language_of
from jevkit.syntax.levels import languages_by_level, level
from jevkit.syntax.lexing import Lexed, lex
from jevkit.syntax.notations import NOTATIONS
from jevkit.syntax.outline import outline


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("a/b.test.PY", "python"),
        ("views/cart.blade.php", "blade"),
        ("CMakeLists.txt", "cmake"),
        ("docs/notes.txt", "text"),
        ("web/.env.example", "dotenv"),
        ("Dockerfile.release", "dockerfile"),
        ("dockerfile.py", "python"),
        ("a.vala", "vala"),
        ("go.mod", "text"),
        ("shared.inc", "text"),
        ("v1.2/LICENSE", "text"),
    ],
)
def test_the_language_of_a_path(path, language):
    assert language_of(path) == language


def test_no_two_languages_claim_a_file_name():
    patterns = [pattern for language in LANGUAGES.values() for pattern in language.files.split()]
    assert len(patterns) == len(set(patterns))
    assert NOTATIONS.keys() <= LANGUAGES.keys()


def test_the_setting_comes_first_however_it_is_spelled():
    chosen = {"inc": "PHP", ".H": "c", "*.d.ts": "text", "Snakefile": "python"}
    paths = ["a.INC", "a.h", "a.d.ts", "a.ts", "x/Snakefile"]
    assert [language_of(path, chosen) for path in paths] == ["php", "c", "text", "typescript", "python"]


def test_an_unknown_language_in_the_setting_is_refused():
    with pytest.raises(JevError, match=r"languages\.extensions: there is no language pyton .* did you mean python"):
        language_of("other.go", {"inc": "pyton"})


def test_a_change_of_the_setting_reaches_the_index(repo):
    repo.write({"cart.inc": "<?php\nfunction total() { return 2; }\n"})
    assert "symbol" not in repo.run("jev-search", "total", "--json").fragments[0]
    mapped = repo.run("jev-search", "total", "--json", env={"JEVKIT_LANGUAGES_EXTENSIONS": "inc=php"})
    assert mapped.fragments[0]["symbol"] == "total"
    refused = repo.run("jev-search", "total", env={"JEVKIT_LANGUAGES_EXTENSIONS": "inc=phpp"})
    assert refused.status == 2 and "no language phpp" in refused.err


@pytest.mark.parametrize(
    ("first_line", "language"),
    [
        ("#!/bin/sh -e", "bash"),
        ("#! /usr/bin/env A=1 node", "javascript"),
        ("#!/usr/bin/other", "text"),
        ("sh", "text"),
    ],
)
def test_a_shebang_names_the_language(first_line, language):
    assert code_of(f"{first_line}\n", "text")[1] == language


def test_only_scripts_are_code_and_they_keep_their_bytes():
    text = (
        """<p>é</p><script src="a.js"/><script type="application/ld+json">{"a": 1}</script>\n<SCRIPT>run()</SCRIPT>"""
    )
    code, _ = code_of(text, "vue")
    assert code.split() == ["run()"] and code.encode().index(b"run") == text.encode().index(b"run")


def test_comments_and_annotations_belong_to_the_definition_below():
    text = "import x\n\n/// Doubles.\n@Deprecated\nint total(int n) {\n  return n;\n}\n"
    for language in ("dart", "groovy"):
        assert [(each.name, each.start, each.end) for each in outline(text, language)] == [("total", 3, 7)]


def test_a_definition_in_a_block_comment_is_not_in_the_graph():
    assert [each.name for each in extract("/*\nfn old() {}\n*/\nfn new() {}\n", "cairo").definitions] == ["new"]


def test_prose_data_and_the_index_of_a_notation_need_no_lexer(monkeypatch):
    monkeypatch.setattr(lexing, "_lex", lambda *_: pytest.fail("Pygments was used"))
    for name in "a.txt a.rst a.po a.json a.html a.css a.yaml a.tex a.twig a.unknown".split():
        outline("a:\n  b(1)\n", language_of(name))
        assert not extract("a:\n  b(1)\n", language_of(name)).definitions
    assert outline("proc a {} {}\n", "tcl")


def test_a_lexer_that_takes_too_long_is_given_up(monkeypatch):
    text = "x = 1 # note\n" * 20_000
    monkeypatch.setattr(lexing, "MOST_SECONDS", 0.01)
    assert lex(text, "r") == Lexed(text, [])


def test_other_threads_get_the_same_tokens():
    found = []
    thread = threading.Thread(target=lambda: found.append(lex("x # é\n", "r")))
    thread.start()
    thread.join()
    assert found == [lex("x # é\n", "r")] == [Lexed("x    \n", [])]


def test_levels():
    names = ["go", "vue", "ruby", "julia", "erlang", "vala", "toml", "csv"]
    assert list(map(level, names)) == "resolved resolved parsed parsed patterns lexed sections text".split()
    assert level("julia", with_grammar=False) == "patterns"
    assert "erlang" in languages_by_level()["patterns"]


def test_the_manual_is_current(folder):
    result = folder.run(sys.executable, "-P", PROJECT / "tools/languages_page.py", "--check")
    assert (result.status, result.err) == (0, "")
