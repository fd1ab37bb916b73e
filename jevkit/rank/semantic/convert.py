"""Turn a published BERT or RoBERTa checkpoint into graphs that onnxruntime can run as they stand.

Exported graphs take longer to load and optimise than a whole search may, and their usual quantisation moves the default
model's vectors by more than the distance between a good match and a poor one.
"""

import json
import os
from typing import Any

import numpy as np
import onnx
import xxhash
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from jevkit.errors import JevError
from jevkit.rank.semantic.cards import MOST_TOKENS
from jevkit.rank.semantic.tokens import save_tokenizer
from jevkit.records import Record

type Weights = NDArray[np.float32]

# The first of each is what a checkpoint that does not say has.
_SUPPORTED = {
    "model_type": ("bert", "roberta"),
    "hidden_act": ("gelu",),
    "position_embedding_type": ("absolute",),
    "pooling": ("mean", "cls"),
}
# RoBERTa leaves two unused.
_LEAST_PLACES = max(MOST_TOKENS) + 2
_CONTRIBUTED = ("DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention")
# Seven bits, since x86 processors without VNNI saturate on sums of eight-bit products.
_LEVELS = 64
# How much of a channel's range moves from the activations, which share one scale, to the weights (SmoothQuant).
_SMOOTHING = 0.7


def convert(published: str, folder: str) -> Record:
    """Write cpu.onnx, gpu.onnx, the weights that they share and the tokenizer. Returns the digest and the width."""
    try:
        config, pooling = (_read_json(published, name) for name in ("config.json", "1_Pooling/config.json"))
        config["pooling"] = _pooling_mode(pooling)
        for name, allowed in _SUPPORTED.items():
            if (value := config.get(name, allowed[0])) not in allowed:
                raise JevError(f"{published}: its {name} is {value}, and only {' or '.join(allowed)} can be used")
        if (places := config["max_position_embeddings"]) < _LEAST_PLACES:
            raise JevError(f"{published}: it reads only {places} tokens, and {_LEAST_PLACES} are needed")
        tensors = load_file(os.path.join(published, "model.safetensors"))
        builder = _Builder(config, {name: tensor.astype(np.float32) for name, tensor in tensors.items()})
        model = builder.model(by_first_token=config["pooling"] == "cls")
        tokenizer = Tokenizer.from_file(os.path.join(published, "tokenizer.json"))
    except (ValueError, LookupError, TypeError, AttributeError, SafetensorError) as error:
        raise JevError(f"{published}: not a model that can be used ({error!r})") from None
    save_tokenizer(tokenizer, folder)
    digest = xxhash.xxh3_64_hexdigest(model.SerializeToString() + tokenizer.to_str().encode())
    onnx.save(model, os.path.join(folder, "cpu.onnx"), save_as_external_data=True, location="weights")
    _use_floats(model.graph)
    onnx.save(model, os.path.join(folder, "gpu.onnx"))
    return {"digest": digest, "width": config["hidden_size"]}


def _read_json(folder: str, name: str) -> Any:
    with open(os.path.join(folder, name), "rb") as file:
        return json.load(file)


def _pooling_mode(pooling: Record) -> object:
    """Models that were saved by an earlier sentence-transformers have a flag for each mode."""
    flags = [name for name, is_set in pooling.items() if is_set and name.startswith("pooling_mode_")]
    modes = [name.removeprefix("pooling_mode_").partition("_token")[0] for name in flags]
    return pooling.get("pooling_mode") or " and ".join(modes)


