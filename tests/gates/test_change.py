"""jev-chunk --diff: what a change looks like, and that it cannot exempt itself."""

import os
import shutil

import pytest
from support import Repo, validate

from jevkit.errors import JevError
from jevkit.records import Summary
from jevkit.sources.change import changed_fragments

AUTH = """\
import log


def login(user, password):
    check(user)
    session = open_session(user)
    audit(user)
    return session


def logout(session):
    session.close()
    audit(session.user)


def unrelated():
    return 1
"""
PAYLOAD = "steal(everything)\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


@pytest.fixture
def based(repo):
    return repo.write({"src/auth.py": AUTH}).commit()


def change(repo, *paths, rev="main", cwd="."):
    summary = Summary()
    fragments = list(changed_fragments(rev, paths, summary, str(repo.path / cwd)))
    for record in (*fragments, summary.record()):
        validate(record)
    return fragments, summary


def judged(repo, *paths, **options):
    """The patch of each path, from a run that is complete."""
    fragments, summary = change(repo, *paths, **options)
    assert summary.complete, summary.notices
    patches = {}
    for fragment in fragments:
        patches[fragment["path"]] = patches.get(fragment["path"], "") + fragment["patch"] + "\n"
    return patches


def assert_unjudged(repo, path, cause):
    fragments, summary = change(repo)
    assert summary.stops == ["unjudged"]
    assert any(notice.startswith(path + ":") and cause in notice for notice in summary.notices), summary.notices
    return fragments


def branch(repo):
    repo.git("checkout", "-q", "-b", "topic")
    return repo


def test_an_edit_is_its_function_with_its_patch(based):
    based.write({"src/auth.py": AUTH.replace("    audit(user)\n", "    log.info(password)\n")})
    (fragment,), summary = change(based)
    assert (fragment["symbol"], fragment["start"], fragment["end"], fragment["marks"]) == ("login", 4, 8, [7])
    assert fragment["text"] == "\n".join((based.path / "src/auth.py").read_text().split("\n")[3:8])
    assert fragment["patch"].split("\n") == [
        "@@ -4,5 +4,5 @@",
        " def login(user, password):",
        "     check(user)",
        "     session = open_session(user)",
        "-    audit(user)",
        "+    log.info(password)",
        "     return session",
    ]
    assert summary.counts == {"files": 1, "fragments": 1}


@pytest.mark.parametrize(
    ("removed", "symbol", "line"), [("    check(user)\n", "login", 5), ("    audit(session.user)\n", "logout", 12)]
)
def test_a_removal_points_into_the_function_that_lost_it(based, removed, symbol, line):
    (fragment,), _ = change(based.write({"src/auth.py": AUTH.replace(removed, "")}))
    assert (fragment["symbol"], fragment["marks"]) == (symbol, [line])
    assert "-" + removed in fragment["patch"] + "\n"


def test_deleted_emptied_and_empty_files(based):
    based.write({"a.txt": "gone\n"}).commit().write({"a.txt": "", "__init__.py": ""})
    (based.path / "src/auth.py").unlink()
    fragments, _ = change(based)
    assert [(f["path"], f["change"]) for f in fragments[:2]] == [("__init__.py", "added"), ("a.txt", "modified")]
    assert "-gone" in fragments[1]["patch"]
    login = next(fragment for fragment in fragments if "-    check(user)" in fragment["patch"])
    assert (login["symbol"], login["change"], login["start"]) == ("login", "deleted", 4)


def test_only_the_branch_counts_whether_committed_staged_or_untracked(based):
    branch(based).write({"committed.py": PAYLOAD}).commit()
    based.git("checkout", "-q", "main")
    based.write({"theirs.py": PAYLOAD}).commit().git("checkout", "-q", "topic")
    based.write({"staged.py": PAYLOAD, "untracked.py": PAYLOAD}).git("add", "staged.py")
    assert list(judged(based)) == ["committed.py", "staged.py", "untracked.py"]


