"""The five decisions, and the questions that each puts to Jev. schemas/decision-request.json has their arguments."""

from collections.abc import Callable
from typing import Any, NamedTuple

from jevkit.records import Record

ROUTES = {
    "bug_fix": "Existing behaviour is wrong and must be corrected.",
    "feature": "New behaviour must be added.",
    "refactor": "Code must be restructured or made faster, and behave as before.",
    "tests": "Tests must be written or repaired, with no change to the product.",
    "docs": "Documentation or comments must be written.",
    "review": "A given change or design must be assessed.",
    "investigation": "Something must be found out or explained before anything is changed.",
    "operations": "Builds, dependencies, deployment or infrastructure must be changed.",
}
COMPLEXITY = {
    "trivial": "a mechanical edit in one place",
    "simple": "a small change whose shape is clear",
    "moderate": "several files, or some design",
    "complex": "several subsystems, or a cause that is not known",
    "very_complex": "a new architecture or open research",
}
RISK = {
    "minimal": "a mistake would not reach users",
    "low": "a mistake would be small and easy to undo",
    "moderate": "a mistake would break a feature",
    "high": "a mistake would cause an outage",
    "critical": "a mistake would lose data or money, or breach security",
}
URGENCY = {"low": "it can wait", "normal": "it needs attention today", "high": "it needs attention now"}
ESCALATION_TARGETS = {
    "stronger_model": "Only deeper reasoning is lacking.",
    "person": "Permission, access, or knowledge that is not written down is lacking.",
}


class Question(NamedTuple):
    type: str
    instructions: str
    # Descriptions by the name of the option, the level (lowest first) or the side of a noul.
    criteria: dict[str, Any] | None = None

    def on_the_wire(self) -> Record:
        """In the form that every provider accepts: descriptions are text, and levels are a list."""
        wire: Record = {"type": self.type, "instructions": self.instructions}
        if self.criteria and self.type == "score":
            wire["criteria"] = [f"{name}: {meaning}" if meaning else name for name, meaning in self.criteria.items()]
        elif self.criteria:
            wire["criteria"] = {name: meaning or name for name, meaning in self.criteria.items()}
        return wire


def _described(names: list[str] | dict[str, Any]) -> dict[str, Any]:
    return dict.fromkeys(names) if isinstance(names, list) else names


def _route(arguments: Record) -> dict[str, Question]:
    return {
        "route": Question("choice", "What kind of work is `task`?", _described(arguments.get("routes", ROUTES))),
        "unclear": Question("noul", "Is `task` too vague to start on without asking its author a question?"),
    }


def _strategy(arguments: Record) -> dict[str, Question]:
    return {"strategy": Question("choice", "Which is the best way to do `task`?", _described(arguments["options"]))}


def _complexity(_arguments: Record) -> dict[str, Question]:
    return {
        "complexity": Question("score", "How complex is `task` for an experienced programmer?", COMPLEXITY),
        "risk": Question("score", "How much harm could a mistake in `task` do?", RISK),
    }


def _escalate(_arguments: Record) -> dict[str, Question]:
    sides = {
        "true": "Attempts keep failing, or the next step is dangerous or needs permission.",
        "false": "There is a safe next step that has not been tried.",
    }
    return {
        "escalate": Question("noul", "Should the coding agent that works on `task` stop and ask for help?", sides),
        "to": Question("choice", "Who could best help the coding agent with `task`?", ESCALATION_TARGETS),
        "urgency": Question("score", "How urgent is `task`?", URGENCY),
    }


def _ask(arguments: Record) -> dict[str, Question]:
    return {
        name: Question(question["type"], question["instructions"], _described(question.get("criteria", {})))
        for name, question in arguments["questions"].items()
    }


class Decision(NamedTuple):
    tool: str
    purpose: str
    # The first question is the main one.
    questions: Callable[[Record], dict[str, Question]]


DECISIONS = {
    "route": Decision("jev_route_task", "Classify a task, and say whether it is too vague to start on.", _route),
    "strategy": Decision("jev_pick_strategy", "Pick the best of several ways to do a task.", _strategy),
    "complexity": Decision("jev_rate_complexity", "Rate a task's complexity and risk, on five levels.", _complexity),
    "escalate": Decision("jev_should_escalate", "Decide whether to ask for help, whom, and how urgently.", _escalate),
    "ask": Decision("jev_ask", "Answer any choice, score and noul (yes or no) questions about a state.", _ask),
}
