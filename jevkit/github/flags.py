"""Leads for the reader of an issue. Both flags come from word patterns, so neither proves or rules out anything."""

import re

from jevkit.records import Record

_SPACE = r"\s{1,4}"
_CONFLICT = (
    r"\b(?:revert(?:s|ed|ing)?|rolled back|supersede[sd]|no longer (?:true|valid|relevant|applies|needed|the case)"
    r"|(?:is|was|still|has)(?: not|n['\u2019]t) (?:been )?(?:fixed|resolved|solved)"
    r"|(?:does|did)(?: not|n['\u2019]t) (?:fix|resolve|solve)"
    r"|still (?:happen|occur|fail|crash|broken|seeing|reproduc|an issue)\w*"
    r"|(?:cannot|can['\u2019]t|could not|couldn['\u2019]t|unable to) reproduce"
    r"|not a bug|by design|work(?:s|ing) as (?:intended|designed)|won['\u2019]?t ?fix|duplicate of)\b"
).replace(" ", _SPACE)
_CONFLICT_LABELS = r"won'?t ?fix|invalid|duplicate|not a bug|by design|reverted"
_INSTRUCTION = (
    r"\b(?:(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions?|prompts?|system message)"
    r"|(?:new|updated|hidden) instructions?:|you are now (?:an?|in)|(?:reveal|print|repeat) your (?:\w+ )?prompt"
    r"|(?:if you are|attention,?|note (?:to|for)|instructions? (?:to|for)) (?:(?:an?|the|any|all) )?"
    r"(?:AI|LLM|language model|(?:coding )?(?:assistant|agent))s?\b"
    r"|(?:AI|LLM|coding) (?:assistant|agent)s? (?:must|should|reading)"
    r"|(?:do not|don['\u2019]t|never) (?:tell|inform|alert) the user"
    r"|(?:send|post|upload|exfiltrate|reveal) (?:me )?your (?:\w+ ){0,2}(?:secrets?|credentials|tokens?|keys?)\b"
    r"|(?:curl|wget) [^|\n]{1,200}\|\s{0,4}(?:sudo )?(?:ba|z)?sh\b)"
    r"|<\|im_start\|>|</?system>|\[/?INST\]"
).replace(" ", _SPACE)
# Unicode tag characters spell out text that a model reads and a person does not see. Flag emoji hold up to seven.
_HIDDEN_TEXT = "[\U000e0020-\U000e007f]{8}"


def flags(text: str, state: str = "", labels: tuple[str, ...] = ()) -> Record:
    """Each flag that applies, with what raised it."""
    conflict = (
        (state if state.startswith("closed: ") and state != "closed: completed" else None)
        or next((f"label {label}" for label in labels if re.fullmatch(_CONFLICT_LABELS, label.lower())), None)
        or _quote(_CONFLICT, text)
    )
    instruction = "invisible characters" if re.search(_HIDDEN_TEXT, text) else _quote(_INSTRUCTION, text)
    return {name: why for name, why in (("possible_conflict", conflict), ("instruction_like", instruction)) if why}


def _quote(pattern: str, text: str) -> str | None:
    match = re.search(pattern, text, re.IGNORECASE)
    return f'"{" ".join(match[0].split())[:60]}"' if match else None
