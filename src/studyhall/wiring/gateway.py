import asyncio
from dataclasses import dataclass

from studyhall.llm import Caller, Gateway, ModelSettings, Usage
from studyhall.wiring import Services


@dataclass(frozen=True)
class _SchoolLedger:
    """Only a call made for a school opens the database, so `grade` and `codedocs` do without one."""

    services: Services

    async def admit(self, caller: Caller) -> None:
        if caller.tenant_id:
            usage = await self.services.get("usage")
            await asyncio.to_thread(usage.admit, caller.tenant_id, caller.user_id)

    def record(self, usage: Usage) -> None:
        if usage.caller.tenant_id:
            self.services.usage.ledger.record(usage.caller.tenant_id, usage)


def build(services: Services) -> Gateway:
    return Gateway(ModelSettings(), _SchoolLedger(services))
