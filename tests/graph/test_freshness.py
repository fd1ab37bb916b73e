"""Stored facts are only a cache: no history of a tree changes an answer about it."""

import tempfile
from pathlib import Path

from graph.asking import ask, sites
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Repo

from jevkit.config.folders import cache_folder

MODULES = st.sampled_from(["a", "b", "c"])
PATHS = st.sampled_from(["a.py", "b.py", "c.py", "c/__init__.py", "a.txt"])
# Several have the same length, so that an edit may leave the size as it was.
STATEMENTS = st.sampled_from(
    [
        "def work(): pass",
        "def rest(): work()",
        "def rest(): walk()",
        "from {} import work",
        "from {} import work as walk",
        "from {} import *",
        "import {} as other\ndef main(): other.work()",
        "class Base:\n    def work(self): rest()",
        "from {} import Base\nclass Child(Base):\n    def work(self): pass",
        "def main(base: Base): base.work()",
    ]
)
TEXTS = st.lists(st.builds(str.format, STATEMENTS, MODULES), min_size=1, max_size=4).map("\n".join)
CHANGES = st.one_of(
    st.tuples(st.just("write"), PATHS, TEXTS),
    st.tuples(st.just("rename"), PATHS, PATHS),
    st.tuples(st.just("delete"), PATHS, st.none()),
)
QUESTIONS = [("find-usages", "work"), ("callees", "main"), ("impact", "work"), ("overrides", "Base")]


def answers(repo):
    return [ask(repo, *question) for question in QUESTIONS]


def apply(repo, action, path, detail):
    if action == "write":
        repo.write({path: detail})
    elif (file := repo.path / path).exists():
        (repo.path / "c").mkdir(exist_ok=True)
        file.rename(repo.path / detail) if action == "rename" else file.unlink()


@settings(max_examples=20)
@given(st.tuples(TEXTS, TEXTS, TEXTS), st.lists(CHANGES, min_size=1, max_size=5))
def test_answers_after_any_changes_equal_those_of_a_fresh_index(texts, changes):
    with tempfile.TemporaryDirectory() as scratch:
        used = Repo(Path(scratch, "used")).write(dict(zip(("a.py", "b.py", "c.py"), texts, strict=True)))
        for change in changes:
            answers(used)
            apply(used, *change)
        files = {str(path.relative_to(used.path)): path.read_bytes() for path in used.path.rglob("*.*")}
        assert answers(used) == answers(Repo(Path(scratch, "fresh")).write(files))


def test_damaged_facts_are_read_again(shop):
    before = sites(ask(shop, "who-calls", "total"))
    entries = list(Path(cache_folder()).glob("index/*/facts/*"))
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-20])
    assert entries and before and sites(ask(shop, "who-calls", "total")) == before
