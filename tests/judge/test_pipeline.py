"""jev-pack and jev-score as processes."""

import json
import os
import signal
import subprocess
import threading
from functools import partial

import pytest
from jev_server import KEY, error
from support import json_lines, validate

from jevkit.errors import JevError
from jevkit.judge.batches import pack_records
from jevkit.judge.options import RemoteOptions
from jevkit.judge.scoring import score_records
from jevkit.records import Summary, fragment

CHUNKS = "jev-walk | jev-chunk"
RULES = """
    [[rule]]
    id = "idle"
    question = "Does it end sessions?"
    globs = ["auth/**", "!login.py"]
    threshold = 0.7
    severity = "warning"

    [[rule]]
    id = "anywhere"
    question = "Is it odd?"
"""


def many(count=300):
    texts = ["expire_session()" if number == 250 else f"session_{number}()" for number in range(count)]
    return [fragment(f"f{number}.py", 1, 1, text) for number, text in enumerate(texts)]


def pack(folder, fragments, query=None, ask=(), rules=(), summary=None, **options):
    return list(pack_records(fragments, query, ask, rules, RemoteOptions(**options), summary or Summary(), folder.path))


def save_batches(folder, **options):
    batches = pack(folder, many(), "session", summary=(summary := Summary()), **options)
    folder.write({"batches.jsonl": json_lines(*batches, summary.record())})


def scores(fragments):
    return [(one["path"], one["score"], one["judge"]) for one in fragments]


def test_with_no_key_the_pipeline_keeps_the_local_ranking_and_says_so(project):
    ranked = project.sh(f"{CHUNKS} | jev-rank 'idle session'")
    result = project.sh("jev-pack | jev-score | jev-render --json", stdin=ranked.raw)
    assert scores(result.fragments) == scores(ranked.fragments) and len(ranked.fragments) == 2
    assert result.err.count("\n") == 1 and "ranked locally: no key" in result.err
    assert result.status == 0 and result.summary["complete"]
    unranked = project.sh(f"{CHUNKS} | jev-pack 'idle session' | jev-score")
    assert scores(unranked.fragments) == scores(ranked.fragments)


def test_with_no_key_and_no_match_nothing_is_found(folder):
    batches = pack(folder, many(3), "zebra", summary=(summary := Summary()))
    assert [record["kind"] for record in score_records(batches, RemoteOptions(), summary, "auto")] == ["query"]
    assert summary.status == 1


def test_scores_for_another_query_are_not_kept(folder):
    earlier = [{"kind": "query", "text": "other"}, *(one | {"score": 9, "judge": "lexical"} for one in many())]
    assert pack(folder, earlier, "expire")[0]["fragments"][0]["path"] == "f250.py"


def test_jev_pack_shows_exactly_what_is_sent(project, server):
    packed = project.sh(f"{CHUNKS} | jev-pack 'when does a login lapse'")
    assert not server.requests
    result = project.run("jev-score", "--allow-remote", "--report", "report.json", stdin=packed.raw)
    [batch], [request] = packed.of("batch"), server.requests
    assert request.body == {"model": "jev-1.14.0"} | batch["request"] and batch["tokens"] > len(request.text) / 3
    assert max(scores(result.fragments), key=lambda row: row[1]) == ("auth/session.py", 0.93, "jev")
    report = json.loads(text := (project.path / "report.json").read_text())
    assert report["summary"] == result.summary and report["requests"][0]["answers"] == 3 and KEY not in text


def test_every_rule_is_asked_of_the_files_that_it_covers(project, server):
    project.write({"../rules.toml": RULES})
    line = f"{CHUNKS} | jev-pack --rules ../../rules.toml --ask 'Is it slow?' | jev-score --allow-remote"
    result = project.sh(line, cwd="auth")
    asked = {(one["path"], one["rule"]["question"]): one for one in result.fragments}
    assert len(asked) == 5 and ("login.py", "Does it end sessions?") not in asked
    rule = {"id": "idle", "question": "Does it end sessions?", "threshold": 0.7, "severity": "warning"}
    assert asked["session.py", rule["question"]]["rule"] == rule
    assert "File: auth/session.py" in server.text and len(server.requests) == 1


