import asyncio
import json
import math
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jev_server import KEY, JevServer, Response, error
from support import validate

from jevkit.decide import decider as decider_module
from jevkit.decide.bulk import Job, decide_all
from jevkit.decide.decider import Decider
from jevkit.decide.guidance import Thresholds, interpret
from jevkit.decide.questions import DECISIONS, Question
from jevkit.decide.requests import prepare
from jevkit.errors import JevError
from jevkit.judge.options import RemoteOptions
from jevkit.judge.providers import PROVIDERS
from jevkit.records import Summary

TASK = {"task": "fix the login"}
ARGUMENTS = {
    "route": TASK,
    "strategy": TASK | {"options": {"patch": None, "rewrite": "Start again."}},
    "complexity": TASK | {"context": "it is old"},
    "escalate": TASK | {"attempts": ["restarted it"]},
    "ask": {
        "state": {"disk": 0.97},
        "questions": {
            "where": {"type": "choice", "instructions": "Where?", "criteria": {"app": None, "ingress": None}},
            "risk": {"type": "score", "instructions": "How bad?", "criteria": ["low", "high"]},
            "urgent": {"type": "noul", "instructions": "Urgent?"},
        },
    },
}
DEFAULTS = Thresholds(0.8, 0.5, 0.8, 0.2)


@pytest.fixture
def jev(monkeypatch):
    with JevServer() as server:
        yield server.use(monkeypatch)


@pytest.fixture
def decide():
    decider = Decider(RemoteOptions())

    def run(decision="route", arguments=TASK):
        result = asyncio.run(decider.decide(decision, arguments))
        validate({"kind": "decision"} | result)
        return result

    return run


@pytest.mark.parametrize("decision", DECISIONS)
def test_each_decision_is_one_request_in_the_form_that_every_provider_takes(jev, decide, decision):
    result = decide(decision, ARGUMENTS[decision])
    [request] = jev.requests
    assert list(result["answers"]) == list(request.body["questions"])
    assert request.body["state"] == {"ask": {"disk": 0.97}, "strategy": TASK}.get(decision, ARGUMENTS[decision])
    for question in jev.questions:
        criteria = question.get("criteria", [])
        assert isinstance(criteria, list) or question["type"] != "score"
        texts = [question["instructions"], *(criteria.values() if isinstance(criteria, dict) else criteria)]
        assert all(isinstance(text, str) and text for text in texts)


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=PROVIDERS)
def test_every_provider(jev, decide, monkeypatch, provider):
    monkeypatch.setenv("JEVKIT_REMOTE_PROVIDER", provider.name)
    monkeypatch.setenv("JEVKIT_BASE_URL", jev.url)
    monkeypatch.setenv(provider.key_variable, KEY)
    result = decide()
    assert (jev.requests[0].path, result["model"]) == (provider.route, provider.model)
    assert result["usage"]["cost"] == pytest.approx(provider.cost(result["usage"]["input_tokens"]))


def test_a_score_is_answered_by_the_names_of_its_levels(jev, decide):
    jev.answer = lambda state, question: {"4": 0.1, "3": 0.7, "2": 0.2}
    assert decide("complexity")["answers"]["risk"] == {
        "type": "score",
        "answer": "high",
        "score": 2.9,
        "probabilities": {"minimal": 0, "low": 0, "moderate": 0.2, "high": 0.7, "critical": 0.1},
        "confidence": 0.75,
        "guidance": "consider",
    }


@pytest.mark.parametrize(
    ("yes", "answer"), [(1, "yes"), (0.8, "yes"), (0.79, "agent_decides"), (0.21, "agent_decides"), (0.2, "no")]
)
def test_noul_verdicts(jev, decide, yes, answer):
    jev.answer = lambda state, question: yes
    result = decide("ask", {"state": "s", "questions": {"q": {"type": "noul", "instructions": "So?"}}})["answers"]["q"]
    assert (result["answer"], result["probabilities"]["yes"]) == (answer, yes)
    assert result["guidance"] == ("agent_decides" if answer == "agent_decides" else "follow")


@pytest.mark.parametrize(
    ("confidence", "guidance"), [(0.8, "follow"), (0.79, "consider"), (0.5, "consider"), (0.49, "agent_decides")]
)
def test_guidance_levels(confidence, guidance):
    answer = {"choice": "b", "probabilities": {"a": 0.5, "b": 0.5}, "confidence": confidence}
    result = interpret(Question("choice", "Which?", {"a": None, "b": None}), answer, DEFAULTS)
    assert (result["answer"], result["guidance"]) == ("b", guidance)


def test_thresholds_can_be_set_but_not_crossed(jev, decide, monkeypatch):
    monkeypatch.setenv("JEVKIT_DECIDE_FOLLOW_FROM", "0.99")
    monkeypatch.setenv("JEVKIT_DECIDE_YES_FROM", "0.95")
    answers = decide()["answers"]
    assert (answers["route"]["guidance"], answers["unclear"]["answer"]) == ("consider", "agent_decides")
    monkeypatch.setenv("JEVKIT_DECIDE_NO_UP_TO", "0.96")
    assert "decide.no_up_to" in decide()["error"]["message"]


