"""The System One API's questions, answers and errors, as every provider spells them."""

import json
import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from jevkit.errors import JevError
from jevkit.records import Record

type Question = Record
# As on the wire, and checked: `noul`; or `choice` or `score` with `probabilities` and `confidence`.
type Answer = Record
type Fault = Literal[
    "unavailable", "rate_limited", "deadline", "auth", "misconfigured", "overflow", "refused", "bad_answer"
]

REQUEST_OVERHEAD_TOKENS = 300
# Probabilities come rounded to two decimals.
_ROUNDING = 0.005

encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False, allow_nan=False).encode


class ProviderError(JevError):
    """A request that gave no answer. The message never holds the key."""

    def __init__(self, fault: Fault, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after

    @property
    def retryable(self) -> bool:
        return self.fault in ("unavailable", "rate_limited", "deadline")


class Reply(NamedTuple):
    # Only the sound answers: one that is missing or out of range is left out.
    answers: dict[str, Answer]
    model: str
    input_tokens: int
    output_tokens: int
    # In dollars: what the provider reports, else its price for the tokens.
    cost: float
    request_id: str = ""
    retries: int = 0


def noul(instructions: str, true: str = "", false: str = "") -> Question:
    """A question whose answer is the probability of yes. Give both criteria or neither."""
    criteria = {"criteria": {"true": true, "false": false}} if true else {}
    return {"type": "noul", "instructions": instructions} | criteria


def choice(instructions: str, options: Mapping[str, str]) -> Question:
    return {"type": "choice", "instructions": instructions, "criteria": dict(options)}


def score(instructions: str, levels: list[str]) -> Question:
    """A rating on 2 to 10 levels, lowest first."""
    return {"type": "score", "instructions": instructions, "criteria": levels}


def to_bytes(value: object) -> bytes:
    # Providers refuse the lone surrogates that stand for bytes in a file name that is not UTF-8.
    return encode(value).encode(errors="replace")


def estimate_tokens(value: object) -> int:
    """Cautious for code and for prose. A request adds `REQUEST_OVERHEAD_TOKENS`."""
    return len(to_bytes(value)) // 3 + 3


def dig(value: Any, *names: str) -> Any:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def amount(value: Any) -> float | None:
    """A count or a price, which some gateways send as a string."""
    try:
        return number if 0 <= (number := float(value)) < math.inf else None
    except TypeError, ValueError, OverflowError:
        return None


def checked_answer(question: Question, answer: Any) -> Answer | None:
    """The answer, if it is one that this question can have."""
    kind = question["type"]
    if dig(answer, "type") != kind:
        return None
    value = answer.get(kind)
    if kind == "noul":
        return {"type": kind, kind: float(value)} if _is_between(value, 0, 1) else None
    criteria = question["criteria"]
    names = list(criteria) if kind == "choice" else [str(level) for level in range(len(criteria))]
    given = answer.get("probabilities")
    if not isinstance(given, dict) or given.keys() - names or not all(_is_between(p, 0, 1) for p in given.values()):
        return None
    shares = [float(given.get(name, 0)) for name in names]
    count, top = len(shares), max(shares)
    if top == 0 or abs(sum(shares) - 1) > 0.01 + _ROUNDING * count:
        return None
    # Servers disagree on the formula for confidence, and some leave it out, so it is worked out here by TypeSafe's.
    if kind == "choice":
        if value not in names or shares[names.index(value)] < top - 2 * _ROUNDING:
            return None
        confidence = (top - 1 / count) / (1 - 1 / count) if count > 1 else 1.0
    else:
        if not _is_between(value, 0, count - 1):
            return None
        mean = sum(level * share for level, share in enumerate(shares))
        value = float(value) if abs(value - mean) <= _ROUNDING * count * count else round(mean, 2)
        spread = sum(share * abs(level - shares.index(top)) for level, share in enumerate(shares))
        widest = sum(abs(level - (count - 1) / 2) for level in range(count)) / count
        confidence = 1 - spread / widest if widest else 1.0
    probabilities = dict(zip(names, shares, strict=True))
    return {"type": kind, kind: value, "probabilities": probabilities, "confidence": round(max(0.0, confidence), 2)}


def _is_between(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and low <= value <= high


def load(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return None


def explain_status(status: int, text: str) -> tuple[Fault, str]:
    """What kind of failure a response is, and the provider's words for it."""
    body = load(text)
    words = _error_words(body)
    if status == 413 or (status == 400 and "max_tokens_exceeded" in text):
        return "overflow", "the request is over the model's size limit"
    if status == 403 and not isinstance(body, dict):
        return "refused", "its firewall refused the content"
    if status in (401, 402, 403):
        return "auth", words or "the key was refused"
    if status == 429:
        return "rate_limited", words or "too many requests"
    if status in (408, 425) or status >= 500:
        return "unavailable", words or "the service is unavailable"
    if 300 <= status < 400:
        return "misconfigured", "it redirects, and redirects are not followed"
    if status in (400, 422) and "api_usage_error" not in text and "unknown model" not in words.lower():
        return "refused", words or "the request was refused"
    return "misconfigured", words or "check the URL and the model"


def _error_words(body: Any) -> str:
    """Only message fields are quoted, because the rest of a validation error can echo the source that was sent."""
    match body:
        case str():
            # OpenRouter passes on the upstream error, and its own validator's, as JSON inside a string.
            inner = load(body.partition(": ")[2] if body.startswith("HTTP ") else body)
            return _error_words(inner) if isinstance(inner, dict | list) else body
        case [first, *_]:
            return _error_words(first)
        case dict():
            fields = ("detail", "error", "message", "msg", "error_type")
            return next(filter(None, (_error_words(body.get(field)) for field in fields)), "")
    return ""
