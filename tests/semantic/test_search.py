"""Searching by meaning, with the tiny model."""

import fcntl
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from jev_server import JevServer
from support import Repo

from jevkit import progress
from jevkit.records import Summary
from jevkit.search.find import Request, search
from jevkit.tree.walk import find_scopes

PARAPHRASE = "erase a document"
NO_WAIT = {"JEVKIT_SEMANTIC_WAIT_SECONDS": "0"}


def places(result):
    return [(fragment["path"], fragment["start"], fragment["score"]) for fragment in result.fragments]


def vector_files(home):
    return list(home.glob(".cache/jevkit/vectors/*/vectors"))


@pytest.mark.parametrize(
    ("query", "symbol"),
    [(PARAPHRASE, "delete_file"), ("pause and reattempt", "retry_with_backoff"), ("authentication", "login")],
)
def test_auto_finds_code_that_shares_no_word_with_the_query(shop, model, query, symbol):
    assert shop.run("jev-search", "--mode", "lexical", query).status == 1
    result = shop.run("jev-search", "--json", query)
    assert result.status == 0 and result.summary["details"]["judge"] == "semantic"
    assert (result.fragments[0]["symbol"], result.fragments[0]["judge"]) == (symbol, "semantic")


def test_only_semantic_mode_fetches_the_model(shop, published):
    assert shop.run("jev-search", PARAPHRASE).status == 1
    assert "def delete_file" in shop.run("jev-search", "--mode", "semantic", PARAPHRASE).out
    assert "Ranked by words and meaning" in shop.run("jev-search", PARAPHRASE).out


@pytest.mark.parametrize("query", ["retry_with_backoff", "retry with backoff", "no_such_name"])
def test_a_name_or_a_strong_match_does_not_load_the_model(shop, model, query):
    result = shop.run(sys.executable, "-X", "importtime", "-c", "from jevkit.cli.search import main; main()", query)
    assert "jevkit.rank.ranker" in result.err and "numpy" not in result.err and "onnxruntime" not in result.err
    assert "Ranked by words:" in result.out


@pytest.mark.parametrize(("query", "is_in_other_words"), [("delete the file at a path", False), (PARAPHRASE, True)])
def test_the_word_match_decides_the_reading_and_the_shares_add_up(shop, model, query, is_in_other_words):
    result = shop.run("jev-search", "--json", "--explain", "--mode", "semantic", query)
    fragments, shares = result.fragments, result.fragments[0]["explain"]
    assert shares["meaning"] > 0 and ("by_meaning" in shares) == ("words" not in shares) == is_in_other_words
    assert (result.summary["details"].get("match") == "weak") == is_in_other_words
    assert [sum(one["explain"].values()) for one in fragments] == pytest.approx(
        [one["score"] for one in fragments], abs=0.02
    )


def test_a_pipe_ranks_as_a_search_does(shop, model):
    piped = shop.sh(f'jev-walk | jev-chunk | jev-rank "{PARAPHRASE}" --top 20')
    assert places(piped) == places(shop.run("jev-search", "--json", PARAPHRASE)) != []


def test_no_fragments_are_nothing_found(shop, model):
    assert shop.run("jev-search", "--mode", "semantic", "--lang", "go", PARAPHRASE).status == 1
    assert shop.run("jev-rank", "--mode", "semantic", PARAPHRASE).fragments == []


def test_jev_is_shown_what_only_meaning_found(shop, model):
    with JevServer(answer=lambda state, question: 0.9 if "os.unlink" in question["instructions"] else 0.1) as server:
        best = shop.run("jev-search", "--json", "--allow-remote", PARAPHRASE, env=server.env).fragments[0]
    assert (best["path"], best["judge"]) == ("shop/disk.py", "jev")


def test_meaning_keeps_to_the_paths_asked_for(shop, model):
    shop.run("jev-search", PARAPHRASE)
    result = shop.run("jev-search", "--json", PARAPHRASE, "tests")
    assert [fragment["path"] for fragment in result.fragments] == ["tests/test_disk.py"]


def test_several_roots_are_ranked_as_one(shop, model, tmp_path):
    Repo(tmp_path / "post").write({"shop/disk.py": "def send_mail(to):\n    post(to)\n"})
    for query, path in (("transmit a letter", "../post/shop/disk.py"), (PARAPHRASE, "shop/disk.py")):
        assert shop.run("jev-search", "--json", "--root", ".", "--root", "../post", query).fragments[0]["path"] == path


def test_after_edits_a_search_answers_as_a_first_one_would(shop, model):
    shop.run("jev-search", PARAPHRASE)
    (shop.path / "shop/disk.py").unlink()
    shop.write({"shop/cart.py": "def remove_file(name):\n    pass\n", "shop/empty.py": ""})
    refreshed = shop.run("jev-search", "--json", PARAPHRASE)
    shop.run("jev", "cache", "clear")
    assert places(refreshed) == places(shop.run("jev-search", "--json", PARAPHRASE))
    assert refreshed.fragments[0]["symbol"] == "remove_file"


