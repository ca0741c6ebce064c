from studyhall.core.agents import Agent
from studyhall.qa.agent import QaAgent
from studyhall.qa.graph import QaGraph
from studyhall.qa.web import WebSearch
from studyhall.websearch import SearchSettings
from studyhall.wiring import Services


def build(services: Services) -> QaGraph:
    return QaGraph(services.knowledge, services.gateway, _web_search(SearchSettings()))


def _web_search(settings: SearchSettings) -> WebSearch | None:
    if settings.source is None:
        return None
    from studyhall.mcp_servers.client import McpSearch  # the MCP SDK is slow to import

    return McpSearch(settings)


def build_agent(services: Services) -> Agent:
    return QaAgent(services.qa, services.courses, services.memories, services.questions, services.pauses)
