import os
import re
import time

import pytest

from jevkit.config.folders import cache_folder
from jevkit.errors import JevError
from jevkit.records import FAILED, Summary, fragment
from jevkit.search.packs import Pack, save_pack

FILES = {
    f"src/retry{number}.py": f"# top {number}\n\n\n" + f"def retry_{number}():\n" + "    retry('with backoff')\n" * 40
    for number in range(12)
}


def pack_id(text):
    return re.search(r"jev expand ([0-9a-f]+)", text)[1]


def numbered(text):
    return {int(number): path for number, path in re.findall(r"(?m)^(\d+)\. (\S+):\d+-\d+.* \(", text)}


def saved(project, text="one\ntwo\nthree\n"):
    project.write({"a.txt": text})
    return save_pack([fragment("a.txt", 2, 2, "two")], str(project.path))


def test_expanding_again_and_again_shows_each_item_once_under_its_number(repo):
    answer = repo.write(FILES).run("jev-search", "retry with backoff").out
    listing = repo.run("jev", "list", pack_id(answer)).out
    items = {int(number): path for number, path in re.findall(r"(?m)^ *(\d+)  (\S+):", listing)}
    seen = list(numbered(answer).items())
    assert listing.count("(shown)") == len(seen) < len(items)
    while "jev expand" in answer:
        answer = repo.run("jev", "expand", pack_id(answer)).out
        assert len(answer.encode()) <= 8000 and numbered(answer)
        seen += numbered(answer).items()
    assert sorted(seen) == sorted(items.items())


def test_an_item_opens_with_the_lines_around_it_from_any_folder(repo):
    pack = saved(repo.write({"sub/b.txt": ""}))
    [opened] = repo.run("jev", "open", pack, 1, "--before", 9, "--after", 1, "--json", cwd="sub").fragments
    assert (opened["path"], opened["start"], opened["end"], opened["text"]) == ("../a.txt", 1, 3, "one\ntwo\nthree")


def test_more_lines_than_the_budget_holds_continue_in_the_next_pack(repo):
    pack = saved(repo, "one\ntwo\n" + "".join(f"line {number} of the file\n" for number in range(3, 601)))
    answers = [repo.run("jev", "open", pack, 1, "--after", 1000).out]
    while "jev expand" in answers[-1]:
        answers.append(repo.run("jev", "expand", pack_id(answers[-1])).out)
    assert sorted(map(int, re.findall(r"(\d+)  line \1 of", "".join(answers)))) == list(range(3, 601))


def test_changed_source_is_refused_even_at_the_same_size(repo):
    pack = saved(repo)
    os.utime(repo.path / "a.txt", (1, 1))
    assert repo.run("jev", "expand", pack).status == 0
    repo.write({"a.txt": "one\nTWO\nthree\n"})
    result = repo.run("jev", "expand", pack, 1)
    assert (result.status, result.out) == (2, "") and "a.txt has changed" in result.err
    assert "(changed)" in repo.run("jev", "list", pack).out


def test_a_file_that_is_now_excluded_is_refused(repo):
    pack = Pack(saved(repo.write({".gitignore": "a.txt\n"})), str(repo.path))
    assert pack.read([], summary := Summary()) == [] and summary.status == FAILED and "excluded" in summary.notices[0]


def test_a_piece_of_a_long_line_comes_back_as_that_piece(repo):
    repo.write({"a.txt": "short\n" + "word " * 50 + "the piece" + " word" * 50})
    pack = save_pack([fragment("a.txt", 2, 2, "the piece", offset=250)], str(repo.path))
    assert Pack(pack, str(repo.path)).read([1], Summary())[0]["text"] == "the piece"


def test_packs_are_private_hold_no_source_and_expire(repo):
    path = f"{cache_folder()}/packs/{saved(repo)}"
    with open(path) as file:
        assert "two" not in file.read() and os.stat(path).st_mode & 0o077 == 0
    os.utime(path, (long_ago := time.time() - 25 * 3600, long_ago))
    with pytest.raises(JevError, match="expired"):
        Pack(os.path.basename(path))
    ids = (saved(repo, f"one\ntwo\n{number}") for number in range(1000))
    assert any(pack.startswith("0") for pack in ids) and not os.path.exists(path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["../consent.json"], "not a pack id"), (["0123456789"], "never existed"), ([None, 2], "no item 2")],
)
def test_a_wrong_id_or_item_is_one_line(repo, arguments, cause):
    result = repo.run("jev", "expand", *(argument or saved(repo) for argument in arguments))
    assert result.status == 2 and cause in result.err and result.err.count("\n") == 1


def test_a_cache_that_cannot_be_written_costs_only_the_pack(repo, tmp_path):
    (blocked := tmp_path / "a file").touch()
    result = repo.write(FILES).run("jev-search", "retry with backoff", env={"XDG_CACHE_HOME": str(blocked)})
    assert result.status == 0 and "def retry_" in result.out and "jev expand" not in result.out
