from typing import TYPE_CHECKING

from studyhall.core.actor import Actor
from studyhall.websearch import SearchSettings
from studyhall.wiring import Services

if TYPE_CHECKING:  # the SDK is slow to import, and a server that gets no MCP call needs none of it
    from mcp.server.mcpserver import MCPServer

    from studyhall.mcp_servers.http import Endpoint


def build(services: Services) -> dict[str, "Endpoint"]:
    from studyhall.mcp_servers import http, tools

    access = tools.Access(
        http.token_holder, services.courses, services.material_gate, services.exams.qa_paused
    )
    language, settings = services.settings.command_language, http.McpSettings()
    kb = http.Endpoint("studyhall-kb", services.logins, settings)
    tools.add_knowledge_tools(kb.server, access, services.knowledge, language)
    search = http.Endpoint("studyhall-search", services.logins, settings)
    tools.add_search_tool(search.server, SearchSettings(), language, access)
    return {"kb": kb, "search": search}


def build_for_stdio(services: Services, actor: Actor) -> "MCPServer":
    """All the tools in one server, for one person."""
    from studyhall.mcp_servers import tools

    access = tools.Access(lambda: actor, services.courses, services.material_gate, services.exams.qa_paused)
    server, language = tools.new_server("studyhall"), services.settings.command_language
    tools.add_knowledge_tools(server, access, services.knowledge, language)
    tools.add_search_tool(server, SearchSettings(), language, access)
    return server
