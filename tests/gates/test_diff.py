"""jev-chunk --from diff"""

import difflib
import io
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import validate

from jevkit.errors import JevError
from jevkit.records import Summary, dump
from jevkit.sources.diff import diff_fragments

BEFORE = "def f(x):\n    a = 1\n    b = 2\n    c = 3\n    d = 4\n    e = 5\n    return x\n"
AFTER = BEFORE.replace("return x", "return -x")
HUNK = "@@ -1 +1 @@\n-old\n+new\n"


def read(repo, diff, cwd="."):
    summary = Summary()
    data = diff if isinstance(diff, bytes) else diff.encode()
    return list(diff_fragments(io.BytesIO(data), summary, str(repo.path / cwd))), summary


@pytest.fixture
def edited(repo):
    return repo.write({"a/f.py": BEFORE}).commit().write({"a/f.py": AFTER})


@pytest.mark.parametrize(
    "command",
    [
        "git diff",
        "git diff -U0",
        "git -c diff.noprefix diff",
        "git -c diff.mnemonicPrefix diff",
        "git diff --src-prefix=before/ --dst-prefix=the-after/",
        "git diff --stat -p",
        "git diff | sed 's/$/\\r/'",
        "git diff | iconv -t UTF-16",
        "git show HEAD:a/f.py > a/f.py.orig; diff -u a/f.py.orig a/f.py",
        "git show HEAD:a/f.py | diff -u --label a/a/f.py --label b/a/f.py - a/f.py",
        "git -c user.name=T -c user.email=t@example.invalid commit -qam Edit && git format-patch -1 --stdout",
    ],
)
def test_an_applied_diff_gives_the_whole_function(edited, command):
    (fragment,), summary = read(edited, edited.sh(command).raw)
    validate(fragment)
    assert (fragment["path"], fragment["symbol"], fragment["marks"]) == ("a/f.py", "f", [7])
    assert fragment["text"] == AFTER.rstrip()
    assert fragment["patch"].endswith("-    return x\n+    return -x")
    assert summary.complete


@pytest.mark.parametrize("command", ["git diff", "git diff --relative"])
def test_paths_start_from_the_working_directory(edited, command):
    (fragment,), _ = read(edited, edited.sh(command, cwd="a").raw, cwd="a")
    assert (fragment["path"], fragment["symbol"]) == ("f.py", "f")


def test_a_diff_that_is_not_applied_gives_its_own_lines(edited):
    diff = edited.git("diff")
    (fragment,), _ = read(edited.write({"a/f.py": BEFORE}), diff)
    assert (fragment["start"], fragment["end"], fragment["marks"]) == (4, 7, [7])
    assert fragment["text"].endswith("return -x")


@pytest.mark.parametrize("setting", ["diff.noprefix=false", "diff.noprefix=true", "core.quotePath=false"])
def test_odd_names_renames_and_modes(repo, setting):
    names = ["x b/y.py", "two words.py", 'q"é.py', "tab\t.py", "back\\slash", "b/b", " lead", "index 1"]
    repo.write(dict.fromkeys(names, "old\n") | {"from é.py": BEFORE, "run me": "x\n", "gone.py": "bye\n"}).commit()
    repo.write(dict.fromkeys(names, "new\n") | {"empty file": ""}).git("mv", "from é.py", "to b.py")
    (repo.path / "run me").chmod(0o755)
    (repo.path / "gone.py").unlink()
    fragments, _ = read(repo, repo.commit().git("-c", setting, "show"))
    assert {fragment["path"]: fragment["change"] for fragment in fragments} == dict.fromkeys(names, "modified") | {
        "empty file": "added",
        "from é.py": "deleted",
        "gone.py": "deleted",
        "run me": "modified",
        "to b.py": "renamed",
    }


def test_a_name_that_is_not_utf8(repo):
    name = os.fsdecode(b"caf\xe9.py")
    assert [f["path"] for f in read(repo, repo.write({name: "x\n"}).commit().git("show"))[0]] == [name]


def test_lines_that_look_like_headers_are_content(repo):
    repo.write({"f.sql": "-- a/x\n"}).commit().write({"f.sql": "++ b/x\ndiff --git a/y b/y\n@@ -1 +1 @@\n\f\x85\r.\n"})
    (fragment,), _ = read(repo, repo.git("diff"))
    assert fragment["patch"] == "@@ -1,1 +1,4 @@\n--- a/x\n+++ b/x\n+diff --git a/y b/y\n+@@ -1 +1 @@\n+\f\x85\r."


def test_a_recursive_diff_of_two_folders(folder):
    folder.write({"old/a": "1\n", "new/a": "2\n", "old/gone": "x\n", "new/made": "y\n"})
    fragments, _ = read(folder, folder.sh("diff -ruN old new").raw, cwd="new")
    assert [(f["path"], f["change"]) for f in fragments] == [("a", "modified"), ("gone", "deleted"), ("made", "added")]


def test_a_diff_cannot_read_a_file_outside_the_root_or_an_ignored_one(repo, tmp_path):
    (tmp_path / "outside.py").write_text("new\nprivate = 1\n")
    repo.write({".gitignore": "local.py\n", "local.py": "new\nprivate = 1\n"})
    for name in ("../outside.py", tmp_path / "outside.py", "local.py"):
        (fragment,), _ = read(repo, f"--- {name}\n+++ {name}\n{HUNK}")
        assert fragment["text"] == "new"


