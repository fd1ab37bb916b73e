"""Where the embedding model is kept, and the one function that downloads it."""

import json
import os
from typing import NamedTuple

import xxhash

from jevkit.config.folders import data_folder, private_folder
from jevkit.config.settings.semantic import MODEL
from jevkit.errors import JevError
from jevkit.records import Summary

# Part of a model's folder name, so that releases which store it differently leave each other's alone.
_FORMAT = 1
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers")
_FETCH_LIBRARIES = ("huggingface_hub", "onnx", "safetensors")
_PUBLISHED_FILES = ["config.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors"]
_DAY_SECONDS = 86400
_NO_EXTRA = (
    "ranking by meaning needs the semantic extra: with Python 3.14, run pip install '.[semantic]' in jevkit's folder, "
    "then jev init --semantic"
)


class Model(NamedTuple):
    folder: str
    # Of its weights and vocabulary. Vectors are comparable only under one digest.
    digest: str
    width: int

    def file(self, name: str) -> str:
        return os.path.join(self.folder, name)


def installed_model() -> Model | None:
    """The chosen model, if it was fetched and can run. Without one this costs a single failed `open`."""
    try:
        with open(os.path.join(folder := _folder(), "about.json"), "rb") as file:
            about = json.load(file)
        model = Model(folder, about["digest"], about["width"])
    except OSError, ValueError, LookupError, TypeError:
        return None
    return model if _are_installed(_LIBRARIES) else None


def model_name() -> str:
    source = MODEL.get()
    return source if _is_folder(source) else source.partition("@")[0]


def fetch_model(summary: Summary, replace: bool = True) -> Model:
    """Download the chosen model, or read it from its folder, and store it in the form that runs fastest."""
    if not _are_installed(_LIBRARIES + _FETCH_LIBRARIES):
        raise JevError(_NO_EXTRA)
    import shutil
    import tempfile

    from filelock import FileLock

    from jevkit.rank.semantic.convert import convert

    source, folder, models = MODEL.get(), _folder(), private_folder(data_folder(), "models")
    published = os.path.expanduser(source) if _is_folder(source) else _download(source, summary)
    if not os.path.isdir(published):
        raise JevError(f"{MODEL.key} names {source}, which is not a folder")
    if lacking := [name for name in _PUBLISHED_FILES if not os.path.isfile(os.path.join(published, name))]:
        raise JevError(f"{model_name()} has no {lacking[0]}; {MODEL.key} must be a sentence-transformers model")
    with FileLock(folder + ".lock", mode=0o600), tempfile.TemporaryDirectory(dir=models, prefix=".draft-") as draft:
        # Another command of the same pipeline may have stored it meanwhile, and be using it.
        if not replace and (model := installed_model()):
            return model
        os.mkdir(converted := os.path.join(draft, "model"))
        about = convert(published, converted)
        with open(os.path.join(converted, "about.json"), "w", encoding="utf-8") as file:
            json.dump(about | {"source": source}, file)
        shutil.rmtree(folder, ignore_errors=True)
        os.rename(converted, folder)
    return Model(folder, about["digest"], about["width"])


def _are_installed(libraries: tuple[str, ...]) -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, libraries))


def _is_folder(source: str) -> bool:
    # A relative path would point into the tree that is being searched.
    return source.startswith(("/", "~"))


def _folder() -> str:
    return os.path.join(data_folder(), "models", f"{xxhash.xxh3_64_hexdigest(os.fsencode(MODEL.get()))}-{_FORMAT}")


def _download(source: str, summary: Summary) -> str:
    import sys

    import httpx2

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import constants

    # Some mirrors ask for a timeout of decades, and the hub's HTTP client overflows past 24 days.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _DAY_SECONDS)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _DAY_SECONDS)
    from huggingface_hub import snapshot_download

    name, _, revision = source.partition("@")
    summary.notice(f"fetching {name} from Hugging Face")
    try:
        return str(snapshot_download(name, revision=revision or None, allow_patterns=_PUBLISHED_FILES))
    except (OSError, ValueError, httpx2.HTTPError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise JevError(
            f"cannot fetch {name}: {cause} (offline, set {MODEL.key} to the absolute path of a copy)"
        ) from None
