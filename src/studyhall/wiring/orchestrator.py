from functools import partial
from importlib import import_module

from studyhall.assistant.orchestrator import Orchestrator
from studyhall.assistant.pipelines import AssistantSettings, pipelines
from studyhall.core.agents import Agent
from studyhall.wiring import Services

_HOMES = {"qa": "qa", "exam": "exams", "resume": "resumes", "interview": "interviews"}


def build(services: Services) -> Orchestrator:
    def build_agent(home: str) -> Agent:
        agent: Agent = import_module(f"studyhall.wiring.{home}").build_agent(services)
        return agent

    builders = {name: partial(build_agent, home) for name, home in _HOMES.items()}
    return Orchestrator(builders, pipelines(AssistantSettings()))