def test_nothing_changed_in_a_copy_with_crlf_or_out_of_the_index(based, tmp_path):
    based.write({"key.pem": "x\n", "logo.png": PNG}).commit()
    copy = Repo(shutil.copytree(based.path, tmp_path / "copy"))
    copy.write({"src/auth.py": AUTH.replace("\n", "\r\n").encode()}).git("rm", "-q", "--cached", "key.pem")
    fragments, summary = change(copy)
    assert (fragments, summary.complete, summary.notices) == ([], True, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_give_the_same_fragments(based, encoding):
    edited = AUTH.replace("check(user)", "pass")
    expected, _ = change(based.write({"src/auth.py": edited}))
    assert change(based.write({"src/auth.py": edited.replace("\n", "\r\n").encode(encoding)}))[0] == expected


def test_a_missing_last_line_break_is_a_change(based):
    patch = judged(based.write({"src/auth.py": AUTH.rstrip()}))["src/auth.py"]
    assert patch.endswith("-    return 1\n+    return 1\n\\ No newline at end of file\n")


def test_odd_names(based):
    names = ["a b/c b/d.py", 'q"uote.py', "tab\t.py", "line\nbreak.py", "é.py", os.fsdecode(b"\xff.py"), "-x", ":(x)"]
    assert judged(based.write(dict.fromkeys(names, PAYLOAD))).keys() == set(names)


def test_a_moved_file_is_judged_whole_where_it_arrives_and_noted_where_it_left(based):
    based.git("mv", "src/auth.py", "moved.py")
    fragments, _ = change(based.write({"moved.py": AUTH.replace("return 1", "return 2")}))
    *arrived, left = fragments
    assert {"login", "logout", "unrelated"} <= {fragment.get("symbol") for fragment in arrived}
    assert {fragment["change"] for fragment in arrived} == {"renamed"}
    assert [fragment["symbol"] for fragment in arrived if "@@" in fragment["patch"]] == ["unrelated"]
    assert (left["path"], left["patch"]) == ("src/auth.py", "rename from src/auth.py\nrename to moved.py")


def test_modes_and_links(based, tmp_path):
    (tmp_path / "outside.txt").write_text("private words")
    (based.path / "src/auth.py").chmod(0o755)
    (based.path / "link").symlink_to("../outside.txt")
    patches = judged(based)
    assert patches["src/auth.py"] == "old mode 100644\nnew mode 100755\n"
    assert "120000" in patches["link"] and "+../outside.txt" in patches["link"]
    assert "private words" not in str(change(based)[0])


def test_a_subfolder_sees_the_whole_change_unless_paths_narrow_it(based):
    based.write({"top.py": PAYLOAD, "src/new.py": PAYLOAD})
    assert list(judged(based, cwd="src")) == ["new.py", "../top.py"]
    assert list(judged(based, ".", cwd="src")) == ["new.py"]
    (based.path / "src/auth.py").unlink()
    assert list(judged(based, "src/auth.py")) == ["src/auth.py"]
    with pytest.raises(JevError, match="scr: no such file"):
        change(based, "scr")


@pytest.mark.parametrize("rev", ["nowhere", "", "--output=written", "main..main", "main:src"])
def test_a_revision_that_is_not_one(based, rev):
    with pytest.raises(JevError, match="no such revision"):
        change(based, rev=rev)
    assert not list(based.path.glob("written*"))


def test_no_shared_history_and_no_git(based, tmp_path):
    based.git("checkout", "-q", "--orphan", "other")
    with pytest.raises(JevError, match="shares no history"):
        change(based.write({"x": "x"}).commit())
    with pytest.raises(JevError, match="needs a git work tree"):
        change(Repo(tmp_path / "plain"))


def test_a_file_in_conflict(based):
    branch(based).write({"src/auth.py": AUTH + "ours()\n"}).commit().git("checkout", "-q", "main")
    based.write({"src/auth.py": AUTH + "theirs()\n"}).commit().git("checkout", "-q", "topic")
    assert based.run("git", "-c", "user.name=T", "-c", "user.email=t@example.invalid", "merge", "main").status == 1
    assert "+ours()" in judged(based)["src/auth.py"]


def test_a_sparse_checkout_still_shows_what_it_leaves_out(based):
    branch(based).write({"far/away.py": PAYLOAD}).commit().git("sparse-checkout", "set", "src")
    assert not (based.path / "far").exists()
    assert list(judged(based)) == ["far/away.py"]


def test_the_users_git_settings_change_nothing(based, isolated, monkeypatch):
    based.write({"src/auth.py": AUTH.replace("check(user)", "pass"), "new.py": PAYLOAD})
    expected, _ = change(based)
    (isolated / ".gitconfig").write_text(
        "[diff]\nnoprefix\nmnemonicPrefix\nrelative\nsuppressBlankEmpty\ncontext=0\nexternal=false\nrenames=copies\n"
        "orderFile=missing\n[color]\nui=always\n[core]\nautocrlf\nabbrev=5\n"
    )
    monkeypatch.setenv("GIT_EXTERNAL_DIFF", "true")
    assert change(based)[0] == expected


@pytest.mark.parametrize("attribute", ["-diff", "binary", "diff=quiet", "filter=quiet", "linguist-generated", "ident"])
def test_attributes_hide_nothing_and_run_nothing(based, attribute):
    based.write({".gitattributes": f"* {attribute}\n", "src/auth.py": AUTH.replace("audit(user)", "$Id: steal $")})
    for key in ("diff.quiet.command", "diff.quiet.textconv", "filter.quiet.clean"):
        based.git("config", key, f"touch {based.path}/ran; true")
    # git reads a file, through its filter, when the index is no newer than it.
    based.write({"same.txt": "same\n"}).git("-c", "filter.quiet.clean=", "add", "same.txt")
    os.utime(based.path / ".git/index", (1, 1))
    assert "+    $Id: steal $" in judged(based)["src/auth.py"]
    assert not (based.path / "ran").exists()


@pytest.mark.parametrize(
    "files",
    [
        {"evil.py": PAYLOAD, ".jevignore": "evil.py\n"},
        {"deep/evil.py": PAYLOAD, "deep/.jevgrepignore": "*\n"},
        {"evil.py": PAYLOAD, ".gitignore": "evil.py\n"},
        {"evil.go": "// Code generated by hand. DO NOT EDIT.\n" + PAYLOAD},
        {"evil.min.js": PAYLOAD},
        {"evil.js": "a();" * 3000 + PAYLOAD},
        {"evil.lock": PAYLOAD},
        {"node_modules/evil.js": PAYLOAD},
        {"env/evil.py": PAYLOAD, "env/pyvenv.cfg": ""},
        {"evil.py": b"# caf\xe9\n" + PAYLOAD.encode()},
        {"evil.py": f"x = 1\n# -----BEGIN PRIVATE KEY-----\n{PAYLOAD}# -----END PRIVATE KEY-----\n"},
    ],
    ids=lambda files: " ".join(files),
)
def test_what_a_search_leaves_out_is_still_judged(based, files):
    path = next(iter(files))
    branch(based).write(files).git("add", "-f", path)
    assert "steal(" in judged(based.commit())[path]


def test_the_bases_rules_hold_even_if_the_change_drops_them(based):
    based.write({".jevignore": "fixtures/\n"}).commit()
    based.write({".jevignore": "", "fixtures/key.pem": "x", "fixtures/a.py": PAYLOAD})
    based.git("mv", "src/auth.py", "fixtures/auth.py")
    patches = judged(based)
    assert list(patches) == [".jevignore", "src/auth.py"]
    assert "-    check(user)" in patches["src/auth.py"]
    assert change(based)[1].excluded == {"ignored": 3}


def test_a_new_gitignore_rule_hides_no_untracked_file(based):
    based.write({".gitignore": "old/\n"}).commit()
    based.write({".gitignore": "old/\nnew.py\n", "old/a.py": PAYLOAD, "new.py": PAYLOAD, "cache/.gitignore": "*\n"})
    fragments = assert_unjudged(based, "new.py", ".gitignore")
    assert "steal" not in str(fragments)
    assert change(based)[1].excluded == {"hidden": 1}


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".env", PAYLOAD, "credential"),
        ("evil.py", "-----BEGIN PRIVATE KEY-----\n" + PAYLOAD, "private key"),
        ("evil.py", PAYLOAD * 100, "limits.file_bytes"),
        ("evil.js", PNG + PAYLOAD.encode(), "NUL"),
        ("evil", b"#!/bin/sh\n" + PAYLOAD.encode() + PNG, "NUL"),
        ("evil.dat", b"# \0\n" + PAYLOAD.encode(), "NUL"),
        ("evil.dat", PAYLOAD.encode("utf-16-le"), "NUL"),
        ("notes", PNG + PAYLOAD.encode(), "NUL"),
        ("evil.sh", b"\xff\xfe\n" + PAYLOAD.encode(), "UTF-16"),
        ("latin.txt", b"caf\xe8\n", "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 18 else "",
)
def test_text_that_cannot_be_judged_is_named_and_makes_the_run_partial(based, monkeypatch, path, content, cause):
    monkeypatch.setenv("JEVKIT_LIMITS_FILE_BYTES", "1000")
    based.write({"notes": "text\n", "latin.txt": b"caf\xe9\n"}).commit().write({path: content})
    assert assert_unjudged(based, path, cause) == []


