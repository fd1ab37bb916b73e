"""A stand-in for Jev on loopback: it speaks System One, logs what it receives, and answers as it is told.

    with JevServer(answer=lambda state, question: 0.9 if "expire" in question["instructions"] else 0.1) as server:
        repo.run("jev-search", "--allow-remote", "session expiry", env=server.env)
        assert "hunter2" not in server.text

Its answers say nothing about Jev's.
"""

import gzip
import json
import sys
import threading
import time
from compression import zstd
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "test-key-5f1c9a7e"
ROUTES = ("/v1/systemone", "/api/v1/decisions")


class Response(NamedTuple):
    """What a fault answers. A body that is not text is sent as JSON; status 0 drops the connection."""

    status: int
    body: object = ""
    headers: dict | None = None


class Received:
    def __init__(self, path, headers, text, connection):
        self.path, self.headers, self.text, self.connection = path, headers, text, connection
        self.started, self.ended, self.status = time.monotonic(), None, None

    @property
    def body(self):
        return json.loads(self.text)


def error(status, error_type, message=None, headers=None):
    detail = {"error_type": error_type} | ({"message": message} if message else {})
    return Response(status, {"detail": detail}, headers)


def shaped(question, value):
    """A wire answer from a probability (noul), an option or level (0.94 of the weight), or a dict of probabilities."""
    kind = question["type"]
    if isinstance(value, dict) and "type" in value:
        return value
    if kind == "noul":
        return {"type": kind, kind: value}
    criteria = question["criteria"]
    names = list(criteria) if kind == "choice" else [str(level) for level in range(len(criteria))]
    if not isinstance(value, dict):
        rest = 0.06 / (len(names) - 1) if len(names) > 1 else 0
        value = dict.fromkeys(names, rest) | {str(value): 0.94 if rest else 1}
    shares = {name: value.get(name, 0) for name in names}
    best = max(shares, key=shares.get)
    answer = {"type": kind, "probabilities": shares, "confidence": shares[best]}
    if kind == "choice":
        return answer | {kind: best}
    mean = sum(int(level) * share for level, share in shares.items())
    return answer | {kind: round(mean, 2), "legend": dict(zip(names, criteria, strict=True))}


def agree(state, question):
    """Yes, the first option, or the lowest level."""
    return (
        0.9 if question["type"] == "noul" else next(iter(question["criteria"])) if question["type"] == "choice" else 0
    )


class JevServer(ThreadingHTTPServer):
    """All of these can be changed while it runs.

    answer(state, question): a value for `shaped`, or None to leave the answer out.
    fault(received): a `Response` to send in place of the answers, or None.
    script: responses for the next requests, one each, before `fault` is asked.
    """

    request_queue_size = 256

    def __init__(self, answer=agree, latency=0.0, fault=None, script=(), key=KEY):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.latency, self.fault, self.script, self.key = answer, latency, fault, list(script), key
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.env = {"TYPESAFE_BASE_URL": self.url, "TYPESAFE_API_KEY": key or KEY}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def use(self, monkeypatch):
        """Point this process, and those it starts, here."""
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        return self

    @property
    def text(self):
        """Every body that was received."""
        return "\n".join(request.text for request in self.requests)

    @property
    def questions(self):
        return [question for request in self.requests for question in request.body["questions"].values()]

    def respond(self, received):
        if self.script:
            return self.script.pop(0)
        if response := self.fault and self.fault(received):
            return response
        if not received.path.endswith(ROUTES):
            return Response(404, {"detail": "Not Found"})
        if self.key and received.headers.get("Authorization") != f"Bearer {self.key}":
            return error(401, "authentication_error", "The key is wrong.")
        body = received.body
        tokens = len(received.text) // 4 + 270
        if tokens > 64_000:
            return error(400, "max_tokens_exceeded")
        values = {name: self.answer(body["state"], question) for name, question in body["questions"].items()}
        answers = {name: shaped(body["questions"][name], value) for name, value in values.items() if value is not None}
        usage = {"input_tokens": tokens, "output_tokens": 20 * len(answers)}
        return Response(200, {"model": body["model"], "answers": answers, "usage": usage})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self):
        data = self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
        if len(data) < length:
            raise ConnectionResetError
        data = {"gzip": gzip.decompress, "zstd": zstd.decompress}.get(self.headers["Content-Encoding"], bytes)(data)
        self.server.requests.append(received := Received(self.path, self.headers, data.decode(), self.client_address))
        status, body, headers = self.server.respond(received)
        time.sleep(max(0, received.started + self.server.latency - time.monotonic()))
        received.ended, received.status = time.monotonic(), status
        if not status:
            self.close_connection = True
            return
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        kind = "text/html" if isinstance(body, str) else "application/json"
        self.send_response(status)
        for name, value in ({"Content-Type": kind, "Content-Length": len(content)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *_):
        pass
