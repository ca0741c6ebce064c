"""Asks each part how it is."""

import asyncio
from collections.abc import Callable

from studyhall.core.errors import StudyhallError
from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.encoder import check_encoder, check_entailer
from studyhall.jobs.heartbeats import check_workers
from studyhall.llm import check_chat_models
from studyhall.local_model.checkup import check_local_model
from studyhall.services import Services
from studyhall.websearch import SearchSettings


async def check_all(services: Services) -> list[Check]:
    local = await check_local_model(services.local_model)  # alone, since it is timed
    database, encoder, entailer, models, sandbox = await asyncio.gather(
        asyncio.to_thread(_check_database, services),
        asyncio.to_thread(check_encoder),
        asyncio.to_thread(check_entailer),
        check_chat_models(services.gateway),
        asyncio.to_thread(lambda: services.sandbox.check()),
    )
    return [database, encoder, entailer, *local, *models, sandbox]


async def check_running(services: Services) -> list[Check]:
    """For a page of the running server: it calls neither the chat model nor the search service."""
    checks: list[Callable[[], Check]] = [
        lambda: _check_database(services),
        lambda: check_workers(services.db),
        check_encoder,
        lambda: services.gateway.check_settings(),
        lambda: services.sandbox.check(),
        SearchSettings().check,
    ]
    return await asyncio.gather(*(asyncio.to_thread(check) for check in checks))


def _check_database(services: Services) -> Check:
    try:
        return Check("database", "ok", Message("db.ok", {"where": services.db.url.render_as_string()}))
    except StudyhallError as error:
        return Check("database", "broken", error.message)
