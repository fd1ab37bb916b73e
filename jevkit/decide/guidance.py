"""From Jev's probabilities to an answer, and how far to rely on it."""

from typing import NamedTuple

from jevkit.config.settings.server import CONSIDER_FROM, FOLLOW_FROM, NO_UP_TO, YES_FROM
from jevkit.decide.questions import Question
from jevkit.errors import JevError
from jevkit.judge.wire import Answer
from jevkit.records import Record

GUIDANCE = FOLLOW, CONSIDER, AGENT_DECIDES = "follow", "consider", "agent_decides"
THRESHOLD_SETTINGS = FOLLOW_FROM, CONSIDER_FROM, YES_FROM, NO_UP_TO


class Thresholds(NamedTuple):
    follow_from: float
    consider_from: float
    yes_from: float
    no_up_to: float

    def checked(self) -> Thresholds:
        if not self.consider_from <= self.follow_from <= 1:
            raise JevError(f"{FOLLOW_FROM.key} must lie between {CONSIDER_FROM.key} and 1")
        if not self.no_up_to < self.yes_from <= 1:
            raise JevError(f"{YES_FROM.key} must be over {NO_UP_TO.key}, and at most 1")
        return self


def current_thresholds() -> Thresholds:
    return Thresholds(*(setting.get() for setting in THRESHOLD_SETTINGS)).checked()


def interpret(question: Question, answer: Answer, thresholds: Thresholds) -> Record:
    """The provider's answer, in the same shape for every type of question."""
    if question.type == "noul":
        return _interpret_noul(answer["noul"], thresholds)
    # Levels come back by number, in the order in which they were sent.
    probabilities = dict(zip(question.criteria or (), answer["probabilities"].values(), strict=True))
    if answer["confidence"] >= thresholds.follow_from:
        guidance = FOLLOW
    else:
        guidance = CONSIDER if answer["confidence"] >= thresholds.consider_from else AGENT_DECIDES
    return {
        "type": question.type,
        "answer": answer.get("choice", max(probabilities, key=probabilities.__getitem__)),
        **({"score": answer["score"]} if question.type == "score" else {}),
        "probabilities": probabilities,
        "confidence": answer["confidence"],
        "guidance": guidance,
    }


def _interpret_noul(yes: float, thresholds: Thresholds) -> Record:
    answer = "yes" if yes >= thresholds.yes_from else "no" if yes <= thresholds.no_up_to else AGENT_DECIDES
    return {
        "type": "noul",
        "answer": answer,
        "probabilities": {"yes": yes, "no": round(1 - yes, 6)},
        "confidence": round(abs(2 * yes - 1), 2),
        "guidance": AGENT_DECIDES if answer == AGENT_DECIDES else FOLLOW,
    }
