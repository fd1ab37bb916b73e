"""A sentence is understood in whole or not at all."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jevkit.check.proofs.literals import same_value
from jevkit.check.sentences.understand import understand

LINES = (Path(__file__).parent / "tricky.txt").read_text().split("\n")
PLAIN = [line[3:].removesuffix(".") for line in LINES if line[1:2] == "!"]
WORDS = sorted({word for sentence in PLAIN for word in sentence.split()})
QUALIFIERS = "not never only always rarely probably sometimes formerly unless if or except almost hardly should".split()


@settings(max_examples=600)
@given(st.sampled_from(PLAIN), st.sampled_from(QUALIFIERS), st.data())
def test_no_qualifier_is_passed_over(sentence, qualifier, data):
    words = sentence.split(" ")
    at = data.draw(st.integers(0, len(words)))
    qualified = " ".join([*words[:at], qualifier, *words[at:]])
    is_harmless = qualifier == "only" and words[at - 1] == "takes"
    assert is_harmless or understand(qualified) != understand(sentence)


@given(
    st.sampled_from(PLAIN), st.sampled_from([" on Windows", ", I hope", " when it fails", " in theory, at least", "?"])
)
def test_an_unknown_ending_leaves_nothing_understood_as_before(sentence, ending):
    assert understand(sentence + ending) != understand(sentence)


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from([*WORDS, "`", '"', "\ue000", "line", "0", "'s", "(", ","])).map(" ".join))
def test_any_text_gives_assertions_that_say_what_they_are_about(text):
    assert all(each.subject or each.text or each.callee or each.name for each in understand(text))


@pytest.mark.parametrize(
    ("claimed", "actual", "same"),
    [
        ("1000", "1_000u64", True),
        ("255", "0xFF", True),
        ("60000", "(60 * 1000)", True),
        ("5 seconds", "5 * time.Second", True),
        ("3 seconds", "Duration::from_millis(300)", False),
        ("5", "5 * time.Second", None),
        ("3.14", "3.14159", None),
        ("644", "0o644", None),
        ("0", "false", None),
        ("'a'", '"a"', True),
        ('"a"', '"a$b"', None),
        ("MAX >> 2", "MAX >> 3", False),
        ("max(a, 2)", "max(a, 3)", None),
    ],
)
def test_values_are_compared_by_meaning(claimed, actual, same):
    assert same_value(claimed, actual) is same


@pytest.mark.parametrize(
    ("name", "source", "claim", "clean"),
    [
        ("a.py", 'def f():\n    return "a  b"\n', '`f` contains `return "a b"`.', 'def f():\n    return "a b"\n'),
        (
            "a.js",
            "function f(a, b) {\n  return a,\n    b;\n}\n",
            "`f` contains the statement `return a`.",
            "function f(a, b) {\n  return a;\n}\n",
        ),
        (
            "a.py",
            "class A:\n    @staticmethod\n    def f(self, x):\n        pass\n",
            "`f` takes two parameters.",
            "class A:\n    @staticmethod\n    def f(w, x):\n        pass\n",
        ),
    ],
)
def test_code_that_only_looks_like_the_claim_proves_nothing(project, check, name, source, claim, clean):
    project.write({name: source})
    assert check(claim, name)["verdict"] == "unresolved"
    project.write({name: clean})
    assert check(claim, name)["verdict"] == "supported"
