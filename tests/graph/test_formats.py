"""Graph results are fragments, so every format and filter takes them."""

import json

import pytest

from jevkit.render.report import FORMATS


@pytest.mark.parametrize("format_name", FORMATS)
def test_results_pipe_into_every_format(shop, format_name):
    result = shop.sh(f"jev-graph who-calls total --json | jev-render --format {format_name}")
    assert (result.status, result.err) == (0, "") and "shop/orders.py" in result.out


@pytest.mark.parametrize("question", ["who-calls decode", "brief total", "impact Cache.load", "search-symbols load"])
def test_piped_text_is_the_commands_own(shop, question):
    assert shop.sh(f"jev-graph {question} --json | jev-render").out == shop.sh(f"jev-graph {question}").out


def test_results_can_be_ranked(shop):
    result = shop.sh("jev-graph impact Store.load --json | jev-pack checkout | jev-score | jev-render --json")
    assert "checkout" in result.fragments[0]["symbol"] and result.fragments[0]["sites"]


def test_vimgrep_points_at_the_call(shop):
    assert shop.sh("jev-graph who-calls total --format vimgrep").out == "shop/orders.py:9:5:return total(Store())\n"


def test_json_is_one_document(shop):
    assert "checkout" in json.dumps(json.loads(shop.sh("jev-graph who-calls total --format json").out))


def test_mermaid_draws_from_caller_to_callee(shop):
    assert shop.sh("jev-graph impact Cache.load --depth 2 --format mermaid").out.split("\n") == [
        "flowchart LR",
        '  n0["Cache.load<br>shop/store.py:7"]',
        '  n1["total<br>shop/orders.py:4"]',
        '  n2["checkout<br>shop/orders.py:8"]',
        "  n1 -.->|dispatch| n0",
        "  n2 --> n1",
        "",
    ]


def test_a_name_stays_text_in_a_drawing(folder):
    folder.write({'a"b<i>.py': "def first():\n    second()\n\n\ndef second():\n    pass\n"})
    chain = "jev-graph path --from first --to second --format "
    assert r'n0 [label="first\na\"b<i>.py:1"];' in (dot := folder.sh(chain + "dot").out) and "n0 -> n1;" in dot
    assert 'n0["first<br>a#34;b#60;i#62;.py:1"]' in folder.sh(chain + "mermaid").out
