"""Run the installed commands in a scratch tree, and hold their records to schemas/."""

import json
import os
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest
from jsonschema import Draft202012Validator

PROJECT = Path(__file__).parent.parent


def lacking(reason):
    """End a test for want of an outside tool. CI installs them all, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@cache
def validator(kind):
    return Draft202012Validator(json.loads((PROJECT / "schemas" / f"{kind}.json").read_text()))


def validate(record):
    """The schemas allow other programs' fields; our own output may use only those that are listed."""
    schema = validator(record["kind"])
    schema.validate(record)
    assert record.keys() <= schema.schema["properties"].keys()


@dataclass
class Result:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode(errors="surrogateescape")

    @property
    def records(self):
        records = [json.loads(line) for line in self.raw.split(b"\n") if line]
        for record in records:
            validate(record)
        return records

    def of(self, kind):
        return [record for record in self.records if record["kind"] == kind]

    @property
    def fragments(self):
        return self.of("fragment")

    @property
    def summary(self):
        *others, last = self.records
        assert last["kind"] == "summary" and all(record["kind"] != "summary" for record in others)
        return last


class Repo:
    def __init__(self, path):
        path.mkdir(parents=True, exist_ok=True)
        self.path = path.resolve()

    def write(self, files):
        """Write `{path: text or bytes}`. Text is dedented and loses its leading line break."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).removeprefix("\n").encode())
        return self

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        return subprocess.run(["git", *identity, *arguments], cwd=self.path, check=True, capture_output=True).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")
        return self

    def run(self, *command, stdin=b"", cwd=".", env=None):
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.path / cwd,
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            env=os.environ | (env or {}),
            capture_output=True,
            timeout=180,
        )
        return Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))

    def sh(self, line, **options):
        """Run a pipeline as make would: in sh, without pipefail."""
        return self.run("sh", "-c", line, **options)


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)
