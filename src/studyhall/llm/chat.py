"""A chat request, and its reply as the chunks arrive."""

import asyncio
import math
import re
import time
from collections.abc import Sequence
from typing import Any

from studyhall.llm.accounting import Caller, Usage
from studyhall.llm.dialects import adapted, chat_request
from studyhall.llm.endpoint import Endpoint
from studyhall.llm.errors import ModelError
from studyhall.llm.parsing import is_json_object
from studyhall.llm.prompt import Turn, estimate_tokens, size_of
from studyhall.llm.settings import ModelSettings
from studyhall.llm.thinking import ThinkFilter

_MOST_CHARACTERS = 1_000_000
_MOST_TOKENS = 10_000_000
# The chat templates of these families put the opening think tag in the prompt.
_THINKING_FAMILIES = re.compile(r"(?<![a-z0-9])r1(?![0-9])|qwq|think|reason", re.IGNORECASE)


class ChatModel:
    """What is known of one model: its settings, corrected by what its server has said and done."""

    def __init__(self, name: str, settings: ModelSettings) -> None:
        self.name = name
        self.endpoint = Endpoint(settings)
        self.profile = settings.profile(name)
        self.prompt_tokens, self.reply_tokens = settings.window(name)
        self.seems_to_start_thinking = bool(_THINKING_FAMILIES.search(name))
        self.heard_at = -math.inf

    @property
    def starts_thinking(self) -> bool:
        stated = self.profile.starts_thinking
        return self.seems_to_start_thinking if stated is None else stated


class Chat:
    def __init__(
        self, model: ChatModel, turns: Sequence[Turn], schema: dict[str, Any] | None, *, shown_live: bool
    ) -> None:
        self.model = model
        self.changed = asyncio.Event()
        self._turns, self._schema, self._shown_live = turns, schema, shown_live
        self._clear()

    def _clear(self) -> None:
        self.visible = ThinkFilter(withheld=self.model.starts_thinking)
        self.started = False
        self._reported: dict[str, Any] = {}
        self._pieces: list[str] = []
        self._length = 0
        self._finish_reason: str | None = None

    @property
    def can_repeat(self) -> bool:
        return not (self._shown_live and self.visible.has_text)

    async def send(self) -> None:
        self._clear()
        model, profile = self.model, self.model.profile
        while True:
            request = chat_request(model.name, profile, self._turns, model.reply_tokens, self._schema)
            try:
                await model.endpoint.post("/chat/completions", request, self._add)
                break
            except ModelError as error:
                simpler = adapted(profile, error.detail) if error.cause == "bad_request" else None
                if simpler is None:
                    raise
                profile = simpler
        model.profile = profile
        self._finish()

    @property
    def prompt_text(self) -> str:
        return "\n\n".join(f"{turn.role}: {turn.content}" for turn in self._turns)

    @property
    def raw_text(self) -> str:
        return "".join(self._pieces)

    def whole_text(self) -> str:
        raw = self.raw_text
        # A tag inside a bare JSON object is part of a quote from a user's text.
        return raw if is_json_object(raw) else self.visible.take().rstrip()

    def usage(self, caller: Caller) -> Usage:
        match self._reported:
            case {"prompt_tokens": int(prompt), "completion_tokens": int(reply)} if (
                min(prompt, reply) >= 0 and prompt + reply < _MOST_TOKENS
            ):
                return Usage(caller, self.model.name, prompt, reply, estimated=False)
        reply = estimate_tokens(self.raw_text)
        return Usage(caller, self.model.name, size_of(self._turns), reply, estimated=True)

    def _add(self, chunk: dict[str, Any]) -> None:
        """Takes a chunk of a stream, or the whole body from a server that does not stream."""
        if isinstance(chunk.get("usage"), dict):
            self._reported = chunk["usage"]
        if not chunk.get("choices"):
            return
        try:
            choice = chunk["choices"][0]
            delta = choice.get("delta") or choice.get("message") or {}
            content = delta.get("content") or ""
        except (AttributeError, LookupError, TypeError):
            raise ModelError("junk", "malformed choices") from None
        if not isinstance(content, str) or self._length > _MOST_CHARACTERS:
            raise ModelError("junk", "malformed or endless content")
        self.started, self.model.heard_at = True, time.monotonic()
        self._finish_reason = choice.get("finish_reason") or self._finish_reason
        if delta.get("reasoning_content") or delta.get("reasoning"):
            self.visible.settle()
        if content:
            self._length += len(content)
            self._pieces.append(content)
            self.visible.feed(content)
            self.changed.set()

    def _finish(self) -> None:
        """Raises unless the model came to its own end: a stream that closes early looks clean too."""
        match self._finish_reason:
            case "stop" | "tool_calls":
                self.visible.finish()
            case "length":
                raise ModelError("cut_off")
            case "content_filter":
                raise ModelError("refused")
            case reason:
                raise ModelError("interrupted", f"finish_reason: {reason}")
        if not self._schema:  # a grammar can keep a model from thinking, so typed replies prove nothing
            self.model.seems_to_start_thinking = self.visible.opened_untagged