def test_credentials_and_text_called_binary_are_unjudged(repo):
    repo.write({".env": "A=1\n", ".gitattributes": "*.py -diff\n", "evil.py": "x\n", "logo.png": b"\x89\0\xff\xfe"})
    fragments, summary = read(repo, repo.commit().git("show"))
    assert [fragment["path"] for fragment in fragments] == [".gitattributes"]
    assert (summary.stops, summary.excluded) == (["unjudged"], {"secret": 1, "no_patch": 1, "binary": 1})


def test_ignore_rules_hold_unless_the_diff_edits_them(repo):
    repo.write({".jevignore": "evil.py\n", "evil.py": "x\n"}).commit()
    assert [fragment["path"] for fragment in read(repo, repo.git("show"))[0]] == [".jevignore", "evil.py"]
    assert read(repo, repo.git("show", "--", "evil.py"))[0] == []


def test_a_move_into_an_ignored_folder_is_still_seen_to_leave(repo):
    repo.write({".jevignore": "old/\n", "old/keep": "", "f.py": BEFORE}).commit().git("mv", "f.py", "old/f.py")
    (fragment,), _ = read(repo, repo.git("diff", "HEAD"))
    assert (fragment["path"], fragment["change"]) == ("f.py", "deleted")


def test_an_empty_diff_is_partial_since_git_may_have_failed(repo):
    assert read(repo, "")[1].stops == ["no_input"]


@pytest.mark.parametrize(
    ("diff", "cause"),
    [
        ("fatal: bad revision\n", "not a unified diff"),
        ("\x1b[1mdiff --git a/x b/x\x1b[m\n", "--no-color"),
        ("--- a/x\r+++ b/x\r", "CR alone"),
        ("diff --cc x\n@@@ -1 -1 +1 @@@\n", "combined diff"),
        ("--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n a\n", "cut short"),
        ("diff --git a/x b/x\nindex 1..2 100644\n", "cut short"),
        ("diff --git a/x b/x\nnew file mode 100644\n--- /dev/null\n+++ b/x\n", "cut short"),
    ],
)
def test_bad_input_is_refused(repo, diff, cause):
    with pytest.raises(JevError, match=cause):
        read(repo, diff)


LINES = st.lists(
    st.sampled_from(
        ["", "  ", "def f():", "class C:", "    def m(self):", "    a()", "        b()", "-- x", "é" * 800]
    ),
    max_size=25,
)


def changed_lines(patch):
    """The changed lines of a patch, with the numbers that its own headers give them."""
    for line in patch:
        if header := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
            old, new = int(header[1]), int(header[2])
            continue
        if line[0] in "+-":
            yield new if line[0] == "+" else old, line
        old, new = old + (line[0] != "+"), new + (line[0] != "-")


@settings(max_examples=200)
@given(old=LINES, new=LINES, context=st.integers(0, 3), is_applied=st.booleans())
def test_every_changed_line_is_in_exactly_one_patch_under_its_own_number(folder, old, new, context, is_applied):
    folder.write({"f.py": "".join(line + "\n" for line in new).encode()})
    name = "f.py" if is_applied else "elsewhere.py"
    diff = list(difflib.unified_diff(old, new, name, name, n=context, lineterm=""))
    fragments, _ = read(folder, "".join(line + "\n" for line in diff))
    found = [line for fragment in fragments for line in changed_lines(fragment["patch"].split("\n"))]
    assert sorted(found) == sorted(changed_lines(diff[2:]))
    for fragment in fragments:
        assert all(fragment["start"] <= mark <= fragment["end"] for mark in fragment["marks"])
        if is_applied or fragment["text"]:
            assert fragment["text"] == "\n".join(new[fragment["start"] - 1 : fragment["end"]])


PIECES = [
    *(
        f"{start} {name}"
        for start in ("---", "+++", "rename from", "rename to", "copy to", "diff --git a/f", "diff --git")
        for name in ("a/f", "b/f", "/dev/null", '"\\0"', '"b/\\303"', '"', "", "\0", "b/", "..")
    ),
    *("new file mode 100644", "deleted file mode 100644", "old mode 1", "index 1..2", "GIT binary patch"),
    *("@@ -1 +1 @@", "@@ -0,0 +1 @@", "@@ -1 +0,0 @@", "@@ -0 +0 @@", "@@ -0,0 +0,0 @@", "@@ -99999999999 +9,0 @@"),
    *("-a", "+b", " c", "", "\\ No newline at end of file", "Binary files a/f and b/f differ", HUNK.strip()),
]
WHOLE = [
    f"diff --git a/f b/f\n--- a/f\n+++ b/f\n{HUNK}",
    "diff --git a/f b/f\nnew file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+new\n",
    "diff --git a/f b/f\ndeleted file mode 100644\n--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n",
    f"diff --git a/e b/f\nrename from e\nrename to f\n--- a/e\n+++ b/f\n{HUNK}",
    f"--- f\n+++ f\n{HUNK}",
]
DAMAGE = st.tuples(st.integers(0, 8), st.integers(0, 1), st.sampled_from(PIECES) | st.text(max_size=8))


@settings(max_examples=500)
@given(diff=st.sampled_from(WHOLE), damages=st.lists(DAMAGE, max_size=3))
def test_a_damaged_diff_gives_fragments_or_one_clear_error(folder, diff, damages):
    lines = diff.split("\n")
    for at, replaced, line in damages:
        lines[at : at + replaced] = [line]
    try:
        fragments, _ = read(folder.write({"f": "new\n"}), "\n".join(lines))
    except JevError as error:
        assert "diff" in str(error) and "\n" not in str(error)
        return
    for fragment in fragments:
        validate(fragment)
        assert dump(fragment)