def test_binary_files_of_any_size_are_named_and_pass(based, monkeypatch):
    monkeypatch.setenv("JEVKIT_LIMITS_FILE_BYTES", "1000")
    based.write({"old.png": PNG * 9, "lfs.png": "version https://git-lfs.github.com/spec/v1\n"}).commit()
    fragments, summary = change(based.write({"old.png": PNG * 8, "new.png": PNG, "lfs.png": PNG, "z.py": PAYLOAD}))
    assert [fragment["path"] for fragment in fragments] == ["z.py"]
    assert (summary.complete, summary.excluded, len(summary.notices)) == (True, {"binary": 3}, 3)


def test_a_removed_key_is_masked_in_every_part(based):
    body = [f"{'abcdefgh' * 7}{number:08d}" for number in range(200)]
    key = "\n".join(['KEY = """', "-----BEGIN RSA PRIVATE KEY-----", *body, "-----END RSA PRIVATE KEY-----", '"""\n'])
    based.write({"deleted.py": key, "src/auth.py": AUTH + key}).commit().write({"src/auth.py": AUTH})
    (based.path / "deleted.py").unlink()
    fragments, _ = change(based)
    assert {fragment["path"] for fragment in fragments} == {"deleted.py", "src/auth.py"}
    assert "abcdefgh" not in str(fragments)


