"""Embedding models in the form in which sentence-transformers publishes them, small enough to make for each run."""

import json

import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, LAYERS, PLACES = 64, 4, 2, 200
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
# The words of a group mean the same to the model, and no other word means anything.
SYNONYMS = [
    "retry again reattempt",
    "backoff pause sleep",
    "delete remove erase",
    "file document",
    "login authentication signin",
    "sum total add",
    "price cost",
    "send transmit",
    "mail letter",
]
WORDS = SPECIAL + " ".join(SYNONYMS).split()


def random_weights(seed=0):
    random = np.random.default_rng(seed)
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(rows, WIDTH))
        for name, rows in (("word", len(WORDS)), ("position", PLACES), ("token_type", 2))
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        shapes = {f"attention.{name}": (WIDTH, WIDTH) for name in ("self.query", "self.key", "self.value")}
        shapes |= {"attention.output.dense": (WIDTH, WIDTH)}
        shapes |= {"intermediate.dense": (2 * WIDTH, WIDTH), "output.dense": (WIDTH, 2 * WIDTH)}
        for name, shape in shapes.items():
            weights[f"{layer}.{name}.weight"] = random.normal(size=shape) / shape[1] ** 0.5
            weights[f"{layer}.{name}.bias"] = random.normal(size=shape[0]) * 0.3
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = random.uniform(0.5, 1.5, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = random.normal(size=WIDTH) * 0.3
    return weights


def synonym_weights():
    """The layers pass tokens through, so a text's vector is the mean of those of its words."""
    weights = {name: np.full_like(value, name.endswith("LayerNorm.weight")) for name, value in random_weights().items()}
    words = weights["embeddings.word_embeddings.weight"]
    for number, group in enumerate([*SYNONYMS, "[CLS]"]):
        for word in group.split():
            words[WORDS.index(word), 2 * number : 2 * number + 2] = 1, -1
    return weights


def publish(folder, weights, pooling=None, **config):
    shape = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    usual = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12, "pad_token_id": 0}
    flags = {"special": True, "single_word": False, "lstrip": False, "rstrip": False, "normalized": False}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [{"id": number, "content": word} | flags for number, word in enumerate(SPECIAL)],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {word: number for number, word in enumerate(WORDS)},
        },
    }
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling or {"pooling_mode": "mean"}))
    (folder / "config.json").write_text(json.dumps(shape | usual | {"max_position_embeddings": PLACES} | config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    save_file({name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors")
    return folder
