"""What holds before a model is fetched, and where the extra is not installed."""

import sys

from hypothesis import given
from hypothesis import strategies as st

from jevkit.rank.semantic.cards import file_texts

# Runs jev-search as if the extra were not installed.
WITHOUT_EXTRA = (
    "import sys; sys.modules.update(dict.fromkeys(['onnxruntime', 'numpy', 'tokenizers']));"
    "from jevkit.cli.search import main; main()"
)


def test_auto_ranks_by_words_and_fetches_nothing(shop, isolated):
    result = shop.run("jev-search", "--json", "erase a file")
    assert result.fragments[0]["path"] == "shop/disk.py" and result.fragments[0]["judge"] == "lexical"
    assert not list(isolated.glob(".local/share/jevkit/models")) and not list(isolated.glob(".cache/huggingface"))


def test_semantic_mode_says_how_to_get_the_extra(shop):
    result = shop.run(sys.executable, "-P", "-c", WITHOUT_EXTRA, "--mode", "semantic", "erase a document")
    assert result.status == 2 and len(result.err.splitlines()) == 1
    assert "[semantic]" in result.err and "jev init --semantic" in result.err


def test_a_card_holds_the_name_the_comment_and_each_other_word_once():
    text = "// Drops <b>stale</b> rows, see https://a.test\nfunc purgeCache(rowLimit int) { dropRow(rowLimit) }"
    texts = file_texts("store/lruCache.go", [("purgeCache", text)])
    assert texts.name == ["store lru cache"]
    assert texts.cards == ["purge cache. Drops stale rows, see row limit drop"]
    assert "dropRow(rowLimit)" in texts.wholes[0]


def test_only_source_is_embedded_whole():
    for path in ("tests/test_a.py", "README.md", "data.json"):
        texts = file_texts(path, [("", "some words")])
        assert len(texts.cards) == 1 and not texts.wholes


@given(st.lists(st.tuples(st.text(max_size=20), st.text('/*#-;"\n\r <>:{@aB_é\ud800', max_size=200)), max_size=4))
def test_texts_depend_on_the_chunk_alone(chunks):
    here, there = file_texts("a/b.py", chunks), file_texts("c/d.py", chunks[::-1])
    assert len(here.cards) == len(here.wholes) == len(chunks)
    assert (here.cards, here.wholes) == (there.cards[::-1], there.wholes[::-1])


def test_rank_says_when_chunking_was_forgotten(shop):
    result = shop.sh("jev-walk | jev-rank file")
    assert result.status == 2 and "put jev-chunk before jev-rank" in result.err
