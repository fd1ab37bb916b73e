"""One sample a language, read with its grammar and without it."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jevkit.syntax import languages
from jevkit.syntax.chunks import chunk_text
from jevkit.syntax.embedded import code_of
from jevkit.syntax.facts import extract
from jevkit.syntax.languages import CORE, EXTRA, LANGUAGES, has_grammar, language_of
from jevkit.syntax.levels import level
from jevkit.syntax.outline import descendants, outline

# Some wheels hand over their grammar in an older way.
pytestmark = pytest.mark.filterwarnings("ignore:int argument support is deprecated")


class Sample(NamedTuple):
    file: str
    language: str
    definitions: set
    calls: set
    text: str


def read_samples():
    text = Path(__file__).with_name("samples.txt").read_text()
    for file, language, expected, body in re.findall(r"(?ms)^=== (\S+) (\S+) ([^\n]*)\n(.*?)(?=^=== |\Z)", text):
        wanted = {(name, int(start), int(end)) for name, start, end in re.findall(r"(\S+):(\d+)-(\d+)", expected)}
        yield Sample(file, language, wanted, set(re.findall(r"(\S+)>(\S+)", expected)), body)


SAMPLES = {sample.language: sample for sample in read_samples()}


@pytest.fixture(params=[*SAMPLES, *(f"{language.name} without the extra" for language in EXTRA)])
def sample(request, monkeypatch):
    name, _, without = request.param.partition(" ")
    if without:
        for language in EXTRA:
            monkeypatch.setitem(LANGUAGES, language.name, language._replace(grammar="not_installed"))
    languages.has_grammar.cache_clear()
    yield SAMPLES[name]
    languages.has_grammar.cache_clear()


def places(definitions, text):
    """A grammar may count the blank line after a definition."""
    lines = text.split("\n")
    return {(each.name, each.start, each.end - (not lines[each.end - 1])) for each in definitions}


def test_definitions_and_calls(sample):
    language = language_of(f"src/{sample.file}")
    assert code_of(sample.text, language)[1] == sample.language or language == sample.language
    assert sample.definitions <= places(descendants(outline(sample.text, language)), sample.text)
    facts = extract(sample.text, language)
    if level(sample.language) == "sections":
        assert not facts.definitions
        return
    assert sample.definitions <= places(facts.definitions, sample.text)
    calls = {(d.name, call.name) for d in facts.definitions for call in facts.calls if d.start <= call.line <= d.end}
    assert sample.calls <= calls
    assert not [pair for pair in calls if pair[0] == pair[1]]
    assert not [each for each in (*facts.definitions, *facts.all_references) if "decoy" in each.name]


def test_every_language_that_claims_a_level_has_a_sample():
    claimed = {name for name in LANGUAGES if level(name) != "text"} - {language.name for language in CORE}
    assert claimed - SAMPLES.keys() == {"markdown"}


def test_the_extra_is_installed_here():
    assert [language.name for language in EXTRA if not has_grammar(language.name)] == []


@settings(max_examples=300)
@given(st.sampled_from(list(SAMPLES.values())), st.data())
def test_chunks_cover_damaged_source_exactly_once(sample, data):
    pieces = st.sampled_from([*sample.text.splitlines(keepends=True), "é😀", '"', "/*", "\n", "\r", "\f", "  "])
    text = "".join(data.draw(st.lists(pieces, max_size=30)))
    lines = text.split("\n")
    covered = [number for chunk in chunk_text(text, sample.language) for number in range(chunk.start, chunk.end + 1)]
    assert covered == sorted(set(covered))
    assert {number for number, line in enumerate(lines, 1) if line.strip()} <= set(covered)
    for definition in extract(text, sample.language).definitions:
        assert 1 <= definition.start <= definition.end <= len(lines)
