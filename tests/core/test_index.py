"""Whatever happens to the tree or the cache, a search answers as a fresh index would."""

import itertools
import os
import random
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Repo

from jevkit.records import Summary
from jevkit.search.find import Request, search
from jevkit.tree.walk import find_scopes

WORDS = "teapot kettle brew pour steep warm cup leaf".split()
SEARCH = ("jev-search", "brew the teapot", "--json")


def module(seed):
    pick = random.Random(seed).choices
    body = "def {}_{}():\n    return '{}'\n\n"
    return "".join(body.format(*pick(WORDS, k=2), " ".join(pick(WORDS, k=60))) for _ in range(3))


@pytest.fixture
def tree(repo):
    return repo.write({f"m{number}.py": module(number) for number in range(40)})


@pytest.fixture
def cache(isolated):
    return isolated / ".cache/jevkit"


@pytest.fixture
def fresh(tmp_path):
    """What an index that is built now, in a cache of its own, answers."""
    numbers = itertools.count()

    def answer(tree):
        result = tree.run(*SEARCH, env={"XDG_CACHE_HOME": str(tmp_path / f"fresh{next(numbers)}")})
        assert result.fragments
        return result

    return answer


def indexes(cache):
    return [path for path in (cache / "index").iterdir() if path.is_dir()]


def test_the_index_is_private_and_outside_the_tree(shop, cache):
    assert shop.run("jev-search", "retry").status == 0
    assert shop.git("status", "--porcelain", "--ignored") == b""
    assert len(indexes(cache)) == 1 and cache.stat().st_mode & 0o077 == 0


def test_one_folder_by_several_spellings_has_one_index(shop, cache, tmp_path):
    (link := tmp_path / "link").symlink_to(shop.path)
    for cwd, options in ((".", ()), ("web", ()), (link, ()), ("..", ("--root", "link/")), ("..", ("link/web/..",))):
        assert shop.run("jev-search", "retry", *options, cwd=cwd).status == 0
    assert len(indexes(cache)) == 1


def found_in(tree, query):
    """In this process, so that an edit can follow within the clock's tick."""
    summary = Summary()
    request = Request(query, find_scopes([], base=str(tree.path)), mode="lexical")
    return search(request, summary), summary.record()


def test_an_edit_of_the_same_size_and_time_is_seen_also_after_another_refresh(repo):
    path = repo.path / "a.py"
    for turn, word in enumerate(["teapot", "kettle", "saucer"] * 4):
        path.write_text(f"{word} = 1\n")
        os.utime(path, (1e9, 1e9))
        if turn % 2:
            repo.write({"b.py": f"other = {turn}\n"})
        assert [found["text"] for found in found_in(repo, word)[0]] == [f"{word} = 1"]


def test_a_refreshed_index_answers_as_a_rebuilt_one(tmp_path, monkeypatch):
    names = st.sampled_from(["a.py", "b.py", "sub/a.py", "sub/c.md", "vendor/d.py"])
    contents = st.integers(0, 5).map(module) | st.sampled_from(["", b"\0", b"teapot \xe9", "# @generated\nteapot"])
    rules = st.tuples(
        st.sampled_from([".gitignore", ".jevignore", "sub/.jevignore", "go.mod"]),
        st.sampled_from(["a.py", "sub/", "!*.py"]) | st.none(),
    )
    steps = st.lists(st.dictionaries(names, contents | st.none(), max_size=3) | rules.map(lambda rule: dict([rule])))
    numbers = itertools.count()

    @settings(max_examples=10)
    @given(steps.map(lambda steps: steps[:5]), st.booleans())
    def check(steps, in_git):
        tree = Repo(tmp_path / f"tree{next(numbers)}")
        if in_git:
            tree.git("init", "-q")
        for edits in [{"a.py": module(0), "sub/a.py": module(1), "vendor/d.py": module(2)}, *steps]:
            for name, content in edits.items():
                (tree.path / name).unlink(missing_ok=True) if content is None else tree.write({name: content})
            # Long enough for the index to trust a file's times, so that the next step is a true refresh.
            time.sleep(0.06)
            monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "kept"))
            refreshed = found_in(tree, "brew the teapot")
            monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / f"fresh{next(numbers)}"))
            assert refreshed == found_in(tree, "brew the teapot")

    check()