def test_searches_that_start_together_agree(shop, published):
    command = ("jev-search", "--json", "--mode", "semantic", PARAPHRASE)
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: places(shop.run(*command)), range(3))
    assert first[0][0] == "shop/disk.py" and others == [first, first]


def test_a_search_answers_with_the_vectors_that_there_are_and_says_so(shop, model):
    result = shop.run("jev-search", "--json", "erase a file", env=NO_WAIT)
    assert result.fragments[0]["judge"] == "lexical" and "6 of 6 files were searched by words alone" in result.err

    shop.run("jev-search", PARAPHRASE)
    shop.write({"shop/post.py": "def send_mail(to):\n    post(to)\n"})
    result = shop.run("jev-search", "--json", "erase a document or mail", env=NO_WAIT)
    assert {"shop/disk.py", "shop/post.py"} <= {fragment["path"] for fragment in result.fragments[:3]}
    assert result.summary["counts"]["files_without_vectors"] == 1 and "1 of 7 files" in result.err


def test_semantic_mode_waits_for_the_cards_of_the_source(shop, model):
    result = shop.run("jev-search", "--json", "--mode", "semantic", PARAPHRASE, env=NO_WAIT)
    assert result.fragments[0]["symbol"] == "delete_file" and result.summary["counts"]["files_without_vectors"] == 2


@pytest.mark.parametrize("line", ["jev-search", "jev-walk | jev-chunk | jev-rank"])
def test_a_worker_makes_the_rest_and_ends(shop, model, isolated, line):
    started = shop.sh(f'{line} "{PARAPHRASE}"', env=NO_WAIT | {"JEVKIT_SEMANTIC_BACKGROUND": "1"})
    assert "in the background" in started.err
    with open(next(isolated.glob(".cache/jevkit/vectors/*/worker.lock"))) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
    [vectors] = vector_files(isolated)
    made = vectors.read_bytes()
    assert shop.run("jev-search", "--json", PARAPHRASE).fragments[0]["symbol"] == "delete_file"
    assert vectors.read_bytes() == made


def test_a_process_that_searches_again_sees_edits_and_keeps_to_the_paths(shop, model):
    def best(*paths):
        return search(Request(PARAPHRASE, find_scopes(paths, [], str(shop.path))), Summary())[0]["symbol"]

    assert [best(), best(), best(), best("tests"), best()] == [*["delete_file"] * 3, "test_delete_file", "delete_file"]
    shop.write({"shop/disk.py": "def login():\n    pass\n", "shop/net.py": "def remove_file():\n    pass\n"})
    assert best() == "remove_file"


def test_progress_is_reported(shop, model):
    labels = []
    with progress.listener.set(lambda label, done, total: labels.append(label)):
        search(Request(PARAPHRASE, find_scopes([], [], str(shop.path))), Summary())
    assert labels.index("Embedding source") < labels.index("Embedding whole chunks")


def test_vectors_are_private_and_can_be_cleared(shop, model, isolated):
    shop.run("jev-search", PARAPHRASE)
    [vectors] = vector_files(isolated)
    assert vectors.parent.stat().st_mode & 0o077 == 0
    shop.run("jev", "cache", "clear", "vectors")
    assert not vector_files(isolated)


@pytest.mark.parametrize("name", ["cpu.onnx", "weights", "tokenizer.json"])
def test_a_damaged_model_leaves_auto_to_words(shop, model, name):
    os.truncate(model.file(name), 100)
    result = shop.run("jev-search", "--json", "erase a file")
    assert result.fragments[0]["judge"] == "lexical" and "jev init --semantic" in result.err
    assert shop.run("jev-search", "--mode", "semantic", "erase a file").status == 2


def test_a_cache_that_cannot_be_written_leaves_auto_to_words(shop, model, isolated):
    (isolated / "blocked").write_text("")
    result = shop.run("jev-search", "--json", "erase a file", env={"XDG_CACHE_HOME": str(isolated / "blocked")})
    assert result.fragments[0]["path"] == "shop/disk.py" and "ranked by words alone" in result.err


def test_files_as_users_save_them_mean_the_same(shop, model):
    text = (shop.path / "shop/disk.py").read_text() + "    # Gone for good — naïve.\n"
    answers = set()
    for data in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
        shop.write({"shop/disk.py": data})
        best = shop.run("jev-search", "--json", PARAPHRASE).fragments[0]
        answers.add((best["symbol"], best["start"], best["end"], round(best["score"], 1)))
    assert len(answers) == 1
