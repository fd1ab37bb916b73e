"""Ranking by meaning, with an embedding model on this machine. Only model.py can be imported without the extra."""

import os

# Both are read on import. onnxruntime would otherwise report its use to Microsoft, and numpy's idle threads would spin.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