def test_a_process_that_stays_and_a_command_both_see_an_edit_after_a_rebuild(shop, cache):
    assert found_in(shop, "retry")[0]
    shutil.rmtree(cache)
    assert shop.run("jev-search", "retry").status == 0
    shop.write({"new.py": "zebra = 1\n"})
    assert found_in(shop, "zebra")[0] == shop.run("jev-search", "zebra", "--json").fragments != []


def test_an_indexer_that_is_killed_leaves_nothing_wrong(tree, cache, fresh):
    started, chance = time.monotonic(), random.Random(1)
    fresh(tree)
    whole_run = time.monotonic() - started
    for turn in range(int(os.environ.get("KILLS", 6))):
        if turn % 3 == 0:
            shutil.rmtree(cache, ignore_errors=True)
        tree.write({f"m{number}.py": module(chance.random()) for number in chance.sample(range(40), 30)})
        with subprocess.Popen(SEARCH, cwd=tree.path, stdout=subprocess.DEVNULL) as process:
            # The first part of a run only imports.
            time.sleep(whole_run * chance.uniform(0.3, 1))
            process.send_signal(signal.SIGKILL)
        assert tree.run(*SEARCH) == fresh(tree)


@pytest.mark.parametrize("harm", ["delete", "truncate", "overwrite"])
def test_a_damaged_index_is_rebuilt(tree, cache, harm):
    expected = tree.run(*SEARCH)
    for path in sorted((cache / "index").rglob("*"), key=lambda path: -path.stat().st_size)[:3]:
        if path.is_file():
            data = path.read_bytes()
            path.unlink()
            if harm != "delete":
                path.write_bytes(data[: len(data) // 2] if harm == "truncate" else b"x" * len(data))
    assert tree.run(*SEARCH) == expected


@pytest.mark.parametrize("is_built", [False, True])
def test_with_no_room_on_disk_a_search_runs_in_memory(tree, fresh, is_built):
    if is_built:
        tree.run(*SEARCH)
        tree.write({"m0.py": module("edited")})
    result, expected = tree.run("sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *SEARCH), fresh(tree)
    assert result.fragments == expected.fragments and result.err.count("\n") == 1 and "in memory" in result.err
    assert tree.run(*SEARCH) == expected


@pytest.mark.parametrize("is_built", [False, True])
def test_with_a_read_only_cache_a_search_still_sees_edits(tree, cache, fresh, unprivileged, is_built):
    tree.run(*SEARCH) if is_built else cache.mkdir(parents=True)
    tree.write({"new.py": "def brew_teapot(): pass\n"}).run("chmod", "-R", "a-w", cache)
    result, text = tree.run(*unprivileged, *SEARCH), tree.run(*unprivileged, *SEARCH[:2])
    tree.run("chmod", "-R", "u+w", cache)
    assert result.fragments == fresh(tree).fragments and "in memory" in result.err
    assert text.status == 0 and text.out.endswith("raise --budget-bytes\n")


def test_sixteen_searches_at_once_while_files_change(tree, fresh):
    finished = threading.Event()

    def edit():
        for turn in itertools.count():
            tree.write({f"m{turn % 40}.py": module(turn + 100), f"new{turn % 3}.py": module(turn)})
            (tree.path / f"new{(turn + 1) % 3}.py").unlink(missing_ok=True)
            if finished.wait(0.02):
                return

    with ThreadPoolExecutor(17) as pool:
        editing = pool.submit(edit)
        try:
            results = list(pool.map(lambda _: tree.run(*SEARCH), range(16)))
        finally:
            finished.set()
        editing.result()
    for result in results:
        assert (result.status, result.err) == (0, "") and result.fragments and result.summary["complete"]
    assert tree.run(*SEARCH) == fresh(tree)


def test_the_index_of_a_root_long_unused_is_removed(shop, cache, tmp_path):
    shop.run("jev-search", "retry")
    (old,) = indexes(cache)
    for path in (cache / "index").iterdir():
        os.utime(path, (1e9, 1e9))
    Repo(tmp_path / "other").write({"a.py": "retry"}).run("jev-search", "retry")
    assert len(indexes(cache)) == 1 and not old.exists()
