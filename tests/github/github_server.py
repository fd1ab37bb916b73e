"""A loopback stand-in for GitHub. It holds each request and reply to GitHub's published OpenAPI description."""

import json
import re
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from jsonschema import Draft4Validator

DESCRIPTION = Path(__file__).parent / "node_modules/@octokit/openapi/generated/api.github.com.json"
UPDATED = "2026-03-04T05:06:07Z"
_OPERATIONS = {
    r"/search/issues": "/search/issues",
    r"/repos/([^/]+/[^/]+)": "/repos/{owner}/{repo}",
    r"/repos/([^/]+/[^/]+)/issues/(\d+)": "/repos/{owner}/{repo}/issues/{issue_number}",
    r"/repos/([^/]+/[^/]+)/issues/(\d+)/comments": "/repos/{owner}/{repo}/issues/{issue_number}/comments",
    r"/repos/([^/]+/[^/]+)/issues/comments/(\d+)": "/repos/{owner}/{repo}/issues/comments/{comment_id}",
}


@cache
def description():
    def allow_null(node):
        # OpenAPI 3.0's one departure from JSON Schema that matters here.
        return {"anyOf": [{"type": "null"}, node]} if node.get("nullable") is True else node

    return json.loads(DESCRIPTION.read_bytes(), object_hook=allow_null)


def resolve(node):
    while "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        node = description()["components"][section][name]
    return node


def validate(value, schema):
    Draft4Validator(schema | {"components": description()["components"]}).validate(value)


def least(schema):
    """The smallest value of a schema, so that a reply has only what GitHub promises and what the test sets."""
    schema = resolve(schema)
    if "anyOf" in schema:
        return None
    if schema["type"] == "object":
        return {name: least(schema["properties"][name]) for name in schema.get("required", ())}
    return schema.get(
        "enum", [{"string": "", "integer": 0, "number": 0, "boolean": False, "array": []}[schema["type"]]]
    )[0]


def make(schema_name, **fields):
    return least({"$ref": f"#/components/schemas/{schema_name}"}) | fields


class Reply(NamedTuple):
    status: int
    content: object
    headers: dict = {}  # noqa: RUF012


def error(status, message, **headers):
    content = {"message": message, "documentation_url": "https://docs.github.com/rest"}
    return Reply(status, content, {name.replace("_", "-"): str(value) for name, value in headers.items()})


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict


class GitHubServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.issues, self.comments = {}, {}
        self.private = set()
        self.incomplete = False
        # Replies to give before the usual ones; None stands for the usual one.
        self.script = []
        self.requests, self.violations = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, number, title, body="", *, repo="acme/shop", comments=(), pull=None, **fields):
        page = f"https://github.com/{repo}/{'issues' if pull is None else 'pull'}/{number}"
        api = f"{self.url}/repos/{repo}"
        shared = {"updated_at": UPDATED, "user": make("simple-user", login="ada"), "author_association": "MEMBER"}
        self.issues[repo, number] = (
            make("issue", number=number, title=title, state="open", html_url=page, repository_url=api, **shared)
            | {"comments": len(comments)}
            | ({} if body is None else {"body": body})
            | (
                {}
                if pull is None
                else {"pull_request": dict.fromkeys(("url", "html_url", "diff_url", "patch_url")) | pull}
            )
            | fields
        )
        self.comments[repo, number] = [
            make("issue-comment", id=id_, body=text, html_url=f"{page}#issuecomment-{id_}", **shared)
            | {"issue_url": f"{api}/issues/{number}"}
            for id_, text in enumerate(comments, number * 1000)
        ]

    def answer(self, request):
        self.requests.append(request)
        template, groups = next(
            (template, match.groups())
            for form, template in _OPERATIONS.items()
            if (match := re.fullmatch(form, request.path))
        )
        operation = description()["paths"][template]["get"]
        parameters = {parameter["name"]: parameter["schema"] for parameter in map(resolve, operation["parameters"])}
        for name, value in request.query.items():
            validate(int(value) if parameters[name]["type"] == "integer" else value, parameters[name])
        assert request.headers["user-agent"].startswith("jevkit/")
        reply = (self.script and self.script.pop(0)) or self._usual(operation["operationId"], request, *groups)
        # Rate limits and outages are documented for the whole API, and not under each operation.
        response = resolve(operation["responses"].get(str(reply.status), {"$ref": "#/components/responses/forbidden"}))
        assert str(reply.status) in operation["responses"] or reply.status in (401, 403, 429, 502)
        validate(reply.content, response["content"]["application/json"]["schema"])
        return reply

    def _usual(self, operation, request, repo=None, number=0):
        key, missing = (repo, int(number)), error(404, "Not Found")
        match operation:
            case "repos/get":
                return Reply(200, make("full-repository", private=repo in self.private))
            case "issues/get":
                return Reply(200, self.issues[key]) if key in self.issues else missing
            case "issues/list-comments":
                return Reply(200, *self._page(request, self.comments[key]))
            case "issues/get-comment":
                found = [item for items in self.comments.values() for item in items if item["id"] == key[1]]
                return Reply(200, found[0]) if found else missing
        return self._search(request)

    def _search(self, request):
        qualifiers = dict(re.findall(r"\b(repo|is):(\S+)", request.query["q"]))
        text = re.sub(r"\b(repo|is):\S+|[()]", "", request.query["q"]).split()
        words = [word.strip('"') for word in text if word != "OR"]
        if (
            len(" ".join(words)) > 256
            or text.count("OR") > 5
            or all(repo != qualifiers["repo"] for repo, _ in self.issues)
        ):
            details = [{"message": "The listed users and repositories cannot be searched", "code": "invalid"}]
            return Reply(422, error(422, "Validation Failed").content | {"errors": details})
        found = []
        for key, item in self.issues.items():
            content = " ".join([item["title"], item.get("body", ""), *(c["body"] for c in self.comments[key])]).lower()
            kind = "pull-request" if "pull_request" in item else "issue"
            is_asked = key[0] == qualifiers["repo"] and qualifiers.get("is", kind) == kind
            if is_asked and (any if "OR" in text else all)(word in content for word in words):
                found.append(item | {"score": 1})
        items, headers = self._page(request, found)
        facts = {"total_count": len(found), "incomplete_results": self.incomplete, "search_type": "lexical"}
        return Reply(200, facts | {"items": items}, headers)

    def _page(self, request, items):
        size, number = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        following = f"{self.url}{request.path}?{urlencode(request.query | {'page': number + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if number * size < len(items) else {}
        return items[(number - 1) * size : number * size], headers


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            reply = self.server.answer(Request(url.path, dict(parse_qsl(url.query)), headers))
        except Exception as violation:
            self.server.violations.append(violation)
            reply = error(400, "the exchange does not follow the description")
        body = json.dumps(reply.content).encode()
        self.send_response(reply.status)
        for name, value in (reply.headers | {"Content-Type": "application/json", "Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
