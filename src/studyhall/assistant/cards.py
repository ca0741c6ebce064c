"""The chat's events other than an answer: where a message went, and where to go next."""

from collections.abc import Sequence

from studyhall.assistant.routing import AGENT_LABELS, Route
from studyhall.core.actor import Actor
from studyhall.core.agents import Event
from studyhall.core.language import Language
from studyhall.core.messages import translate

_PAGES = {"exam": "/exams", "resume": "/resumes", "interview": "/interviews", "multi_agent": "/prepare"}
_MODES = {"multi_agent": "pipeline", "clarify": "clarify"}


def routing_decision(route: Route, language: Language) -> Event:
    return {
        "type": "routing_decision",
        "agent_type": route.label,
        "agent_display": translate(f"assistant.agent_{route.label}", language),
        "confidence": round(route.confidence, 3),
        "reason": route.reason.render(language),
        "execution_mode": _MODES.get(route.label, "single"),
    }


def cards_for(route: Route, actor: Actor, language: Language) -> list[Event]:
    if route.label == "clarify":
        return [clarification(route.choices or AGENT_LABELS, language)]
    key = "exam_staff" if route.label == "exam" and actor.is_staff else route.label
    guidance = {
        "type": "guidance",
        "message": translate(f"assistant.guide_{key}", language),
        "action_url": _PAGES[route.label],
        "action_label": translate(f"assistant.open_{route.label}", language),
    }
    return [_plan(language), guidance] if route.label == "multi_agent" else [guidance]


def clarification(agents: Sequence[str], language: Language) -> Event:
    choices = [
        {"agent_type": name, "label": translate(f"assistant.choice_{name}", language)} for name in agents
    ]
    return {"type": "guidance", "message": translate("assistant.clarify", language), "choices": choices}


def _plan(language: Language) -> Event:
    steps = [
        {
            "agent_type": agent,
            "title": translate(f"assistant.agent_{agent}", language),
            "description": translate(f"assistant.plan_{agent}", language),
            "action_url": _PAGES[agent],
        }
        for agent in ("resume", "interview")
    ]
    return {"type": "pipeline_plan", "steps": steps}
