"""Reranking, with its caps, cache and recordings, in one process."""

import time
from pathlib import Path

import pytest
from jev_server import KEY, Response, error

from jevkit.config.folders import cache_folder
from jevkit.errors import JevError
from jevkit.judge import wire
from jevkit.judge.options import RemoteOptions
from jevkit.judge.rerank import judge_fragments
from jevkit.judge.session import Request, ask_jev
from jevkit.records import Summary, fragment


def candidates(count, wanted=7, padding=0):
    """In local order. The stand-in likes only the wanted one."""
    names = ["expire_session" if number == wanted else f"other_{number}_" for number in range(count)]
    return [
        fragment(f"f{number}.py", 1, 1, f"def {name}(): pass" + " x" * padding, score=100.0 - number, judge="lexical")
        for number, name in enumerate(names)
    ]


@pytest.fixture
def judge(folder, server):
    def run(fragments, mode="auto", query="when does a login lapse", budget_bytes=None, **options):
        remote, summary = RemoteOptions(allow_remote=True, **options), Summary()
        return judge_fragments(query, fragments, remote, summary, str(folder.path), mode, budget_bytes), summary

    return run


def paths(fragments):
    return [one["path"] for one in fragments]


def unjudged(fragments):
    return [one["path"] for one in fragments if one["judge"] != "jev"]


def test_jev_reorders_in_one_request_and_ties_keep_the_local_order(judge, server):
    ranked, summary = judge(candidates(60))
    assert paths(ranked) == ["f7.py", *(f"f{number}.py" for number in range(60) if number != 7)]
    assert (ranked[0]["score"], summary.details["judge"], summary.status, len(server.requests)) == (0.93, "jev", 0, 1)
    assert summary.complete and summary.counts["judged"] == 60 and summary.counts["cost"] > 0


def test_when_nothing_is_relevant_it_says_so_and_lists_the_nearest(judge):
    ranked, summary = judge(candidates(3))
    assert (len(ranked), summary.status) == (3, 1)
    assert "nothing relevant" in summary.notices[0]


def test_auto_skips_the_call_when_everything_fits_the_answer(judge, server):
    assert unjudged(judge(candidates(3), budget_bytes=8000)[0]) and not server.requests
    assert not unjudged(judge(candidates(3), "jev", budget_bytes=8000)[0])
    assert not unjudged(judge(candidates(9, padding=500), budget_bytes=8000)[0])


@pytest.mark.parametrize("response", [Response(503), error(401, "authentication_error"), Response(200, "oops")])
def test_auto_falls_back_when_jev_fails_and_jev_mode_does_not(judge, server, no_waiting, response):
    server.fault = lambda _: response
    ranked, summary = judge(candidates(9))
    assert ranked == candidates(9) and summary.status == 0
    assert summary.notices == [f"ranked locally: {summary.details['why']}"]
    with pytest.raises(JevError, match=r"f0\.py:1 and 8 more went unjudged"):
        judge(candidates(9), "jev")


@pytest.mark.parametrize(
    ("response", "most"), [(error(401, "authentication_error"), 1), (Response(500), 9), (Response(422, {}), 31)]
)
def test_a_hopeless_scan_is_given_up_early(judge, server, monkeypatch, no_waiting, response, most):
    monkeypatch.setenv("JEVKIT_REMOTE_CONNECTIONS", "1")
    server.fault = lambda _: response
    judge(candidates(640))
    assert len(server.requests) == most


def test_requests_stay_within_each_providers_size(judge, server, monkeypatch):
    judge(candidates(150, padding=1500))
    assert max(len(request.text) for request in server.requests) / 3 < 0.7 * 64_000
    server.requests.clear()
    monkeypatch.setenv("JEVKIT_BASE_URL", server.url)
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    judge(candidates(150, padding=1500), provider="openrouter")
    assert 25_000 < max(len(request.text) for request in server.requests) < 32_000


def test_an_overflow_is_split_and_retried(judge, server):
    server.fault = lambda received: len(received.body["questions"]) > 10 and error(400, "max_tokens_exceeded")
    ranked, summary = judge(candidates(60))
    assert summary.complete and not unjudged(ranked)


def test_a_refusal_costs_only_the_fragments_that_caused_it(judge, server):
    server.fault = lambda got: ("other_3_" in got.text or "other_41_" in got.text) and Response(403, "<html>No</html>")
    ranked, summary = judge(candidates(60), "jev")
    assert unjudged(ranked) == paths(ranked[-2:]) == ["f3.py", "f41.py"]
    assert (summary.stops, summary.counts["unjudged"]) == (["refused"], 2)


def test_a_missing_or_wild_answer_is_no_score_and_is_asked_again_next_time(judge, server):
    usual = server.answer
    server.answer = lambda _, asked: None if "other_1_" in str(asked) else 7 if "other_2_" in str(asked) else 0.6
    ranked, summary = judge(candidates(9))
    assert (unjudged(ranked), summary.stops) == (["f1.py", "f2.py"], ["bad_answer"])
    server.answer = usual
    assert judge(candidates(9))[1].counts["cache_hits"] == 7


