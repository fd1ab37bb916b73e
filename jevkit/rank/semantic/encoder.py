"""Run the model: texts in, unit vectors out."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cached_property, lru_cache
from itertools import batched

import numpy as np
import onnxruntime

from jevkit.config.settings.semantic import GPU
from jevkit.errors import JevError
from jevkit.rank.semantic.model import Model
from jevkit.rank.semantic.tokens import Tokens
from jevkit.rank.semantic.vectors import Floats

_GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider")
_GPU_BATCH = 64
# Starting a GPU takes longer than the CPU needs for a query or for the chunks of an edit.
_TEXTS_BEFORE_GPU = 200
_loading = threading.Lock()


def load_encoder(model: Model) -> Encoder:
    """One for each process, shared by its threads."""
    with _loading:
        return _encoder(model, GPU.get())


@lru_cache(maxsize=1)
def _encoder(model: Model, use_gpu: bool) -> Encoder:
    offered = onnxruntime.get_available_providers() if use_gpu else ()
    with _loading_files():
        return Encoder(model, [name for name in _GPU_PROVIDERS if name in offered])


@contextmanager
def _loading_files() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # onnxruntime's errors have no closer base.
        raise JevError(f"the embedding model does not load; run jev init --semantic again ({error})") from None


def _session(model: Model, gpus: Sequence[str]) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # A text for each core scales better than all cores on one text.
    options.intra_op_num_threads = 1
    if not gpus:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    graph = model.file("gpu.onnx" if gpus else "cpu.onnx")
    # Its own fallback prints to stdout.
    return onnxruntime.InferenceSession(graph, options, [*gpus, "CPUExecutionProvider"], enable_fallback=False)


class Encoder:
    def __init__(self, model: Model, gpus: Sequence[str]) -> None:
        self._model = model
        self._gpus = gpus
        self._cpu = _session(model, ())
        self._texts_seen = 0
        self._tokens = Tokens(model)

    def embed(self, texts: Sequence[str], most_tokens: int, threads: int | None = None) -> Floats:
        with _loading_files():
            tokens = self._tokens.encode(texts, most_tokens)
        self._texts_seen += len(texts)
        gpu = self._gpu if len(texts) > 1 and self._texts_seen > _TEXTS_BEFORE_GPU else None
        # On the CPU a batch is rounded as a whole, so a text's vector would depend on its company.
        session, size = (gpu, _GPU_BATCH) if gpu else (self._cpu, 1)
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        batches = [list(rows) for same in by_length.values() for rows in batched(same, size, strict=False)]
        vectors = np.empty((len(texts), self._model.width), np.float32)

        def run(rows: list[int]) -> None:
            (vectors[rows],) = session.run(None, {"tokens": np.array([tokens[row] for row in rows], np.int64)})

        if len(batches) == 1:
            run(batches[0])
        else:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(threads or os.process_cpu_count()) as pool:
                list(pool.map(run, batches))
        return vectors / np.sqrt((vectors * vectors).sum(1, keepdims=True))

    @cached_property
    def _gpu(self) -> onnxruntime.InferenceSession | None:
        """A build of onnxruntime offers its GPU provider whether or not the card and its libraries are there."""
        if not self._gpus:
            return None
        # Its complaints are printed.
        with suppress(Exception), redirect_stdout(None):
            # Without this it finds only the system's CUDA libraries, and not those that pip installed beside it.
            onnxruntime.preload_dlls()
            if (session := _session(self._model, self._gpus)).get_providers()[0] in self._gpus:
                return session
        return None