class _Builder:
    """Methods take and return the names of values. Texts in one batch have the same length, so there is no mask."""

    def __init__(self, config: Record, weights: dict[str, Weights]) -> None:
        self._config = config
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self, by_first_token: bool) -> onnx.ModelProto:
        layers, state = self._config["num_hidden_layers"], self._embeddings("tokens")
        for number in range(layers):
            state = self._layer(state, f"encoder.layer.{number}", by_first_token and number == layers - 1)
        vectors = self._op("ReduceMean", state, axes=[1], keepdims=0)
        graph = helper.make_graph(
            self._nodes,
            "embed",
            [helper.make_tensor_value_info("tokens", TensorProto.INT64, ["texts", "length"])],
            [helper.make_tensor_value_info(vectors, TensorProto.FLOAT, ["texts", self._config["hidden_size"]])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
                value = self._constants[-1].name
            names.append(value)
        output, domain = f"value{len(self._nodes)}", "com.microsoft" if kind in _CONTRIBUTED else ""
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _pair(self, name: str) -> tuple[Weights, Weights]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _embeddings(self, tokens: str) -> str:
        words, places, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        first_place = self._config["pad_token_id"] + 1 if self._config["model_type"] == "roberta" else 0
        length = self._op("Shape", tokens, start=1)
        by_word = self._op("Cast", self._op("Gather", words.astype(np.float16), tokens), to=TensorProto.FLOAT)
        by_place = self._op("Slice", places[first_place:] + kinds[0], np.array([0]), length)
        return self._add_and_norm(by_word, by_place, "embeddings.LayerNorm")

    def _layer(self, state: str, name: str, first_token_only: bool) -> str:
        keys, values = (self._linear(state, *self._pair(f"{name}.attention.self.{part}")) for part in ("key", "value"))
        if first_token_only:
            state = self._op("Slice", state, np.array([0]), np.array([1]), np.array([1]))
        queries = self._linear(state, *self._pair(f"{name}.attention.self.query"))
        attended = self._op("MultiHeadAttention", queries, keys, values, num_heads=self._config["num_attention_heads"])
        attended = self._linear(attended, *self._pair(f"{name}.attention.output.dense"))
        state = self._add_and_norm(attended, state, f"{name}.attention.output.LayerNorm")
        return self._add_and_norm(self._feed_forward(state, name), state, f"{name}.output.LayerNorm")

    def _feed_forward(self, state: str, name: str) -> str:
        """Its input has a few huge channels, and its middle a few huge tokens. Both are evened out before rounding."""
        gain, shift = self._pair(f"{name}.attention.output.LayerNorm")
        ranges = np.maximum(2 * np.abs(gain) + np.abs(shift), 1e-3) ** _SMOOTHING
        weight, bias = self._pair(f"{name}.intermediate.dense")
        middle = self._op("Gelu", self._linear(self._op("Mul", state, 1 / ranges), weight * ranges, bias))
        peaks = self._op("Max", self._op("ReduceMax", middle, axes=[-1]), np.array(0.2, np.float32))
        weight, bias = self._pair(f"{name}.output.dense")
        evened = self._linear(self._op("Div", middle, peaks), weight, np.zeros_like(bias))
        return self._op("Add", self._op("Mul", evened, peaks), bias)

    def _linear(self, state: str, weight: Weights, bias: Weights) -> str:
        steps = np.maximum(np.abs(weight).max(1), 1e-9) / _LEVELS
        return self._op("DynamicQuantizeMatMul", state, np.rint(weight.T / steps).astype(np.int8), steps, "", bias)

    def _add_and_norm(self, change: str, state: str, name: str) -> str:
        """In two steps, which take a third of the time of onnxruntime's one."""
        total = self._op("Add", change, state)
        return self._op("LayerNormalization", total, *self._pair(name), epsilon=self._config["layer_norm_eps"])


def _use_floats(graph: onnx.GraphProto) -> None:
    """Replace the integer products, which only the CPU provider has."""
    nodes = []
    for node in graph.node:
        if node.op_type != "DynamicQuantizeMatMul":
            nodes.append(node)
            continue
        (state, levels, steps, _, bias), (output,) = node.input, node.output
        nodes += [
            helper.make_node("Cast", [levels], [f"{output}.levels"], to=TensorProto.FLOAT),
            helper.make_node("Mul", [f"{output}.levels", steps], [f"{output}.weight"]),
            helper.make_node("MatMul", [state, f"{output}.weight"], [f"{output}.product"]),
            helper.make_node("Add", [f"{output}.product", bias], [output]),
        ]
    graph.ClearField("node")
    graph.node.extend(nodes)
