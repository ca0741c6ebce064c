"""How OpenAI-compatible servers differ, as data: a profile's fields, and the profiles of known providers."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, PositiveInt

ProviderName = Literal["azure", "dashscope", "deepseek", "ollama", "openai", "zhipu"]


class Profile(BaseModel):
    """The ways in which one model, on its server, differs from another."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    provider: ProviderName | None = None
    """Whose profile to start from, where the address does not say."""
    context_tokens: PositiveInt | None = None
    reply_tokens: PositiveInt | None = None
    output_mode: Literal["schema", "object", "prompt"] = "schema"
    tool_mode: Literal["native", "prompt"] = "native"
    verdict_mode: Literal["logprobs", "reply"] = "logprobs"
    judging: Literal["reasons", "verdicts"] | None = None
    """Whether it can judge an answer with quotes and reasons, or only give verdicts. None: not known."""
    top_logprobs: int = Field(default=20, ge=2, le=20)
    stream: bool = True
    """On even for a reply that nobody watches: some models think only then, and silence shows a fault."""
    stream_usage: bool = True
    max_tokens_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    temperature: float | None = 0.2
    extra_body: dict[str, Any] = {}
    starts_thinking: bool | None = None
    """Whether replies begin with think text that has no opening tag. None: not known until one has ended."""
    wants_reasoning_back: bool = True
    """DeepSeek refuses a tool's result unless the reasoning behind the call comes back with it."""
    key_header: str | None = Field(default=None, pattern=r"^[A-Za-z0-9-]+$")
    """A header that carries the key, beside `Authorization`."""
    quota_heals: bool | None = None
    """Whether `insufficient_quota` is a limit per minute or an empty account. None: as the error shows."""

    def under(self, other: "Profile") -> "Profile":
        """This profile, with whatever `other` states in place of its own."""
        return self.model_copy(update=other.model_dump(exclude_unset=True))


@dataclass(frozen=True)
class KnownProvider:
    """A profile, and the parts of an address that the provider publishes as its own. Any one will do."""

    profile: Profile
    hosts: tuple[str, ...] = ()
    port: int | None = None
    query_parameter: str | None = None

    def serves(self, address: HttpUrl) -> bool:
        return (
            any(fnmatch(address.host or "", host) for host in self.hosts)
            or address.port == self.port
            or self.query_parameter in dict(address.query_params())
        )


PROVIDERS: dict[ProviderName, KnownProvider] = {
    "azure": KnownProvider(
        Profile(
            judging="reasons",
            key_header="api-key",  # a deployment's address reads `Authorization` as an Entra token
        ),
        hosts=("*.openai.azure.com", "*.cognitiveservices.azure.com", "*.services.ai.azure.com"),
        query_parameter="api-version",
    ),
    "dashscope": KnownProvider(
        Profile(
            judging="reasons",
            quota_heals=True,  # its name for tokens per minute; an empty account is `Arrearage`
            top_logprobs=5,  # the most that it takes
            starts_thinking=False,  # think text comes as `reasoning_content`
        ),
        hosts=("dashscope*.aliyuncs.com", "*.dashscope.aliyuncs.com", "*.maas.aliyuncs.com"),
    ),
    "deepseek": KnownProvider(
        Profile(
            judging="reasons",
            output_mode="object",  # it refuses `json_schema`
            verdict_mode="reply",  # it thinks by default, so its first token is no verdict
            starts_thinking=False,  # think text comes as `reasoning_content`
        ),
        hosts=("api.deepseek.com",),
    ),
    "ollama": KnownProvider(
        Profile(context_tokens=4096),  # its default; it drops what overflows and does not tell the caller
        port=11434,
    ),
    "openai": KnownProvider(
        Profile(
            judging="reasons",
            max_tokens_name="max_completion_tokens",  # its reasoning models refuse the older name
            quota_heals=False,  # the account is empty
            starts_thinking=False,  # it sends no think text
        ),
        hosts=("api.openai.com", "*.api.openai.com"),
    ),
    "zhipu": KnownProvider(
        Profile(
            judging="reasons",
            output_mode="object",  # the only JSON mode that it has
            verdict_mode="reply",  # it has no log probabilities
        ),
        hosts=("open.bigmodel.cn", "api.z.ai"),
    ),
}


def provider_profile(name: ProviderName | None, address: HttpUrl | None) -> Profile:
    if name:
        return PROVIDERS[name].profile
    return next((one.profile for one in PROVIDERS.values() if address and one.serves(address)), Profile())


@dataclass(frozen=True)
class Concession:
    """What to send instead, if a request carries `field` and its rejection names one of `names`."""

    field: str
    names: tuple[str, ...]
    instead: Profile


_JSON_MODE = ("response_format", "json_schema", "json_object", "json mode", "structured output", "grammar")
# These depend on the model, the account or the server's version, so no provider's profile can state them.
_CONCESSIONS = (
    # DeepSeek behind a proxy has only `json_object`, and some hosted models have no JSON mode.
    Concession("response_format", _JSON_MODE, Profile(output_mode="object")),
    Concession("response_format", _JSON_MODE, Profile(output_mode="prompt")),
    # OpenAI's reasoning models take neither the older name nor a temperature.
    Concession("max_tokens", ("max_completion_tokens",), Profile(max_tokens_name="max_completion_tokens")),
    Concession("temperature", ("temperature",), Profile(temperature=None)),
    # Azure's older API versions do not know the field.
    Concession("stream_options", ("stream_options",), Profile(stream_usage=False)),
    # OpenAI streams some models only to a verified organisation.
    Concession("stream", ("stream",), Profile(stream=False)),
    # DashScope behind a proxy takes no more.
    Concession("top_logprobs", ("top_logprobs",), Profile(top_logprobs=5)),
    # Ollama has tools for some models, and vLLM only if it was started with a parser for them.
    Concession("tools", ("tools", "tool_choice", "tool choice", "tool use"), Profile(tool_mode="prompt")),
)


def concession_for(complaint: str, sent: Collection[str], profile: Profile) -> Profile | None:
    """The next change to `profile`, after a request with the fields `sent`. None if no field is named."""
    for one in _CONCESSIONS:
        named = any(re.search(rf"\b{name}s?\b", complaint, re.IGNORECASE | re.ASCII) for name in one.names)
        if named and one.field in sent and profile.under(one.instead).model_dump() != profile.model_dump():
            return one.instead
    return None
