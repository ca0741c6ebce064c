"""A checkpoint's `config.json`, as far as it is one that can be converted."""

import json
from typing import Any, Literal, Self

from pydantic import BaseModel, PositiveFloat, PositiveInt, ValidationError, model_validator


class DecoderConfig(BaseModel):
    """Granite is Llama with four multipliers. A field with one allowed value changes what is computed."""

    model_type: Literal["granite", "llama"]
    vocab_size: PositiveInt
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    num_key_value_heads: PositiveInt | None = None
    head_dim: PositiveInt | None = None
    max_position_embeddings: PositiveInt = 2048
    rms_norm_eps: PositiveFloat = 1e-6
    rope_theta: PositiveFloat = 10_000
    tie_word_embeddings: bool = False
    eos_token_id: int | list[int]

    embedding_multiplier: PositiveFloat = 1
    residual_multiplier: PositiveFloat = 1
    attention_multiplier: PositiveFloat = 1
    logits_scaling: PositiveFloat = 1

    hidden_act: Literal["silu"] = "silu"
    attention_bias: Literal[False] = False
    mlp_bias: Literal[False] = False
    rope_type: Literal["default"] = "default"
    rope_scaling: None = None
    quantization_config: None = None

    @model_validator(mode="before")
    @classmethod
    def _with_rope_parameters(cls, stated: Any) -> Any:
        """`transformers` 5 writes `rope_theta` and `rope_type` one level down."""
        match stated:
            case {"rope_parameters": dict(rope)}:
                return {**stated, **rope}
        return stated

    @model_validator(mode="after")
    def _heads_fit(self) -> Self:
        if self.head_width * self.num_attention_heads != self.hidden_size or self.head_width % 2:
            raise ValueError("head_dim * num_attention_heads != hidden_size")
        if self.num_attention_heads % self.shared_heads:
            raise ValueError("num_attention_heads % num_key_value_heads != 0")
        return self

    @property
    def head_width(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def shared_heads(self) -> int:
        return self.num_key_value_heads or self.num_attention_heads

    @property
    def shared_width(self) -> int:
        """Of the keys, and of the values."""
        return self.shared_heads * self.head_width

    @property
    def weight_count(self) -> int:
        """Of the matrices, each entry of which becomes one byte."""
        layer = 2 * self.hidden_size + 2 * self.shared_width + 3 * self.intermediate_size
        tables = 1 if self.tie_word_embeddings else 2
        return self.hidden_size * (self.num_hidden_layers * layer + tables * self.vocab_size)


def decoder_config(data: bytes) -> DecoderConfig:
    """Raises ValueError, which names the first field that stands in the way."""
    try:
        return DecoderConfig.model_validate_json(data)
    except ValidationError as error:
        problem = error.errors()[0]
        if not problem["loc"]:
            raise ValueError(f"config.json: {problem['msg']}") from None
        value = "?" if problem["type"] == "missing" else json.dumps(problem["input"])[:100]
        raise ValueError(f"config.json: {problem['loc'][0]} = {value}") from None
