"""Reading and validating requests."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import validator

from jevkit.check.requests import is_plain, read_requests
from jevkit.errors import JevError

GOOD = '{"claims":[{"id":"c","text":"x"}]}'


def read(text):
    return list(read_requests(io.BytesIO(text.encode())))


def claim(assertion):
    return json.dumps({"claims": [{"id": "c", "assert": assertion}]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{GOOD}\n\n{{"claims":[{{"id":"c"}}]}}', r"line 3: claims\[0\]: 'text' is a required property"),
        (f"{GOOD}\n{GOOD[:-1]}\n{GOOD}", "line 2: not valid JSON"),
        (f'{GOOD}\n{{\n "claims": [\n  oops\n ]\n}}', "the request from line 2: not valid JSON .*line 4"),
        ('{"claims":[{"id":"c","text":" "}]}', r"line 1: claims\[0\].text must not be blank"),
        ('{"claims":[],"evidence":[{"id":"e"}]}', r"evidence\[0\]: 'source' is a required property"),
        ('{"claims":[{"id":"c","text":"x"},{"id":"c","text":"y"}]}', "claims: the id 'c' is used 2 times"),
        ("[1]", "the request must be of type object"),
        ('{"kind":"fragment"}', "--claim TEXT"),
        (claim({"type": "calls", "subject": "f"}), r"claims\[0\].assert: 'callee' is a required property"),
        (claim({"type": "defined", "subject": "f", "negated": True}), r"claims\[0\].assert: 'negated' is not one of"),
        (claim({"type": "value", "subject": "f", "value": 1, "expression": "1"}), "not both"),
        ("[" * 100 + "]" * 100, "limits.nesting"),
    ],
)
def test_an_error_names_the_line_and_the_field(text, message):
    with pytest.raises(JevError, match=message):
        read(text)


@pytest.mark.parametrize("separator", ["", "\n"])
def test_a_request_over_the_limit_is_refused(monkeypatch, separator):
    monkeypatch.setenv("JEVKIT_LIMITS_LINE_BYTES", "1000")
    with pytest.raises(JevError, match=r"line 1: .*limits\.line_bytes"):
        read('{"claims":[' + f'{{"id":"c","text":"x"}},{separator}' * 100)


TEXTS = st.text(st.sampled_from('a{}[]",:\\\n \u2028é'), min_size=1).filter(str.strip)


@given(st.lists(st.tuples(TEXTS, st.sampled_from([None, 0, 2])), max_size=4))
def test_requests_are_read_back_in_any_layout(written):
    requests = [{"claims": [{"id": text, "text": text}, {"id": text + "2", "text": text}]} for text, _ in written]
    text = "\n".join(
        json.dumps(each, indent=indent, ensure_ascii=False) for each, (_, indent) in zip(requests, written, strict=True)
    )
    assert [request for _, request in read(text)] == requests


FIELDS = validator("claim-request").schema["properties"]["claims"]["items"]["properties"]["assert"]["properties"]
VALUES = st.sampled_from(["f", "f", "f", "", " ", 0, 1, -1, 1.5, True, None, ["a"], [1], {}, "tree", "absent", "class"])
ASSERTIONS = st.builds(
    lambda base, changes: base | changes,
    st.sampled_from([{"type": kind, "subject": "f"} for kind in FIELDS["type"]["enum"]]),
    st.dictionaries(st.sampled_from([*FIELDS, "other"]), VALUES, max_size=2),
)
ITEMS = st.builds(
    lambda changes: {"id": "a"} | changes,
    st.dictionaries(st.sampled_from(["id", "text", "source", "assert"]), VALUES, max_size=2),
)


@settings(max_examples=400)
@given(
    ASSERTIONS.map(lambda each: {"claims": [{"id": "c", "assert": each}]})
    | st.fixed_dictionaries(
        {"claims": st.lists(ITEMS, max_size=1)}, optional={"evidence": st.lists(ITEMS, max_size=1), "task": VALUES}
    )
)
def test_the_quick_path_accepts_only_what_the_schema_does(request_):
    if is_plain(request_):
        validator("claim-request").validate(request_)


def test_the_quick_path_takes_the_usual_requests():
    assert is_plain(json.loads(GOOD))
    assert is_plain(json.loads(claim({"type": "parameter", "subject": "f", "name": "x", "position": 1, "value": None})))


def test_claims_that_are_not_utf8_are_refused_by_name():
    with pytest.raises(JevError, match="json: the input is not UTF-8"):
        list(read_requests(io.BytesIO('{"claims": [{"id": "c", "text": "clé"}]}'.encode("cp1252")), "claims.json: "))