@pytest.mark.parametrize("cap", [{"max_cost": 0.0004}, {"max_tokens": 9000}, {"max_requests": 1}])
def test_a_cap_is_checked_before_sending_and_a_partial_scan_takes_the_most_promising(judge, server, cap):
    [name] = cap
    with pytest.raises(JevError, match=f"--{name.replace('_', '-')}.*nothing was sent"):
        judge(candidates(200), **cap)
    assert not server.requests
    ranked, summary = judge(candidates(200), allow_partial=True, no_cache=True, **cap)
    judged = len(server.questions)
    assert 0 < judged < 200 and unjudged(ranked) == paths(candidates(200)[judged:])
    assert summary.stops == [name] and summary.counts[name.removeprefix("max_")] <= cap[name]
    assert judge(candidates(200), allow_partial=True, no_cache=True, **cap)[0] == ranked


def test_the_deadline_keeps_what_was_judged_in_time(judge, server):
    server.fault = lambda received: time.sleep(60 * ("other_99_" in received.text))
    ranked, summary = judge(candidates(100), deadline=2)
    assert (len(unjudged(ranked)), summary.stops) == (36, ["deadline"])


def test_only_misses_are_sent_and_only_they_count_against_a_cap(judge, server):
    first, _ = judge(candidates(100))
    server.requests.clear()
    moved = [one | {"start": 50, "end": 50} for one in candidates(100)]
    assert paths(judge(moved, max_requests=0)[0]) == paths(first) and not server.requests
    moved[20]["text"] += " # edited"
    judge(moved)
    assert len(server.questions) == 1
    judge(moved[:3], query="another question")
    judge(moved[:3], model="jev-1.13.0")
    assert len(server.questions) == 7


def test_the_cache_is_private_and_holds_no_source_question_or_key(judge):
    judge(candidates(9))
    files = list(Path(cache_folder(), "scores").iterdir())
    stored = b"".join(file.read_bytes() for file in files)
    assert b"0.93" in stored and not any(
        word in stored for word in (b"expire_session", b"lapse", b"f7.py", KEY.encode())
    )
    assert {file.stat().st_mode & 0o077 for file in files} == {0}


@pytest.mark.parametrize(
    ("model", "settings", "seconds"),
    [
        ("jev-1.14.0", {}, 7 * 86400),
        ("jev-1.14.0", {"JEVKIT_CACHE_PINNED_SECONDS": "600"}, 600),
        ("jev-latest", {}, 900),
        ("jev-latest", {"JEVKIT_CACHE_MOVING_SECONDS": "99999"}, 900),
    ],
)
def test_answers_expire(judge, server, monkeypatch, model, settings, seconds):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    now = time.time()
    for age, requests in ((0, 1), (seconds - 1, 1), (seconds + 1, 2)):
        monkeypatch.setattr(time, "time", lambda age=age: now + age)
        judge(candidates(2), model=model)
        assert len(server.requests) == requests


def test_a_damaged_cache_costs_only_its_answers(judge, server):
    judge(candidates(9))
    next(Path(cache_folder(), "scores").glob("*.sqlite")).write_bytes(b"rubbish" * 1000)
    ranked, summary = judge(candidates(9))
    assert not unjudged(ranked) and "cache cannot be used" in summary.notices[0]
    judge(candidates(9))
    assert judge(candidates(9))[1].counts["cache_hits"] == 9


def test_a_replay_needs_no_key_cache_or_particular_packing(judge, server, monkeypatch, tmp_path):
    judge(candidates(100)[::3])
    recorded, _ = judge(candidates(100), record=(file := str(tmp_path / "answers.jsonl")))
    assert "expire" not in Path(file).read_text()
    server.requests.clear()
    for name in server.env:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    assert judge(candidates(100), replay=file, provider="openrouter")[0] == recorded
    with pytest.raises(JevError, match=r"f100\.py:1 went unjudged: .*answers\.jsonl holds no answer"):
        judge(candidates(101), replay=file)
    assert not server.requests


def test_recording_leaves_another_kind_of_file_alone(judge, tmp_path):
    (file := tmp_path / "notes.json").write_text('{"mine": 1}')
    with pytest.raises(JevError, match="line 1: not a recording"):
        judge(candidates(2), record=str(file))
    assert file.read_text() == '{"mine": 1}'


def test_any_questions_can_be_asked_within_the_caps(server, folder):
    requests = [Request(f"state {number}", {"q": wire.noul("expire_session?")}) for number in range(3)]
    remote = RemoteOptions(allow_remote=True, max_requests=2)
    with pytest.raises(JevError, match="3 requests are over --max-requests 2"):
        ask_jev(requests, remote, Summary(), folder.path)
    *answered, last = ask_jev(requests, remote._replace(allow_partial=True), Summary(), folder.path)
    assert answered == [{"q": {"type": "noul", "noul": 0.93}}] * 2 and last["q"].reason == "max_requests"
