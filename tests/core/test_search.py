"""jev-search and jev-rank: what is found, and every option."""

import json

import pytest
from support import PROJECT, Repo


def search(tree, *arguments, **options):
    result = tree.run("jev-search", "--json", *arguments, **options)
    assert result.status == result.summary["status"]
    return result


def paths(result):
    return {found["path"] for found in result.fragments}


@pytest.mark.parametrize(
    ("query", "symbol"),
    [
        ("retry with backoff", "retry_with_backoff"),
        ("retryWithBackoff", "retry_with_backoff"),
        ("where is it checked that sessions expired", "Session"),
        ("total of the cart", "cartTotal"),
        ("TEAPOT", "Shop"),
    ],
)
def test_code_is_found_by_its_words_in_any_form(shop, query, symbol):
    result = search(shop, query)
    assert result.status == 0 and result.summary["complete"]
    assert (result.fragments[0]["symbol"], result.fragments[0]["judge"]) == (symbol, "lexical")
    assert "no key" in result.summary["details"]["why"]


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("会话过期在哪里处理", "zh.py"),
        ("再試行", "ja.py"),
        ("รหัสผ่าน", "th.py"),
        ("ПАРОЛЬ", "ru.py"),
        ("rate limit", "en.py"),
    ],
)
def test_words_that_are_not_spaced_as_the_query_spaces_them(repo, query, path):
    comments = {
        "zh": "检查用户会话是否已经过期",
        "ja": "失敗したら再試行する",
        "th": "ตรวจสอบรหัสผ่านของผู้ใช้",
        "ru": "проверить пароль",
    }
    repo.write({f"{name}.py": f"# {words}\npass\n" for name, words in (comments | {"en": "ratelimit"}).items()})
    assert search(repo, query).fragments[0]["path"] == path


@pytest.mark.parametrize(
    ("query", "folder_name"),
    [
        ("parse_config", "app/"),
        ("parse config", "app/"),
        ("where is the config parsed", "app/"),
        ("tests of parse_config", "tests/"),
        ("test for parsing the config", "tests/"),
    ],
)
def test_a_definition_comes_before_its_tests_unless_they_are_asked_for(repo, query, folder_name):
    repo.write({"app/settings.py": "def parse_config(path):\n    return load(path)\n"})
    for case in ("empty", "missing", "nested", "large", "broken"):
        repo.write({f"tests/test_{case}.py": f"def test_parse_config_{case}():\n    assert parse_config('{case}')\n"})
    assert search(repo, query).fragments[0]["path"].startswith(folder_name)


@pytest.mark.parametrize("query", ["how are records read from a stream", "Summary", "limit"])
def test_over_a_whole_root_search_and_the_pipeline_rank_alike(repo, query):
    sources = [path for folder in ("tree", "render", "config") for path in (PROJECT / "jevkit" / folder).glob("*.py")]
    repo.write({f"{path.parent.name}/{path.name}": path.read_bytes() for path in sources})
    piped = repo.sh(f"jev-walk | jev-chunk | jev-rank '{query}' --top 20 --explain").fragments
    assert len(piped) > 5 and search(repo, query, "--explain").fragments == piped


def test_the_whole_pipeline_runs_with_no_key_and_keeps_the_local_order(shop):
    result = shop.sh("jev-walk | jev-chunk | jev-rank retry | jev-pack | jev-score | jev-render --json")
    assert result.status == 0 and result.summary["complete"]
    assert [found["id"] for found in result.fragments] == [found["id"] for found in search(shop, "retry").fragments]


@pytest.mark.parametrize("line", ["jev-search zebra", "jev-walk | jev-chunk | jev-rank zebra | jev-render"])
def test_nothing_found_is_status_1_with_what_was_covered(shop, line):
    result = shop.sh(line)
    assert result.status == 1
    assert result.out.startswith("Nothing found. No searched file has the word zebra. Coverage: 5 files, complete.")


