"""The one way to a chat model, on any OpenAI-compatible endpoint."""

from studyhall.llm.accounting import Caller, Purpose, Usage, UsageLedger
from studyhall.llm.errors import ModelError
from studyhall.llm.gateway import Gateway
from studyhall.llm.prompt import Prompt, Turn, estimate_tokens
from studyhall.llm.settings import ModelSettings

__all__ = [
    "Caller",
    "Gateway",
    "ModelError",
    "ModelSettings",
    "Prompt",
    "Purpose",
    "Turn",
    "Usage",
    "UsageLedger",
    "estimate_tokens",
]