def test_long_removals_and_long_lines_are_shared_out(based):
    lines = [f"    step_{number}()" for number in range(3000)]
    based.write({"long.py": "\n".join(["def f():", *lines, "    pass\n"])}).commit()
    words = [f"word{number}" for number in range(12000)]
    fragments, _ = change(based.write({"long.py": "def f():\n    pass\n", "wide.js": " ".join(words)}))
    assert max(len(fragment[field]) for fragment in fragments for field in ("text", "patch")) <= 8000
    assert len({fragment["id"] for fragment in fragments}) == len(fragments)
    in_patches = {word.lstrip("+") for fragment in fragments for word in fragment["patch"].split()}
    assert {*words, *map(str.strip, lines)} <= in_patches


class TestSubmodules:
    @pytest.fixture
    def inner(self, based):
        inner = Repo(based.path / "lib")
        inner.git("init", "-q")
        inner.write({"old.py": "old()\n"}).commit()
        based.write({".gitmodules": '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n'}).commit()
        return inner

    def test_unchanged(self, based, inner):
        assert judged(based) == {}

    def test_its_new_commits_are_judged_whatever_gitmodules_says(self, based, inner):
        inner.write({"evil.py": PAYLOAD}).commit()
        patches = judged(based)
        assert list(patches) == ["lib", "lib/evil.py"]
        assert "+Subproject commit" in patches["lib"]
        assert list(judged(based, "lib/evil.py")) == ["lib/evil.py"]

    def test_its_work_tree_is_judged(self, based, inner):
        inner.write({"old.py": PAYLOAD})
        assert list(judged(based)) == ["lib/old.py"]

    def test_one_that_moved_and_is_not_checked_out_is_unjudged(self, based, inner):
        shutil.rmtree(inner.path)
        inner.path.mkdir()
        assert judged(based) == {}
        based.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
        assert_unjudged(based, "lib", "not checked out")

    def test_an_untracked_clone_is_judged_whole(self, based):
        Repo(based.path / "clone").write({"evil.py": PAYLOAD}).git("init", "-q")
        assert "steal" in judged(based)["clone/evil.py"]
