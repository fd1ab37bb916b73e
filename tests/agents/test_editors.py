"""Whatever a user's file holds, adding our text changes nothing else, and removing it gives the file back."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jevkit.agents import jsonc, toml
from jevkit.agents.instructions import LOCAL, block, with_block, without_blocks
from jevkit.agents.receipts import Receipts
from jevkit.errors import JevError

KEYS = ("servers", "jevkit")
ENTRY = {"command": 'C:\\a "b" é', "args": ["//x", "#y"], "env": {"A": "${A}"}}

gaps = st.lists(st.sampled_from([" ", "\n", "\t", "\r\n", '// a "b }, \n', "/* {, */"]), max_size=2).map("".join)
scalars = st.sampled_from(["1", "null", '"//"', '"/*"', r'"\\"', r'"\",}"', "[]", "[1,]", "{}"])


@st.composite
def objects(draw, names, values):
    members = [
        f"{draw(gaps)}{json.dumps(name)}{draw(gaps)}:{draw(gaps)}{draw(values(name))}{draw(gaps)}"
        for name in draw(st.lists(st.sampled_from(names), unique=True))
    ]
    return "{" + ",".join(members) + "," * (bool(members) and draw(st.booleans())) + draw(gaps) + "}"


def documents(server_names):
    servers = objects(server_names, lambda _: scalars)
    top = objects(["a", "servers", "z"], lambda name: servers if name == "servers" else scalars)
    return st.tuples(gaps, top | st.just(""), gaps).map("".join)


def comments(text):
    return text.count('// a "b }, \n'), text.count("/* {, */")


def restored(original, stripped):
    receipts = Receipts()
    receipts.remember("file", original, stripped)
    return receipts.restore("file", stripped)


@given(documents(["one", "two"]))
def test_a_json_member_comes_and_goes(text):
    before = jsonc.load(text)
    added = jsonc.put(text, KEYS, ENTRY)
    assert jsonc.load(added) == before | {"servers": before.get("servers", {}) | {"jevkit": ENTRY}}
    stripped = jsonc.drop(added, KEYS)
    assert comments(added) == comments(stripped) == comments(text)
    assert restored(text, stripped) == text
    if before.get("servers"):
        assert stripped == text


@given(documents(["one", "jevkit", "two"]))
def test_a_json_member_is_replaced_or_dropped_wherever_it_stands(text):
    others = {name: value for name, value in jsonc.load(text).get("servers", {}).items() if name != "jevkit"}
    added = jsonc.put(text, KEYS, ENTRY)
    assert jsonc.load(added)["servers"] == others | {"jevkit": ENTRY}
    assert jsonc.load(jsonc.drop(added, KEYS)).get("servers", {}) == others


@given(st.text('{}[]",:/*\\\n a1', max_size=12))
def test_json_that_loads_can_be_edited_and_the_rest_is_refused(text):
    try:
        before = jsonc.load(text)
    except JevError:
        return
    assert jsonc.load(jsonc.put(text, KEYS, 1)) == before | {"servers": {"jevkit": 1}}


@pytest.mark.parametrize("text", ["{,}", "{} /* never closed", '{"a": 1,,}', "[]", "{'a': 1}"])
def test_broken_json_is_refused(text):
    with pytest.raises(JevError):
        jsonc.load(text)


top_level = st.sampled_from(
    [
        "",
        'model = "a"  # [servers.jevkit]\n',
        'text = """\n[servers.jevkit]\n\\"""x""""\n',
        "text = '''\n[servers.jevkit]\n'''\n",
        'servers.one.command = "x"\n',
        'servers = { one = { command = "x" } }\n',
        "servers = {}\n",
    ]
)
tables = st.lists(
    st.sampled_from(["\n", "# note\n", '[servers.two]\nargs = [\n  ["]"], # ]\n]\n', "[[hooks]]\nrun = 'a\\'\n"]),
    unique=True,
)


@given(top_level, tables, st.booleans())
def test_a_toml_entry_comes_and_goes(top, rest, ends_with_newline):
    text = top + "".join(table for table in rest if not (top.startswith("servers =") and "[servers" in table))
    text = text if ends_with_newline else text.rstrip("\n")
    before = tomllib.loads(text)
    added = toml.put(text, KEYS, ENTRY)
    assert tomllib.loads(added) == before | {"servers": before.get("servers", {}) | {"jevkit": ENTRY}}
    stripped = toml.drop(added, KEYS)
    assert tomllib.loads(stripped) == before
    assert restored(text, stripped) == text


lines = st.sampled_from(["text", "", "## Finding code with jevkit", f"```md\n{block(LOCAL)}```"])


@given(st.lists(lines, max_size=5), st.sampled_from(["", "\n", "\n```never closed"]))
def test_a_block_is_added_once_and_leaves_no_trace(parts, ending):
    text = "\n".join(parts) + ending
    added = with_block(text, LOCAL)
    assert added.startswith(text) and added.endswith(block(LOCAL)) and with_block(added, LOCAL) == added
    assert restored(text, without_blocks(added)) == text
