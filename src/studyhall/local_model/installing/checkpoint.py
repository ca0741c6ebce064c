"""A checkpoint's small files. They come before its weights, which a refusal then spares."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar
from uuid import uuid4

from pydantic import BaseModel, StringConstraints, ValidationError

from studyhall.local_model.chat_tokens import ChatTokenizer
from studyhall.local_model.folder import ChatFormat, ModelRecord
from studyhall.local_model.installing.network import DecoderConfig, decoder_config
from studyhall.local_model.installing.sources import CheckpointSource

_MOST_CONTEXT_TOKENS = 4096
"""Attention's memory grows with the square of a prompt's length."""
_WEIGHTS, _INDEX, _TEMPLATE = "model.safetensors", "model.safetensors.index.json", "chat_template.jinja"

Parsed = TypeVar("Parsed", bound=BaseModel)


class ShardIndex(BaseModel):
    weight_map: dict[str, Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*\.safetensors$")]]


class NamedToken(BaseModel):
    content: str


class TokenizerConfig(BaseModel):
    chat_template: str | None = None
    bos_token: str | NamedToken | None = None
    eos_token: str | NamedToken | None = None


@dataclass(frozen=True)
class ChatCheckpoint:
    config: DecoderConfig
    record: ModelRecord
    tokenizer: Path
    weight_files: list[str]


def read_checkpoint(source: CheckpointSource) -> ChatCheckpoint:
    """Raises ValueError if it is a model of another kind, or its files do not belong together."""
    config = decoder_config(source.get("config.json").read_bytes())
    weight_files = [_WEIGHTS]
    if source.has(_INDEX):
        weight_files = sorted(set(_parsed(source, _INDEX, ShardIndex).weight_map.values()))
    for file in ("tokenizer.json", "tokenizer_config.json", *weight_files):
        if not source.has(file):
            raise ValueError(f"{file} = ?")
    chat, tokenizer_file = _chat_format(source), source.get("tokenizer.json")
    try:
        tokenizer = ChatTokenizer(tokenizer_file, chat)
        tokenizer.encode([("system", "a"), ("user", "b"), ("assistant", "c"), ("user", "d")])
    except Exception as error:  # a template is a program, and may fail in any way
        raise ValueError(f"tokenizer.json, chat_template: {error}") from error
    if (highest := max(tokenizer.whole.get_vocab().values())) >= config.vocab_size:
        raise ValueError(f"tokenizer.json: {highest + 1} tokens, config.json: {config.vocab_size}")
    stated = config.eos_token_id if isinstance(config.eos_token_id, list) else [config.eos_token_id]
    ends = {*stated, tokenizer.whole.token_to_id(chat.eos_token)}
    record = ModelRecord(
        id=uuid4().hex,
        name=source.name,
        licence=_licence(source),
        weight_bytes=config.weight_count,
        context_tokens=min(config.max_position_embeddings, _MOST_CONTEXT_TOKENS),
        state_bytes_per_token=config.num_hidden_layers * 2 * config.shared_width * 4,
        end_ids=sorted(number for number in ends if number is not None),
        chat=chat,
    )
    return ChatCheckpoint(config, record, tokenizer_file, weight_files)


def _parsed(source: CheckpointSource, file: str, kind: type[Parsed]) -> Parsed:
    try:
        return kind.model_validate_json(source.get(file).read_bytes())
    except ValidationError as error:
        raise ValueError(f"{file}: {error.errors()[0]['msg']}") from None


def _chat_format(source: CheckpointSource) -> ChatFormat:
    stated = _parsed(source, "tokenizer_config.json", TokenizerConfig)
    template = source.get(_TEMPLATE).read_text("utf-8") if source.has(_TEMPLATE) else stated.chat_template
    if not template:
        raise ValueError("chat_template = ?")
    bos, eos = (
        token.content if isinstance(token, NamedToken) else token or ""
        for token in (stated.bos_token, stated.eos_token)
    )
    return ChatFormat(template=template, bos_token=bos, eos_token=eos)


def _licence(source: CheckpointSource) -> str | None:
    """As the front matter of its model card names it."""
    card = source.get("README.md").read_text("utf-8", "replace") if source.has("README.md") else ""
    front = card.partition("\n---")[0] if card.startswith("---") else ""
    named = dict(re.findall(r"""^(license|license_name): *["']?([\w.+-]+)""", front, re.MULTILINE))
    return named.get("license_name") or named.get("license")
