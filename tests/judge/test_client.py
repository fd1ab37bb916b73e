"""The client against the shapes that providers really answer in, and against servers that misbehave."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jev_server import KEY, JevServer, Response, agree, error

from jevkit.judge import wire
from jevkit.judge.client import Client
from jevkit.judge.providers import PROVIDERS, Endpoint
from jevkit.judge.wire import ProviderError

QUESTIONS = {
    "leaks": wire.noul("Does it leak?", "It does.", "It does not."),
    "owner": wire.choice("Who owns it?", {"Web": "The site.", "café": "The shop.", "ops": "The hosts."}),
    "risk": wire.score("How risky is it?", ["low", "middling", "high"]),
}
LEAKS = {"type": "noul", "noul": 0.92}
OWNER = {"type": "choice", "choice": "ops", "probabilities": {"café": 0, "ops": 1, "Web": 0}, "confidence": 1}
RISK = {"type": "score", "score": 1.99, "probabilities": {"0": 0, "1": 0, "2": 1}, "confidence": 0.99, "legend": {}}
ANSWERS = {"leaks": LEAKS, "owner": OWNER, "risk": RISK}


def client_of(url, provider="typesafe", model=None, connections=None):
    row = PROVIDERS[provider]
    return Client(Endpoint(row, url, model or row.model, KEY, "test"), connections)


def failure(server, seconds=5, **options):
    with pytest.raises(ProviderError) as caught:
        client_of(server.url).ask("state", QUESTIONS, seconds, **options)
    return caught.value


@pytest.mark.parametrize(
    ("provider", "route", "model", "no_fallback"),
    [
        ("typesafe", "/v1/systemone", "jev-1.14.0", False),
        ("vercel", "/v1/systemone", "typesafe-ai/jev-1.14.0", False),
        ("openrouter", "/v1/systemone", "typesafe/jev-1.14", True),
        ("defapi", "/api/v1/decisions", "typesafe/jev-1.13", True),
        ("custom", "/v1/systemone", "jev-latest", False),
    ],
)
def test_each_provider_gets_its_route_model_and_fields(server, provider, route, model, no_fallback):
    client_of(server.url, provider).ask("state", {"owner": QUESTIONS["owner"]}, 5)
    [request] = server.requests
    extra = {"provider": {"allow_fallbacks": False}} if no_fallback else {}
    assert request.path == route
    assert request.body == {"model": model, "state": "state", "questions": {"owner": QUESTIONS["owner"]}} | extra


@pytest.mark.parametrize(
    ("extra", "cost"),
    [
        ({"usage": {"input_tokens": 500, "output_tokens": 60}}, 500 * 0.042e-6),
        ({"usage": {"input_tokens": 500, "output_tokens": 60, "cost": 3e-05}, "id": "gen-1", "provider": "T"}, 3e-05),
        ({"usage": {"input_tokens": 500}, "provider_metadata": {"gateway": {"cost": "0.00004"}}}, 4e-05),
    ],
    ids=["typesafe", "openrouter", "vercel"],
)
def test_answers_and_usage_are_read_in_each_providers_shape(server, extra, cost):
    server.script = [Response(200, {"model": "jev-dated", "answers": ANSWERS} | extra)]
    reply = client_of(server.url).ask("state", QUESTIONS, 5)
    assert (reply.model, reply.input_tokens, reply.cost) == ("jev-dated", 500, pytest.approx(cost))
    assert [reply.answers[name][question["type"]] for name, question in QUESTIONS.items()] == [0.92, "ops", 1.99]


def wrapped(message, code=400):
    return {"error": {"message": message, "code": code}}


@pytest.mark.parametrize(
    ("response", "fault", "words"),
    [
        (error(401, "authentication_error", "Check your key."), "auth", "401: Check your key."),
        (error(403, "authentication_error", "Supply a key."), "auth", "403: Supply a key."),
        (error(402, "billing_error"), "auth", "402: billing_error"),
        (error(400, "max_tokens_exceeded"), "overflow", "size limit"),
        (error(400, "api_usage_error", "Unknown model x"), "misconfigured", "Unknown model x"),
        (error(529, "system_overloaded"), "unavailable", "529"),
        (Response(401, wrapped("Missing header", 401)), "auth", "Missing header"),
        (Response(400, wrapped('HTTP 400: {"detail":{"error_type":"max_tokens_exceeded"}}')), "overflow", "size"),
        (Response(400, wrapped('HTTP 400: {"detail":"Too many choices."}')), "refused", "400: Too many choices."),
        (Response(400, wrapped('[\n{"code": "x", "message": "Invalid type"}\n]')), "refused", "400: Invalid type"),
        (Response(400, {"message": "bad type", "error_type": "invalid_request"}), "refused", "400: bad type"),
        (Response(401, {"code": 1007, "message": f"key {KEY} is bad"}), "auth", "key [secret] is bad"),
        (Response(422, {"detail": [{"msg": "Field required", "input": "SOURCE"}]}), "refused", "422: Field required"),
        (Response(403, "<html>Blocked</html>"), "refused", "firewall"),
        (Response(404, {"detail": "Not Found"}), "misconfigured", "404"),
        (Response(200, "<html>Log in</html>"), "bad_answer", "other than System One's JSON"),
        (Response(0), "unavailable", "cannot be reached"),
    ],
)
def test_each_error_shape_is_understood(server, response, fault, words):
    server.script = [response]
    caught = failure(server, attempts=1)
    assert caught.fault == fault
    assert words in str(caught) and "SOURCE" not in str(caught) and "\n" not in str(caught)


@pytest.mark.parametrize(
    "answer",
    [None, {}, {"type": "refusal"}, {"type": "boolean", "probability": 0.5}]
    + [{"type": "noul", "noul": value} for value in (1.2, -0.1, True, "0.5", None, float("nan"))],
)
def test_an_unsound_answer_is_left_out(server, answer):
    server.script = [Response(200, {"answers": ANSWERS | {"leaks": answer}})]
    assert client_of(server.url).ask("state", QUESTIONS, 5).answers.keys() == {"owner", "risk"}


FIELDS = st.sampled_from(["type", "noul", "choice", "score", "probabilities", "ops", "0", "detail", "message"])
JSON = st.recursive(st.none() | st.floats() | FIELDS, lambda inner: st.lists(inner) | st.dictionaries(FIELDS, inner))


@given(st.sampled_from(list(QUESTIONS)), FIELDS, JSON)
def test_a_checked_answer_is_always_in_range(name, field, value):
    if answer := wire.checked_answer(question := QUESTIONS[name], ANSWERS[name] | {field: value}):
        assert answer[question["type"]] in question["criteria"] if name == "owner" else 0 <= answer[answer["type"]] <= 2
        assert wire.checked_answer(question, answer) == answer


def test_a_redirect_is_not_followed(server):
    with JevServer() as elsewhere:
        server.script = [Response(307, "", {"Location": f"{elsewhere.url}/v1/systemone"})]
        assert "redirects are not followed" in str(failure(server))
        assert not elsewhere.requests


def test_outages_are_retried_a_few_times_and_a_bad_key_never(server, no_waiting):
    server.script = [Response(0), Response(503)]
    assert client_of(server.url).ask("state", QUESTIONS, 5).retries == 2
    server.script = [Response(500)] * 3 + [error(401, "authentication_error")]
    assert (failure(server).retryable, failure(server).retryable, len(server.requests)) == (True, False, 7)


@pytest.mark.parametrize("header", [{"Retry-After": "0.7"}, {"Retry-After-Ms": "700", "Retry-After": "99"}])
def test_retry_after_is_honoured(server, header):
    server.script = [Response(429, "", header)]
    client_of(server.url).ask("state", QUESTIONS, 30)
    refused, served = server.requests
    assert served.started - refused.ended >= 0.7


def test_a_wait_past_the_deadline_is_not_begun(server):
    server.script = [Response(429, "", {"Retry-After": formatdate(time.time() + 3600, usegmt=True)})]
    assert (failure(server, 60).fault, len(server.requests)) == ("rate_limited", 1)


def test_it_narrows_to_what_a_rate_limit_allows_on_kept_connections(server):
    def two_at_once(received):
        if sum(request.ended is None for request in list(server.requests)) > 2:
            return Response(429, "", {"Retry-After-Ms": "20"})
        return None

    server.latency, server.fault, client = 0.02, two_at_once, client_of(server.url, connections=8)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda _: client.ask("state", QUESTIONS, 60), range(60)))
    assert 0 < sum(request.status == 429 for request in server.requests) < 30
    assert len({request.connection for request in server.requests}) <= 8


def test_from_asyncio_requests_overlap_and_a_hung_provider_fails_in_time(server):
    client, all_arrived = client_of(server.url, connections=20), threading.Barrier(20, timeout=30)

    async def ask_together():
        return await asyncio.gather(*(client.ask_async("state", QUESTIONS, 60) for _ in range(20)))

    server.answer, server.fault = agree, lambda _: all_arrived.wait() and None
    assert [reply.answers.keys() for reply in asyncio.run(ask_together())] == [QUESTIONS.keys()] * 20
    server.fault, server.latency = None, 60
    with pytest.raises(ProviderError, match="did not answer in time"):
        asyncio.run(client.ask_async("state", QUESTIONS, 0.1))
