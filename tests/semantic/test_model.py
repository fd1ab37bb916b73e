"""Fetching a model, converting it and running it."""

import hashlib
import json
import math
import os
import string
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lacking
from tiny_model import HEADS, LAYERS, WORDS, publish, random_weights, synonym_weights
from tokenizers import Tokenizer

from jevkit.errors import JevError
from jevkit.rank.semantic.encoder import Encoder
from jevkit.rank.semantic.model import fetch_model, installed_model
from jevkit.rank.semantic.tokens import Tokens
from jevkit.records import Summary

TEXTS = ["retry again pause", "delete file", "send mail total price login unheard"]


def reference(weights, tokens, first_place):
    """Each token's last state, as the BERT paper defines it."""

    def dense(state, name):
        return state @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(state, name):
        state = (state - state.mean(-1, keepdims=True)) / state.std(-1, keepdims=True)
        return state * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    words, places, kinds = (weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type"))
    state = norm(words[tokens] + places[first_place : first_place + len(tokens)] + kinds[0], "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts = (np.hsplit(dense(state, f"{layer}.attention.self.{n}"), HEADS) for n in ("query", "key", "value"))
        heads = []
        for query, key, value in zip(*parts, strict=True):
            attention = np.exp(query @ key.T / math.sqrt(key.shape[1]))
            heads.append(attention / attention.sum(1, keepdims=True) @ value)
        state = norm(state + dense(np.hstack(heads), f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        middle = dense(state, f"{layer}.intermediate.dense")
        middle *= (1 + np.vectorize(math.erf)(middle / math.sqrt(2))) / 2
        state = norm(state + dense(middle, f"{layer}.output.dense"), f"{layer}.output")
    return state


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


@pytest.mark.parametrize(
    ("config", "pooling", "first_place", "by_first_token"),
    [
        ({}, {"pooling_mode": "mean"}, 0, False),
        ({}, {"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}, 0, False),
        ({"model_type": "roberta", "pad_token_id": 1}, {"pooling_mode_cls_token": True}, 2, True),
    ],
)
def test_both_graphs_compute_what_the_checkpoint_does(published, config, pooling, first_place, by_first_token):
    publish(published, weights := random_weights(), pooling, **config)
    model = fetch_model(Summary())
    floats = onnxruntime.InferenceSession(model.file("gpu.onnx"), providers=["CPUExecutionProvider"])
    for text, vector in zip(TEXTS, Encoder(model, ()).embed(TEXTS, 48), strict=True):
        tokens = [2, *(WORDS.index(word) if word in WORDS else 1 for word in text.split()), 3]
        states = reference(weights, tokens, first_place)
        expected = states[0] if by_first_token else states.mean(0)
        assert vector @ expected / np.linalg.norm(expected) == pytest.approx(1, abs=0.001)
        assert cosine(floats.run(None, {"tokens": [tokens]})[0][0], expected) > 0.999


def test_a_search_keeps_the_model_that_another_stored_meanwhile(model, published):
    publish(published, random_weights(1))
    assert fetch_model(Summary(), replace=False) == model != fetch_model(Summary())


def test_a_vector_does_not_depend_on_the_other_texts(published):
    publish(published, random_weights())
    encoder = Encoder(fetch_model(Summary()), ())
    texts = ["delete file", "send mail", "total price"]
    assert np.array_equal(encoder.embed(texts, 48), [encoder.embed([text], 48)[0] for text in texts])


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_that_does_not_start_leaves_the_work_to_the_cpu(model, capfd):
    if "MIGraphXExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("this provider may start here")
    vectors = Encoder(model, ["MIGraphXExecutionProvider"]).embed(TEXTS * 100, 48)
    assert np.array_equal(vectors[:3], Encoder(model, ()).embed(TEXTS, 48))
    assert capfd.readouterr().out == ""


def test_init_stores_a_model_that_needs_its_source_no_more(shop, published):
    assert shop.run("jev", "init", "--semantic").status == 0
    published.rename(published.with_name("gone"))
    assert shop.run("jev-search", "--json", "erase a document").fragments[0]["judge"] == "semantic"
    assert json.loads(shop.run("jev", "doctor", "--json").out)["semantic_model"] == str(published)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: folder.rename(folder.with_name("gone")), "not a folder"),
        (lambda folder: (folder / "model.safetensors").unlink(), "has no model.safetensors"),
        (lambda folder: os.truncate(folder / "model.safetensors", 900), "not a model that can be used"),
        (lambda folder: (folder / "tokenizer.json").write_text("{"), "not a model that can be used"),
        (lambda folder: (folder / "config.json").write_text("[]"), "not a model that can be used"),
        (lambda folder: publish(folder, synonym_weights(), model_type="mpnet"), "model_type is mpnet"),
        (lambda folder: publish(folder, synonym_weights(), {"pooling_mode": "max"}), "pooling is max"),
        (lambda folder: publish(folder, synonym_weights(), max_position_embeddings=64), "only 64 tokens"),
    ],
)
def test_an_unusable_model_is_refused_and_the_stored_one_stays(model, published, spoil, cause):
    spoil(published)
    with pytest.raises(JevError, match=cause):
        fetch_model(Summary())
    assert installed_model() == model


def fetch_from(hub_handler, folder, **env):
    with ThreadingHTTPServer(("127.0.0.1", 0), hub_handler) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "JEVKIT_SEMANTIC_MODEL": "some/model"}
        result = folder.run("jev", "init", "--semantic", env=env | {"HF_HOME": str(folder.path / "hub")})
        hub.shutdown()
    return result


class EmptyHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass


def hub_of(published, **file_headers):
    commit = "a" * 40
    files = {str(path.relative_to(published)): path.read_bytes() for path in published.rglob("*.*")}
    listing = [{"type": "file", "path": name, "size": len(data), "oid": commit} for name, data in files.items()]

    class Hub(EmptyHub):
        def do_GET(self):
            name = self.path.partition(f"/resolve/{commit}/")[2]
            about = listing if "/tree/" in self.path else {"id": "some/model", "sha": commit}
            body = files[name] if name else json.dumps(about).encode()
            headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(body).hexdigest(), "Content-Length": len(body)}
            self.send_response(200)
            for header in (headers | file_headers if name and self.command == "GET" else headers).items():
                self.send_header(*header)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        def do_HEAD(self):
            self.do_GET()

    return Hub


def test_a_name_that_the_hub_lacks_is_refused(folder):
    result = fetch_from(EmptyHub, folder)
    assert result.status == 2 and "cannot fetch some/model" in result.err and "Traceback" not in result.err


def test_a_download_that_arrives_damaged_is_refused(folder, published):
    result = fetch_from(hub_of(published, **{"Content-Encoding": "gzip"}), folder)
    assert result.status == 2 and "cannot fetch some/model" in result.err and "internal" not in result.err


@pytest.mark.parametrize("timeout", ["HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"])
def test_a_mirror_may_ask_for_an_endless_timeout(folder, published, timeout):
    result = fetch_from(hub_of(published), folder, **{timeout: "1500000000"})
    assert result.status == 0, result.err


def test_the_default_model(shop):
    """The one test that downloads: 60 MB from Hugging Face."""
    result = shop.run("jev-search", "--json", "--mode", "semantic", "how much does the basket cost")
    if "cannot fetch" in result.err:
        lacking(result.err)
    assert result.fragments[0]["symbol"] == "total_price"
    assert shop.run("jev-search", "--json", "try once more after a pause").fragments[0]["path"] == "shop/net.py"

    model = installed_model()
    assert os.path.exists(model.file("stub.json"))
    whole = Tokenizer.from_file(model.file("tokenizer.json")).compile()
    words = st.sampled_from(
        ["Where's", "parse_config()", " ", "  ", "<s>", "</s>", "1234567", "======", "naïve’s", "—", "日本"]
    )

    @given(st.lists(words | st.text(string.printable[:95], max_size=9)).map("".join))
    @settings(max_examples=50)
    def a_vocabulary_that_is_cut_down_gives_the_same_tokens(query):
        assert Tokens(model).encode([query], 10_000) == [whole.encode(query, encode_special_tokens=True).ids]

    a_vocabulary_that_is_cut_down_gives_the_same_tokens()
