"""Asks each part how it is."""

import asyncio

from studyhall.core.errors import StudyhallError
from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.encoder import check_encoder
from studyhall.wiring import Services


async def check_all(services: Services) -> list[Check]:
    return list(
        await asyncio.gather(
            asyncio.to_thread(_check_database, services),
            asyncio.to_thread(check_encoder),
            services.gateway.check(),
            asyncio.to_thread(lambda: services.sandbox.check()),
        )
    )


def _check_database(services: Services) -> Check:
    try:
        return Check("database", "ok", Message("db.ok", {"where": services.db.url.render_as_string()}))
    except StudyhallError as error:
        return Check("database", "broken", error.message)
