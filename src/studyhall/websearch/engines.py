"""One search, put to SearXNG or Tavily."""

import asyncio
import re
from contextlib import suppress

import httpx2

from studyhall.websearch.results import QUERY_CHARACTERS, Cause, SearchError, WebResult, read_results
from studyhall.websearch.settings import SearchSettings

_RETRY_SECONDS = 0.3
# Before a word, these marks would choose SearXNG's engine, language or time-out.
_SEARXNG_SYNTAX = re.compile(r"(?<!\S)[!:<]+(?=\w)")
_SEARXNG_REFUSALS: dict[int, Cause] = {403: "json_off", 429: "rate_limited"}
_TAVILY_REFUSALS: dict[int, Cause] = {401: "auth", 429: "rate_limited", 432: "quota", 433: "quota"}


async def search_web(settings: SearchSettings, query: str, limit: int) -> list[WebResult]:
    """Every failure is a `SearchError`. An empty list means that the web has nothing."""
    request = _request(settings, " ".join(query.split())[:QUERY_CHARACTERS], limit)
    try:
        async with asyncio.timeout(settings.search_timeout):
            response = await _send(request, patience=settings.search_timeout / 2)
    except TimeoutError:
        raise SearchError("timeout") from None
    except httpx2.HTTPError as error:
        raise SearchError("unreachable", type(error).__name__) from None
    if not response.is_success:
        refusals = _SEARXNG_REFUSALS if settings.searxng_url else _TAVILY_REFUSALS
        raise SearchError(refusals.get(response.status_code, "refused"), f"HTTP {response.status_code}")
    try:
        reply = response.json()
    except ValueError:
        raise SearchError("junk") from None
    results = read_results(reply, limit)
    if not results and isinstance(reply, dict) and reply.get("unresponsive_engines"):
        raise SearchError("engines_down")
    return results


def _request(settings: SearchSettings, query: str, limit: int) -> httpx2.Request:
    if settings.searxng_url:
        plain = _SEARXNG_SYNTAX.sub("", query)
        return httpx2.Request("GET", _search_url(settings.searxng_url), params={"q": plain, "format": "json"})
    if settings.tavily_api_key is None:
        raise SearchError("not_configured")
    return httpx2.Request(
        "POST",
        _search_url(settings.tavily_url),
        json={"query": query, "max_results": limit},
        headers={b"Authorization": f"Bearer {settings.tavily_api_key.get_secret_value().strip()}".encode()},
    )


def _search_url(base: object) -> str:
    return str(base).rstrip("/").removesuffix("/search") + "/search"


async def _send(request: httpx2.Request, *, patience: float) -> httpx2.Response:
    """Tries again once after a passing failure, unless told to wait for longer than `patience`."""
    async with await asyncio.to_thread(httpx2.AsyncClient, timeout=None) as client:  # it reads certificates
        response = await client.send(request)
        wait = _RETRY_SECONDS
        with suppress(ValueError):
            wait = float(response.headers.get("retry-after", wait))
        if (response.status_code == 429 or response.is_server_error) and wait <= patience:
            await asyncio.sleep(wait)
            return await client.send(request)
        return response
