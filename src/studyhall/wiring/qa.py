from studyhall.core.agents import Agent
from studyhall.qa.agent import QaAgent
from studyhall.qa.graph import QaGraph
from studyhall.wiring import Services


def build(services: Services) -> QaGraph:
    return QaGraph(services.knowledge, services.gateway)


def build_agent(services: Services) -> Agent:
    return QaAgent(
        services.qa, services.courses, services.memories, services.questions, services.exams.qa_paused
    )
