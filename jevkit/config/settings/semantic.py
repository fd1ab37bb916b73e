"""Settings for ranking by meaning."""

from jevkit.config.store import Setting

MODEL = Setting(
    "semantic.model",
    "ibm-granite/granite-embedding-30m-english@9b5b096411652ec1189c68fcfb90d0a82c5b45af",
    "The embedding model: OWNER/NAME[@REVISION] on Hugging Face, or the absolute path of a folder.",
)
WAIT_SECONDS = Setting("semantic.wait_seconds", 2.0, "The most that a search in `auto` spends on missing vectors.")
BACKGROUND = Setting("semantic.background", True, "Whether a process of low priority goes on to make the rest.")
GPU = Setting("semantic.gpu", True, "Whether to embed on a GPU when onnxruntime offers one.")