def test_a_change_cannot_relax_the_rules_that_judge_it(project):
    project.write({"rules.toml": RULES}).commit()
    project.write({"rules.toml": '[[rule]]\nid = "idle"\nquestion = "No?"\n[[rule]]\nid = "new"\nquestion = "New?"'})
    (summary := Summary()).details["merge_base"] = project.git("rev-parse", "HEAD").decode().strip()
    [batch] = pack(project, [fragment("auth/a.py", 1, 1, "x")], rules=["rules.toml"], summary=summary)
    assert [one["rule"]["question"] for one in batch["fragments"]] == ["Does it end sessions?", "Is it odd?", "New?"]
    assert "edits or removes idle, anywhere" in summary.notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected only"),
        ("[[rule]", "not valid TOML"),
        ('[[rule]]\nid = "a"', "rule 1: question must be text"),
        (RULES.replace("threshold = 0.7", "threshold = 70"), "threshold must be a number from 0 to 1"),
        (RULES.replace("globs", "glob"), "there is no field glob"),
        (RULES.replace("auth/**", "*.{js,ts}"), "no braces"),
        (RULES.replace("anywhere", "idle"), "idle is given twice"),
        ('[[rule]]\nid = "a"\nquestion = "Is a clé logged?"'.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_rules_file_is_named(folder, text, message):
    with pytest.raises(JevError, match=message):
        pack(folder.write({"rules.toml": text}), many(1), rules=["rules.toml"])


@pytest.mark.parametrize("flags", ["", "--allow-remote --mode lexical", "--allow-remote"])
def test_a_question_never_falls_back(folder, server, flags):
    server.fault = lambda _: error(402, "billing_error")
    batches = pack(folder, [one | {"score": 3.0, "judge": "lexical"} for one in many(2)], ask=["Is it odd?"])
    result = folder.run("jev-score", *flags.split(), stdin=json_lines(*batches))
    assert (result.status, result.fragments, result.summary["complete"]) == (2, [], False)


def test_jev_pack_applies_the_caps(folder, server):
    with pytest.raises(JevError, match="5 requests are over --max-requests 2"):
        pack(folder, many(), "session", max_requests=2)
    batches, summary = pack(folder, many(), "session", max_requests=2, allow_partial=True), Summary()
    for batch in batches:
        validate(batch)
    list(score_records(batches, RemoteOptions(allow_remote=True), summary, "auto"))
    assert (len(server.requests), summary.stops, summary.counts["unjudged"]) == (2, ["max_requests"], 172)


def test_the_default_cap_stops_a_paid_scan_but_not_a_local_one(folder, server, monkeypatch):
    monkeypatch.setenv("JEVKIT_REMOTE_MAX_COST", "0.0001")
    batches = pack(folder, many(), "expire")
    assert list(score_records(batches, RemoteOptions(), Summary(), "auto"))[1]["path"] == "f250.py"
    with pytest.raises(JevError, match="over --max-cost"):
        list(score_records(batches, RemoteOptions(allow_remote=True), Summary(), "auto"))
    assert not server.requests


@pytest.mark.parametrize("damage", [{"fragments": []}, {"base": "here"}, {"request": {}}, {"held": 1}, {"total": "1"}])
def test_a_damaged_batch_is_refused(folder, damage):
    with pytest.raises(JevError, match="batch 1 does not follow"):
        list(score_records([pack(folder, many(2), "session")[0] | damage], RemoteOptions(), Summary(), "auto"))


def test_an_interrupted_scan_resumes_without_paying_twice(folder, server):
    save_batches(folder)
    third_arrived, killed = threading.Event(), threading.Event()
    server.fault = lambda _: len(server.requests) == 3 and (third_arrived.set(), killed.wait(60), None)[-1]
    with (folder.path / "batches.jsonl").open() as batches:
        env = os.environ | {"JEVKIT_REMOTE_CONNECTIONS": "1"}
        # A shell that runs the tests in the background hands SIGINT down as ignored.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        command = ["jev-score", "--allow-remote"]
        process = subprocess.Popen(command, stdin=batches, stdout=subprocess.DEVNULL, env=env, preexec_fn=heed)
    assert third_arrived.wait(60)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    killed.set()
    assert folder.sh("jev-score --allow-remote < batches.jsonl").summary["counts"]["cache_hits"] == 128


def through_workers(folder, worker):
    return folder.sh(f"parallel --will-cite --pipe -j3 -N2 '{worker}' < batches.jsonl | jev-render --json")


@pytest.mark.needs("parallel")
def test_workers_give_the_results_and_totals_of_one_process(folder, server):
    save_batches(folder)
    alone = folder.sh("jev-score --allow-remote --no-cache < batches.jsonl | jev-render --json")
    spread = through_workers(folder, "jev-score --allow-remote --record answers.jsonl")
    assert spread.fragments == alone.fragments and len(alone.fragments) == 300
    assert spread.summary["counts"] == pytest.approx(alone.summary["counts"], abs=1e-8)
    assert (spread.status, spread.summary["complete"]) == (0, True)
    assert (
        folder.sh("jev-score --replay answers.jsonl < batches.jsonl | jev-render --json").fragments == alone.fragments
    )


@pytest.mark.needs("parallel")
@pytest.mark.parametrize(("second", "stop"), [("cat > /dev/null", "lost_batches"), ("jev-score", "unjudged")])
def test_a_worker_that_is_lost_or_has_no_consent_makes_the_result_partial(folder, server, second, stop):
    save_batches(folder)
    result = through_workers(folder, f"if [ {{#}} = 2 ]; then {second}; else jev-score --allow-remote; fi")
    assert result.summary["stops"] == [stop]


def test_a_second_question_is_not_settled_by_the_first(folder, server):
    remote, summary, records = RemoteOptions(allow_remote=True), Summary(), many()
    for query in ("session", "something else"):
        records = list(score_records(pack(folder, records, query, summary=summary), remote, summary, "auto"))
        server.answer = lambda *_: 0.1
    assert (summary.status, summary.counts["judged"]) == (1, 300)


def test_a_local_mode_ranks_anew_what_the_other_local_judge_scored(folder, server):
    earlier = [{"kind": "query", "text": "expire"}, *(one | {"score": 9, "judge": "semantic"} for one in many())]
    _, *ranked = score_records(pack(folder, earlier), RemoteOptions(allow_remote=True), Summary(), "lexical")
    assert [(one["path"], one["judge"]) for one in ranked] == [("f250.py", "lexical")] and not server.requests
