"""Makes the model's process look to the gateway like any other server."""

from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from studyhall.llm.completion import TakeChunk
from studyhall.llm.profiles import Profile
from studyhall.local_model.running.host import ModelHost
from studyhall.local_model.running.wire import ReplyEnded, TextWritten, WriteOrder


@dataclass(frozen=True)
class LocalTransport:
    host: ModelHost
    background: bool

    async def post(self, body: dict[str, Any], profile: Profile, take: TakeChunk) -> None:
        order = WriteOrder(
            turns=[
                (turn["role"], turn["content"].encode("utf-8", "replace").decode())
                for turn in body["messages"]
            ],
            most_tokens=body[profile.max_tokens_name],
            chances="logprobs" in body,
            background=self.background,
        )
        async with aclosing(self.host.events(order)) as events:
            async for event in events:
                if isinstance(event, TextWritten):
                    take({"choices": [{"delta": {"content": event.text}}]})
                elif isinstance(event, ReplyEnded):
                    take(_last_chunk(event))


def _last_chunk(ended: ReplyEnded) -> dict[str, Any]:
    listed = [{"token": token, "logprob": chance} for token, chance in ended.log_chances]
    return {
        "choices": [{"finish_reason": ended.reason, "logprobs": {"content": [{"top_logprobs": listed}]}}],
        # A cached prefix cost nothing, and a class's verdicts would otherwise use up a school's quota on it.
        "usage": {
            "prompt_tokens": ended.prompt_tokens - ended.reused_tokens,
            "completion_tokens": ended.reply_tokens,
        },
    }
