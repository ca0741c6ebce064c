"""What a route can ask of its request."""

from typing import Annotated, Any

from fastapi import Depends, Request

from studyhall.core.language import Language, language_of_locale

LANGUAGE_COOKIE = "studyhall_language"


def service(name: str) -> Any:
    """A dependency on `services.<name>`, for `Annotated[TheService, service("name")]`."""

    async def provide(request: Request) -> Any:
        return await request.app.state.services.get(name)

    return Depends(provide)


def request_language(request: Request) -> Language:
    """The visitor's own choice, or else the school's setting, or else the browser's."""
    chosen = request.cookies.get(LANGUAGE_COOKIE) or request.app.state.services.settings.language
    return language_of_locale(chosen or request.headers.get("accept-language", ""))


async def _language(request: Request) -> Language:
    return request_language(request)


Lang = Annotated[Language, Depends(_language)]
