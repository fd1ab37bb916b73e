"""The stored vectors, and what has to be embedded again."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jevkit.index.store import open_index
from jevkit.rank.semantic import vectors as vectors_module
from jevkit.rank.semantic.encoder import Encoder
from jevkit.rank.semantic.model import Model
from jevkit.rank.semantic.space import IndexedSpace
from jevkit.rank.semantic.vectors import Vectors
from jevkit.records import Summary

MODEL = Model("", "digest", 16)


def keys(*numbers):
    return np.array(numbers, np.uint64)


def vectors_of(numbers):
    rows = np.array([np.random.default_rng(int(number)).normal(size=MODEL.width) for number in numbers], np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture
def embedded(monkeypatch):
    """Every text that the model is given in this process."""
    seen, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, texts, *rest: seen.extend(texts) or embed(self, texts, *rest))
    return seen


def filled(tree, model):
    space = IndexedSpace(open_index(str(tree.path), Summary()), model)
    space.fill(space.gaps())
    assert not any(space.gaps())
    return space


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 2**64 - 1), min_size=1, max_size=5), max_size=4), st.integers(0, 27))
def test_rows_are_found_whatever_a_killed_writer_left(tmp_path_factory, groups, torn_bytes):
    store = Vectors(root := str(tmp_path_factory.mktemp("root")), MODEL)
    for group in groups:
        store.add(keys(*group), vectors_of(group))
        with open(os.path.join(store.folder, "vectors"), "ab") as file:
            file.write(b"\xff" * torn_bytes)
    added = [number for group in groups for number in group]
    asked, (query,) = [*added, 0, 7, 2**64 - 1], vectors_of([1])
    expected = np.where([number in added for number in asked], vectors_of(asked) @ query, np.nan)
    store = Vectors(root, MODEL)
    np.testing.assert_allclose(store.cosines(store.find(keys(*asked)), query), expected, atol=0.02)


def test_trimming_keeps_what_is_in_use_and_the_newest_of_the_rest(monkeypatch):
    monkeypatch.setattr(vectors_module, "_SPARE_ROWS", 3)
    store = Vectors("/root", MODEL)
    store.add(everything := keys(*range(20)), vectors_of(everything))
    store.reload()
    store.trim(keys(0, 4))
    assert everything[store.find(everything) >= 0].tolist() == [0, 4, 15, 16, 17, 18, 19]


def test_the_vectors_of_a_root_long_unused_are_removed():
    old, recent = Vectors("/old", MODEL).folder, Vectors("/recent", MODEL).folder
    os.utime(old, (0, 0))
    Vectors("/new", MODEL)
    assert not os.path.exists(old) and os.path.exists(recent)


def test_an_edit_a_rename_and_a_branch_switch_embed_only_what_is_new(shop, model, embedded):
    filled(shop, model)
    shop.git("switch", "-qc", "other")
    shop.write({"shop/cart.py": "def send_mail(to):\n    post(to)\n"}).git("mv", "shop/net.py", "shop/wire.py")
    embedded.clear()
    filled(shop.commit(), model)
    assert sorted(embedded) == ["send mail.  post", "send_mail:  def send_mail(to): post(to)", "shop wire"]

    embedded.clear()
    shop.git("switch", "-q", "main")
    shop.run("jev", "cache", "clear", "index")
    filled(shop, model)
    assert embedded == []


def test_cards_come_first_and_an_interrupted_run_resumes(shop, model, embedded, monkeypatch):
    shop.write({f"shop/part{n}.py": f"def part{n}():\n    return {n}\n" for n in range(40)})
    add = Vectors.add

    def interrupt_soon(self, *arguments):
        add(self, *arguments)
        if len(embedded) > 20:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Vectors, "add", interrupt_soon)
        filled(shop, model)
    filled(shop, model)
    assert len(embedded) == len(set(embedded))
    is_whole = ["def " in text for text in embedded]
    assert is_whole == sorted(is_whole) and sum(is_whole) == 44


def test_a_damaged_list_of_keys_is_made_again(shop, model, embedded):
    os.truncate(os.path.join(filled(shop, model).vectors.folder, "keys"), 40)
    embedded.clear()
    assert len(filled(shop, model).keys) == 6 and embedded == []