@pytest.mark.parametrize(
    ("decision", "arguments", "words"),
    [
        ("route", {}, "'task' is a required"),
        ("route", {"task": " "}, "task: must not be blank"),
        ("route", TASK | {"contxt": "x"}, "contxt"),
        ("route", {"task": "\udc80"}, "valid Unicode"),
        ("route", {"task": "x" * 2**19}, "decide.request_bytes"),
        ("strategy", TASK | {"options": ["one"]}, "options: give at least 2"),
        ("strategy", TASK | {"options": ["same", "same"]}, "given twice"),
        ("strategy", TASK | {"options": [str(n) for n in range(256)]}, "at most 255"),
        ("ask", ARGUMENTS["ask"] | {"state": [math.inf]}, "finite"),
        ("ask", ARGUMENTS["ask"] | {"state": json.loads("[" * 70 + "]" * 70)}, "limits.nesting"),
        ("ask", {"state": "s", "questions": {"q": {"type": "score", "instructions": "?"}}}, "questions/q: 'criteria'"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_sent(jev, decide, decision, arguments, words):
    failure = decide(decision, arguments)["error"]
    assert (failure["type"], failure["retryable"], jev.requests) == ("INVALID_INPUT", False, [])
    assert words in failure["message"]


FIELDS = st.sampled_from("task options routes attempts state questions type instructions criteria true false".split())
WORDS = st.sampled_from(["noul", "choice", "score", "", None, 1])
VALUES = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner, max_size=3))


@given(st.sampled_from(list(DECISIONS)), st.dictionaries(FIELDS, VALUES, max_size=1), st.dictionaries(FIELDS, VALUES))
def test_any_arguments_make_a_request_or_one_line(decision, changes, question):
    arguments = ARGUMENTS[decision] | changes
    if decision == "ask":
        arguments = {"state": "s", "questions": {"q": ARGUMENTS["ask"]["questions"]["where"] | question}} | changes
    try:
        assert prepare(decision, arguments).wire_questions()
    except JevError as failure:
        assert "\n" not in str(failure)


@pytest.mark.parametrize(
    ("response", "kind", "requests"),
    [
        (error(529, "system_overloaded", headers={"retry-after-ms": "1"}), "JEV_UNAVAILABLE", 3),
        (Response(200, {"answers": {}}), "JEV_UNAVAILABLE", 1),
        (error(401, "authentication_error", f"{KEY} is wrong"), "JEV_AUTH_FAILED", 1),
        (error(400, "max_tokens_exceeded"), "JEV_REJECTED", 1),
        (Response(404, {"detail": "Not Found"}), "JEV_NOT_CONFIGURED", 1),
    ],
)
def test_failures_are_typed(jev, decide, response, kind, requests):
    jev.fault = lambda received: response
    failure = decide()["error"]
    assert (failure["type"], failure["retryable"], len(jev.requests)) == (kind, kind == "JEV_UNAVAILABLE", requests)
    assert KEY not in failure["message"]


def test_no_key(decide):
    failure = decide()["error"]
    assert failure["type"] == "JEV_NOT_CONFIGURED" and "TYPESAFE_API_KEY" in failure["message"]


def test_a_provider_that_never_answers_is_given_up_on(jev, decide, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("TYPESAFE_BASE_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("JEVKIT_DECIDE_TIMEOUT_SECONDS", "0.2")
        failure = decide()["error"]
    assert failure["type"] == "JEV_UNAVAILABLE" and "in time" in failure["message"]


@pytest.mark.parametrize(("pause", "requests", "recovers"), [(600, 5, False), (0, 10, True)])
def test_an_outage_is_not_retried_and_then_not_asked_until_the_pause_ends(
    jev, decide, monkeypatch, pause, requests, recovers
):
    monkeypatch.setattr(decider_module, "PAUSE_SECONDS", pause)
    jev.fault = lambda received: error(503, "down", headers={"retry-after-ms": "1"})
    assert {decide()["error"]["type"] for _ in range(8)} == {"JEV_UNAVAILABLE"}
    assert len(jev.requests) == requests
    jev.fault = None
    assert decide()["success"] == recovers


@pytest.mark.parametrize(("outage", "failed", "sent"), [(5, 3, 32), (999, 30, 6)])
def test_bulk_waits_out_a_short_outage_but_not_a_lasting_one(jev, monkeypatch, outage, failed, sent):
    monkeypatch.setattr(decider_module, "PAUSE_SECONDS", 1)
    monkeypatch.setenv("JEVKIT_REMOTE_CONNECTIONS", "1")
    jev.script = [error(503, "down", headers={"retry-after-ms": "1"})] * outage
    records = list(decide_all([Job({}, prepare("route", TASK))] * 30, RemoteOptions(), Summary()))
    assert (sum(not record["success"] for record in records), len(jev.requests)) == (failed, sent)
