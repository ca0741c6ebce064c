"""Searches the web through SearXNG or Tavily. It is off until one of them is configured."""

from studyhall.websearch.results import SearchError, WebResult, WebResults, read_results
from studyhall.websearch.settings import SearchSettings

__all__ = ["SearchError", "SearchSettings", "WebResult", "WebResults", "read_results"]
