"""What the gateway needs of a model that runs on this machine. `local_model` supplies it."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Protocol

from studyhall.llm.accounting import Purpose, UsageLedger
from studyhall.llm.calls import CallDispatcher, ModelCall
from studyhall.llm.completion import ChatModel, Completion, ModelTransport
from studyhall.llm.limits import OwnCaps, Slots
from studyhall.llm.profiles import Profile
from studyhall.llm.settings import ModelSettings

_PROFILE = Profile(output_mode="prompt", tool_mode="prompt", starts_thinking=False, judging="verdicts")
_MOST_REPLY_TOKENS = 1024
_PATIENCE_SECONDS = 24 * 3600.0
"""A call may wait behind other processes' calls. The transport itself notices a model that has stopped."""


@dataclass(frozen=True)
class LocalOffer:
    name: str
    context_tokens: int
    quick_purposes: frozenset[Purpose]
    """Those for which it is fast enough on this machine while a person waits."""


class LocalSource(Protocol):
    def offer(self) -> LocalOffer | None:
        """What is installed now. Quick enough to ask on an event loop."""

    def transport(self, *, background: bool) -> ModelTransport: ...


class LocalLine:
    """Calls to the local model, either those that a person waits for or those of background jobs.

    The endpoint's limits on calls do not apply, and an outage of one is none of the other.
    """

    def __init__(
        self,
        source: LocalSource | None,
        settings: ModelSettings,
        ledger: UsageLedger | None,
        *,
        background: bool,
    ) -> None:
        self._source, self._background = source, background
        seconds = _PATIENCE_SECONDS if background else settings.llm_timeout
        settings = settings.model_copy(update={"llm_requests_per_minute": None, "llm_timeout": seconds})
        self._dispatcher = CallDispatcher(settings, ledger, OwnCaps(settings))
        self._turns = Slots(1)

    async def run(self, call: ModelCall, completion: Completion) -> None:
        """In the background, a class's verdicts let other calls go first, and go question by question."""
        request = completion.request
        turn = self._turns.held(patient=request.first_token, group=request.turns[0])
        async with turn if self._background else nullcontext():
            await self._dispatcher.run(call, completion)

    def model(self, purpose: Purpose) -> ChatModel | None:
        source = self._source
        if source is None or (offer := source.offer()) is None:
            return None
        if purpose not in offer.quick_purposes and not (self._background and purpose == "grading"):
            return None
        reply = min(_MOST_REPLY_TOKENS, offer.context_tokens // 4)
        window = offer.context_tokens - reply, reply
        return ChatModel(offer.name, _PROFILE, window, lambda: source.transport(background=self._background))
