"""How OpenAI-compatible servers differ: in the requests they take, and in the ways they say no."""

import re
from collections.abc import Sequence
from typing import Any

from studyhall.llm.errors import Cause
from studyhall.llm.prompt import Turn
from studyhall.llm.settings import Profile

# Looked for in the error's body before its status is: providers disagree on the status for each of these.
_SIGNS: list[tuple[re.Pattern[str], Cause]] = [
    (re.compile(r"arrearage|insufficient[_ ]balance|余额不足|insufficient_quota"), "no_credit"),
    (re.compile(r"data_?inspection_?failed|content_filter|content_policy|content exists risk"), "refused"),
    (re.compile(r"context[_ ](?:length|size|window)|range of input length"), "too_long"),
]
_STATUSES: dict[int, Cause] = {
    401: "auth",
    402: "no_credit",
    403: "auth",
    404: "not_found",
    405: "not_found",
    408: "server_error",
    409: "server_error",
    413: "too_long",
    429: "rate_limited",
}
_FORMAT_REFUSED = re.compile(r"response_format|json_schema|json_object|json mode|structured output|grammar")


def cause_of(status: int, body: str) -> Cause:
    for sign, cause in _SIGNS:
        if sign.search(body.lower()):
            return cause
    if status >= 500:
        return "server_error"
    return _STATUSES.get(status, "bad_request" if status >= 400 else "not_found")


def chat_request(
    model: str, profile: Profile, turns: Sequence[Turn], reply_tokens: int, schema: dict[str, Any] | None
) -> dict[str, Any]:
    request: dict[str, Any] = {
        "model": model,
        "messages": [{"role": turn.role, "content": turn.content} for turn in turns],
        # Always: some models think only when streaming, and silence is then a sign of trouble.
        "stream": True,
        "stream_options": {"include_usage": True},
        profile.max_tokens_name: reply_tokens,
    }
    if profile.temperature is not None:
        request["temperature"] = 0 if schema else profile.temperature
    if schema and profile.output_mode == "schema":
        # Not `strict`, which takes only a subset of JSON Schema. Every reply is validated here anyway.
        request["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "schema": schema},
        }
    elif schema and profile.output_mode == "object":
        request["response_format"] = {"type": "json_object"}
    return request | profile.extra_body


def adapted(profile: Profile, rejection: str) -> Profile | None:
    """The profile without what the server says that it does not take, or None if it named nothing."""
    rejection = rejection.lower()
    if profile.output_mode != "prompt" and _FORMAT_REFUSED.search(rejection):
        return profile.model_copy(
            update={"output_mode": "object" if profile.output_mode == "schema" else "prompt"}
        )
    if profile.max_tokens_name == "max_tokens" and "max_completion_tokens" in rejection:
        return profile.model_copy(update={"max_tokens_name": "max_completion_tokens"})
    if profile.temperature is not None and "temperature" in rejection:
        return profile.model_copy(update={"temperature": None})
    return None
