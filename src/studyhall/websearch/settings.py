from pydantic import HttpUrl, PositiveFloat, SecretStr

from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.core.settings import EnvSettings


class SearchSettings(EnvSettings):
    searxng_url: HttpUrl | None = None
    tavily_api_key: SecretStr | None = None
    tavily_url: HttpUrl = HttpUrl("https://api.tavily.com")
    search_mcp_url: HttpUrl | None = None
    search_mcp_token: SecretStr | None = None
    search_mcp_tool: str = "web_search"
    search_timeout: PositiveFloat = 8

    @property
    def engine(self) -> str | None:
        """What the built-in search server asks."""
        return "SearXNG" if self.searxng_url else "Tavily" if self.tavily_api_key else None

    @property
    def source(self) -> str | None:
        """Where Q&A's searches go."""
        return self.search_mcp_url.host if self.search_mcp_url else self.engine

    def check(self) -> Check:
        """Searches nothing, since a search may cost money."""
        if self.source is None:
            return Check("search", "limited", Message("websearch.not_configured"))
        return Check("search", "ok", Message("websearch.configured", {"name": self.source}))
