"""Text as token numbers. A byte-pair vocabulary takes longer to load than a search, so a query loads only its part."""

import json
import os
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from jevkit.rank.semantic.model import Model
from jevkit.rank.semantic.vectors import as_keys, text_keys

# In the order of their rank: the key and the number of the token that each makes, and the length of its left half.
_MERGE = np.dtype([("key", np.uint64), ("number", np.uint32), ("left", np.uint32)])
# Beyond these, cutting the vocabulary down is no longer the cheaper way.
_SHORT_BYTES = 2000
_LONG_WORD = re.compile(rb"[^ ]{100}| {100}")
# Such a vocabulary spells a byte as its Latin-1 character, and those that would not show as the characters from 256.
_SPELLING = {byte: 256 + place for place, byte in enumerate([*range(33), *range(127, 161), 173])}


def save_tokenizer(tokenizer: Tokenizer, folder: str) -> None:
    """Write it whole, and if it is of plain byte pairs, also as a stub and a table of merges."""
    tokenizer.padding = tokenizer.truncation = None
    tokenizer.save(os.path.join(folder, "tokenizer.json"), pretty=False)
    description = json.loads(tokenizer.to_str())
    if not (model := description["model"]).get("byte_level") or description["normalizer"]:
        return
    made = [left + right for left, right in model["merges"]]
    merges = np.empty(len(made), _MERGE)
    merges["key"], merges["number"] = as_keys(text_keys(made)), [model["vocab"][token] for token in made]
    merges["left"] = [len(left) for left, _ in model["merges"]]
    merges.tofile(os.path.join(folder, "merges"))
    model["vocab"] = {token: number for token, number in model["vocab"].items() if len(token) == 1}
    model["vocab"] |= {token["content"]: token["id"] for token in description["added_tokens"]}
    with open(os.path.join(folder, "stub.json"), "w", encoding="utf-8") as file:
        json.dump(description | {"model": model | {"merges": []}}, file)


class Tokens:
    def __init__(self, model: Model) -> None:
        self._model = model

    def encode(self, texts: Sequence[str], most_tokens: int) -> list[list[int]]:
        texts = [text.encode(errors="replace").decode() for text in texts]
        together = " ".join(texts)
        is_plain = len(data := together.encode()) <= _SHORT_BYTES and together.isprintable()
        can_cut = is_plain and not _LONG_WORD.search(data) and os.path.exists(self._model.file("stub.json"))
        tokenizer = self._cut_down(data) if can_cut and "_whole" not in vars(self) else self._whole
        cut = Truncation(most_tokens)
        return [tokenizer.encode(text, truncation=cut, encode_special_tokens=True).ids for text in texts]

    @cached_property
    def _whole(self) -> CompiledTokenizer:
        return Tokenizer.from_file(self._model.file("tokenizer.json")).compile()

    def _cut_down(self, text: bytes) -> CompiledTokenizer:
        """One with only the tokens that are spelled in the text."""
        words = {word.decode("latin-1").translate(_SPELLING) for word in re.findall(rb" +[^ ]*", b" " + text)}
        pieces = list({word[start:end] for word in words for end in range(len(word) + 1) for start in range(end)})
        by_key = dict(zip(as_keys(text_keys(pieces)).tolist(), pieces, strict=True))
        merges, keys = np.fromfile(self._model.file("merges"), _MERGE), np.array(sorted(by_key), np.uint64)
        is_spelled = keys.take(np.searchsorted(keys, merges["key"]), mode="clip") == merges["key"]
        with open(self._model.file("stub.json"), "rb") as file:
            description = json.load(file)
        for key, number, left in merges[is_spelled].tolist():
            description["model"]["vocab"][token := by_key[key]] = number
            description["model"]["merges"].append((token[:left], token[left:]))
        return Tokenizer.from_str(json.dumps(description)).compile()
