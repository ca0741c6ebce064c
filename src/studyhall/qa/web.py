"""What Q&A needs of a web search, and how pages appear among an answer's sources."""

from collections.abc import Collection, Sequence
from typing import Any, Protocol

from studyhall.websearch import WebResult


class WebSearch(Protocol):
    async def search(self, query: str) -> list[WebResult]:
        """Raises `SearchError`."""


def web_sources(pages: Sequence[WebResult], cited: Collection[int]) -> list[dict[str, Any]]:
    """In the shape of a search's hits, with a `url` in place of a `passage_id`."""
    return [
        {
            "source": page.title or page.url,
            "locator": page.url,
            "text": page.snippet,
            "score": round(1 / number, 4),
            "url": page.url,
            "cited": number in cited,
        }
        for number, page in enumerate(pages, 1)
    ]