def test_a_miss_names_the_reasons_why_files_were_left_out(shop):
    answer = shop.write({"a.bin": b"zebra\0", "a.lock": "zebra"}).run("jev-search", "zebra").out
    assert "5 files (2 excluded: binary, lock_file)" in answer


def test_every_way_to_give_the_query(shop, tmp_path):
    expected = search(shop, "retry", "web")
    (tmp_path / "query").write_bytes("retry\r\n".encode("utf-16"))
    assert paths(expected) == {"web/poll.go"}
    assert search(shop, "web", "--query", "retry") == expected
    assert search(shop, "--query-file", tmp_path / "query", "--scope", "web") == expected
    assert search(shop, "--query-file", "-", "--path", "web", stdin="retry\n") == expected
    assert paths(search(shop, "--", "--retry", "web")) == {"web/poll.go"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("shop", "shop/retry.py"),
        ("web/poll.go README.md", "web/poll.go"),
        ("--lang go", "web/poll.go"),
        ("--language py", "shop/retry.py"),
        ("--lang Go,javascript", "web/cart.js web/poll.go"),
        ("-g *.js", "web/cart.js"),
        ("--glob web/** -g !*.js", "web/poll.go"),
        ("-g !web", "shop/retry.py"),
        ("shop --lang go", ""),
    ],
)
def test_paths_languages_and_globs_narrow_a_search(shop, options, expected):
    assert paths(search(shop, "retry cart", *options.split())) == set(expected.split())


def test_a_narrow_search_finds_what_the_whole_root_would_crowd_out(repo):
    repo.write({f"many/retry{number}.py": "def retry(): retry()\n" for number in range(200)})
    result = search(repo.write({"few/a.py": "x = 1  # may retry one day\n"}), "retry", "few")
    assert paths(result) == {"few/a.py"} and result.summary["counts"]["files"] == 1
    assert len(search(repo, "retry", "--top", 180).fragments) == 180


def test_a_subfolder_is_searched_alone_with_paths_from_there(shop):
    assert paths(search(shop, "retry", cwd="web")) == {"poll.go"}
    assert paths(search(shop, "retry", "..", cwd="web")) == {"poll.go", "../shop/retry.py"}


def test_several_roots_rank_as_one(shop, tmp_path):
    Repo(tmp_path / "other").write({"web/poll.go": "func retryForever() {}\n", "b.py": "pass\n"}).git("init", "-q")
    both = search(shop, "retry", "--root", ".", "--root", "../other")
    assert paths(both) == {"shop/retry.py", "web/poll.go", "../other/web/poll.go"}
    assert both.summary["counts"]["files"] == 7
    scores = [found["score"] for found in both.fragments]
    assert scores == sorted(scores, reverse=True)
    assert search(shop, "retry", ".", "../other").fragments == both.fragments
    assert paths(search(shop, "retry", "--root", ".", "--root", "../other", "--lang", "py")) == {"shop/retry.py"}
    assert paths(search(shop, "retry", "../other/web", "--root", ".", "--root", "../other")) == {"../other/web/poll.go"}


def test_a_root_inside_another_repeats_no_result(shop):
    nested = search(shop, "retry", "--root", "web", "--root", ".", "--root", "web/..")
    assert sorted(found["id"] for found in nested.fragments) == sorted(
        found["id"] for found in search(shop, "retry").fragments
    )
    assert nested.summary["counts"]["files"] == search(shop, "retry").summary["counts"]["files"]


def test_an_ignored_root_inside_another_is_searched(repo):
    repo.write({".gitignore": "out/\n", "out/a.py": "teapot = 1\n"})
    assert paths(search(repo, "teapot", "--root", ".", "--root", "out")) == {"out/a.py"}


def test_a_nested_clone_that_is_also_named_is_walked_once(repo):
    Repo(repo.path / "lib").write({"a.py": "a = 1\n", "b.py": "b = 1\n"}).git("init", "-q")
    for named in ("lib", "lib/a.py"):
        assert sorted(file["path"] for file in repo.run("jev-walk", ".", named).of("file")) == ["lib/a.py", "lib/b.py"]


