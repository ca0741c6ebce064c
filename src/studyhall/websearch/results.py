"""What a web search returns. All of it was written by strangers."""

from contextlib import suppress
from typing import Annotated, Literal

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, Field, HttpUrl, ValidationError

from studyhall.core.errors import Unavailable

Cause = Literal[
    "not_configured",
    "unreachable",
    "timeout",
    "junk",
    "json_off",
    "engines_down",
    "auth",
    "quota",
    "rate_limited",
    "refused",
]

QUERY_CHARACTERS = 400
"""Tavily refuses more."""
_LINE_CHARACTERS = 1000


class SearchError(Unavailable):
    """The message is for the operator."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(f"websearch.{cause}", detail=detail)
        self.cause = cause


def _one_line(text: object) -> str:
    spaced = " ".join(text.split()) if isinstance(text, str) else ""
    return "".join(filter(str.isprintable, spaced[:_LINE_CHARACTERS]))


_Line = Annotated[str, BeforeValidator(_one_line)]


class WebResult(BaseModel):
    title: _Line = ""
    url: Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)))]
    snippet: _Line = Field("", validation_alias=AliasChoices("snippet", "content", "description"))


class WebResults(BaseModel):
    results: list[WebResult]


def read_results(reply: object, limit: int) -> list[WebResult]:
    """The first distinct pages of a list, or of an object's `results`. Only http and https links count."""
    items = reply.get("results") if isinstance(reply, dict) else reply
    if not isinstance(items, list):
        raise SearchError("junk")
    pages: dict[str, WebResult] = {}
    for item in items:
        with suppress(ValidationError):
            page = WebResult.model_validate(item)
            pages.setdefault(page.url, page)
        if len(pages) == limit:
            break
    return list(pages.values())
