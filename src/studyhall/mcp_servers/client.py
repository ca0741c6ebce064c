"""Q&A's way to the web: a search tool on the built-in MCP server, or on an outside one."""

import asyncio
import json

from mcp import Client
from mcp.client.oauth import BearerAuth
from mcp.types import CallToolResult, TextContent

from studyhall.mcp_servers.tools import add_search_tool, new_server
from studyhall.websearch import SearchError, SearchSettings, WebResult, read_results
from studyhall.websearch.results import QUERY_CHARACTERS

_RESULTS = 5
_DETAIL_CHARACTERS = 300


class McpSearch:
    def __init__(self, settings: SearchSettings) -> None:
        self._settings = settings
        self._built_in = new_server("studyhall-search")
        add_search_tool(self._built_in, settings, "en", access=None)

    async def search(self, query: str) -> list[WebResult]:
        """Every failure is a `SearchError`."""
        try:
            async with asyncio.timeout(self._settings.search_timeout):
                result = await self._call({"query": query[:QUERY_CHARACTERS]})
        except TimeoutError:
            raise SearchError("timeout") from None
        except Exception as error:  # the SDK raises its own errors, those of HTTP, and groups of either
            raise SearchError("unreachable", type(error).__name__) from error
        text = "".join(part.text for part in result.content if isinstance(part, TextContent))
        if result.is_error:
            raise SearchError("refused", text[:_DETAIL_CHARACTERS])
        structured = result.structured_content
        if isinstance(structured, dict):
            structured = structured.get("results", structured.get("result"))  # the SDK wraps a bare list so
        try:
            return read_results(structured if isinstance(structured, list) else json.loads(text), _RESULTS)
        except ValueError:
            raise SearchError("junk") from None

    async def _call(self, arguments: dict[str, str]) -> CallToolResult:
        settings = self._settings
        if settings.search_mcp_url is None:
            client, tool = Client(self._built_in), "web_search"
        else:
            token = settings.search_mcp_token
            auth = BearerAuth(token.get_secret_value().strip()) if token else None
            client, tool = Client(str(settings.search_mcp_url), auth=auth), settings.search_mcp_tool
        async with client:
            return await client.call_tool(tool, arguments)