def test_terms_find_what_the_query_misses(shop):
    assert search(shop, "wobble").status == 1
    assert search(shop, "wobble", "--terms", "cartTotal,zebra").fragments[0]["symbol"] == "cartTotal"


def test_top_and_explain(shop):
    (found,) = search(shop, "retry", "--top", 1, "--explain").fragments
    assert sum(found["explain"].values()) == pytest.approx(found["score"], abs=0.05)
    assert "; score " in shop.run("jev-search", "retry", "--explain").out


def test_records_are_not_cut_to_the_budget(shop):
    assert search(shop, "retry", "--budget-bytes", 300) == search(shop, "retry")


def test_lexical_mode_says_so(shop):
    assert search(shop, "retry", "--mode", "lexical").summary["details"]["why"] == "--mode lexical"


def test_json_is_one_document_of_the_same_records(shop):
    *records, summary = search(shop, "retry").records
    assert json.loads(shop.run("jev-search", "retry", "--format", "json").out) == {
        "records": records,
        "summary": summary,
    }


def test_paths_only(shop):
    names = shop.run("jev-search", "retry", "-l").out.splitlines()
    assert sorted(names) == ["shop/retry.py", "web/poll.go"]
    assert shop.run("jev-search", "retry", "-0").out == "".join(f"{name}\0" for name in names)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "QUERY"),
        ((" ",), "the query is empty"),
        (("retry", "nowhere"), "nowhere: no such file"),
        (("retry", "--root", "README.md"), "a root must be a folder"),
        (("retry", "shop", "--root", "web"), "outside the root"),
        (("retry", "--lang", "klingon"), "no language klingon"),
        (("retry", "--top", "0"), "--top"),
        (("retry", "--mode", "jev"), "no key"),
        (("--query", "a", "--query-file", "README.md"), "either"),
    ],
)
def test_a_mistake_gets_one_line(shop, arguments, cause):
    result = shop.run("jev-search", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1) and cause in result.err


def test_a_credential_file_is_not_searched_even_by_name(shop):
    result = search(shop.write({".env": "PASSWORD=hunter2\n"}), "hunter2", ".env", ".")
    assert result.status == 1 and ".env: skipped" in result.err


def test_bad_bytes_are_mentioned_only_where_they_may_matter(shop):
    shop.write({"old.txt": b"caf\xe9 menu\n"})
    assert shop.run("jev-search", "retry with backoff").err == ""
    for query in ("menu", "café"):
        assert "old.txt: not valid UTF-8" in shop.run("jev-search", query).err


def test_an_extension_can_be_mapped_to_a_language_after_indexing(repo):
    repo.write({"a.pyish": "def teapot():\n    pass\n"})
    assert "symbol" not in search(repo, "teapot").fragments[0]
    mapped = search(repo, "teapot", "--lang", "python", env={"JEVKIT_LANGUAGES_EXTENSIONS": "pyish=python"})
    assert mapped.fragments[0]["symbol"] == "teapot"


def test_lines_that_end_with_cr_alone_get_a_notice_until_they_are_mended(repo):
    repo.write({"mac.py": b"def teapot():\r    pass\r"})
    assert "mac.py: its lines end with CR alone" in search(repo, "teapot").err
    assert "mac.py: its lines end with CR alone" in repo.run("jev-chunk", ".").err
    assert not search(repo.write({"mac.py": b"def teapot():\r\n    pass\r\n"}), "teapot").err


def test_a_query_with_bytes_that_are_not_utf8_is_searched(shop):
    assert "shop/retry.py" in paths(search(shop, "retry_with_backoff caf\udce9_x"))


@pytest.mark.parametrize("query", ["=>", "???", "😀"])
def test_a_query_with_no_word_says_so(shop, query):
    result = search(shop, query)
    assert result.status == 1 and "no word" in result.err
