"""Independent checks: our client against jevcompat's mock, and the official SDK against our stand-in."""

import threading

import pytest
import typesafe_sdk
from jev_server import KEY, JevServer
from jevcompat import mock

from jevkit.judge import wire
from jevkit.judge.client import Client
from jevkit.judge.providers import PROVIDERS, Endpoint

QUESTIONS = {
    "q0": wire.noul("Does it leak?", "It does.", "It does not."),
    "q1": wire.choice("Who owns it?", {"Web": "The site.", "café": "The shop.", "ops": "The hosts."}),
    "q2": wire.score("How risky is it?", ["low", "middling", "high"]),
}
# What each fault that we can meet must lead to: an error of this kind, or these answers left out.
ERRORS = {
    "wrong-route": "misconfigured",
    "reject-jev-latest": "misconfigured",
    "xssi-200": "bad_answer",
    "auth-x-api-key": "auth",
}
LEFT_OUT = {
    "first-question-only": {"q1", "q2"},
    "boolean-type": {"q0"},
    "noul-range": {"q0"},
    "nfd-keys": {"q1"},
    "choice-key-case": {"q1"},
    "choice-sum": {"q1"},
    "choice-second": {"q1"},
    "score-keys-1-based": {"q2"},
    "score-sum": {"q2"},
}
# These change the model's opinion, which no client can tell.
OTHER_OPINION = ("id-leaks", "batch-leaks", "order-leaks")


def ask_mock(*faults):
    with mock.make_server(mock.MockConfig(key=KEY, faults=frozenset(faults))) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        endpoint = Endpoint(PROVIDERS["custom"], f"http://127.0.0.1:{server.server_port}", "jev-latest", KEY, "test")
        try:
            return Client(endpoint).ask({"code": "print(token)"}, QUESTIONS, 30).answers
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def right():
    answers = ask_mock()
    assert answers.keys() == QUESTIONS.keys()
    return answers


@pytest.mark.parametrize("fault", mock.FAULTS)
def test_every_fault_gives_a_clear_error_or_a_right_result(fault, right):
    if fault in ERRORS:
        with pytest.raises(wire.ProviderError) as caught:
            ask_mock(fault)
        assert caught.value.fault == ERRORS[fault]
        return
    answers = ask_mock(fault)
    assert QUESTIONS.keys() - answers.keys() == LEFT_OUT.get(fault, set())
    for name, answer in answers.items() if fault not in OTHER_OPINION else ():
        kind = answer["type"]
        assert answer[kind] == pytest.approx(right[name][kind], abs=0.05)
        assert answer.get("confidence") == right[name].get("confidence")


def test_the_official_sdk_accepts_our_stand_in():
    with JevServer() as server, typesafe_sdk.TypeSafeClient(api_key=KEY, base_url=server.url) as client:
        answers = client.system_one("long enough to be compressed " * 100, QUESTIONS).answers
        assert (answers["q0"].noul, answers["q1"].choice, answers["q2"].score) == (0.9, "Web", 0.09)
        server.key = "another"
        with pytest.raises(typesafe_sdk.TypeSafeAuthenticationError):
            client.system_one("state", QUESTIONS)
