"""What the ranking by words is meant to do, each with a tree in which the plain reading would do otherwise."""

import pytest


def paths(repo, query):
    return [hit["path"] for hit in repo.run("jev-search", "--json", query).fragments]


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("check expiry", "expiration"),
        ("check authentication", "auth"),
        ("check context", "ctx"),
        ("check ctx", "context"),
    ],
)
def test_a_word_finds_its_other_forms(repo, query, written):
    repo.write(
        {"a.py": "def check(value):\n    return value\n", "b.py": f"def check({written}):\n    return {written}\n"}
    )
    assert paths(repo, query)[0] == "b.py"


def test_a_vague_word_counts_for_less_than_a_common_one_that_names_the_subject(repo):
    repo.write({f"use{n}.py": "cookie = 1\n" for n in range(2)} | {f"other{n}.py": "x = 1\n" for n in range(20)})
    repo.write({"a.py": "def fix(value):\n    return value\n", "b.py": "def cookie(value):\n    return value\n"})
    assert paths(repo, "please fix cookie")[-1] == "a.py"


@pytest.mark.parametrize("query", ["where is reverse defined", "definition of reverse", "def reverse"])
def test_asking_where_a_name_is_defined_is_asking_for_the_name(repo, query):
    repo.write(
        {
            "definitions.py": "def defined_in_reverse(definition):\n    return reverse(definition.defined)\n",
            "urls.py": "def reverse(view):\n    return view.url\n",
        }
    )
    assert paths(repo, query)[0] == "urls.py"


def test_a_project_s_own_code_comes_before_a_vendored_copy(repo):
    source = "def parse_header(line):\n    return line.split(':')\n"
    repo.write({"lib/vendor/http.py": source, "lib/web/http.py": source})
    assert paths(repo, "parse a header") == ["lib/web/http.py", "lib/vendor/http.py"]
