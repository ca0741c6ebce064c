"""Which models to call, and how."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, PositiveFloat, PositiveInt, SecretStr

from studyhall.core.settings import EnvSettings

OutputMode = Literal["schema", "object", "prompt"]
_OLLAMA_PORT = 11434


class Profile(BaseModel):
    """The ways in which one model differs from another."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    context_tokens: PositiveInt | None = None
    reply_tokens: PositiveInt | None = None
    output_mode: OutputMode = "schema"
    max_tokens_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    temperature: float | None = 0.2
    extra_body: dict[str, Any] = {}
    starts_thinking: bool | None = None
    """Whether replies begin with think text that has no opening tag. None: judge by what the model does."""


class ModelSettings(EnvSettings):
    llm_base_url: HttpUrl | None = None
    llm_api_key: SecretStr | None = None
    llm_model: str | None = None
    llm_routing_model: str | None = None
    llm_answering_model: str | None = None
    llm_grading_model: str | None = None
    llm_profiles: dict[str, Profile] = Field(default_factory=dict)
    llm_context_tokens: int | None = Field(default=None, ge=512)
    llm_reply_tokens: PositiveInt | None = None
    llm_concurrency: PositiveInt = 16
    llm_requests_per_minute: PositiveFloat | None = None
    llm_timeout: PositiveFloat = 180
    llm_idle_timeout: PositiveFloat = 45
    llm_retry_wait: float = Field(default=0.5, ge=0)
    llm_recovery_wait: float = Field(default=30, ge=0)

    def profile(self, model: str) -> Profile:
        return self.llm_profiles.get(model, Profile())

    def window(self, model: str) -> tuple[int, int]:
        """The most tokens for a prompt, and for its reply."""
        # Ollama's default context is small, and it drops what overflows without telling the caller.
        usual = 4096 if self.llm_base_url and self.llm_base_url.port == _OLLAMA_PORT else 16384
        profile = self.profile(model)
        context = profile.context_tokens or self.llm_context_tokens or usual
        reply = profile.reply_tokens or self.llm_reply_tokens or min(4096, context // 4)
        return context - reply, reply
