"""Writes a Llama or Granite network as a CTranslate2 model with 8-bit weights, one matrix at a time."""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs import common_spec, model_spec

from studyhall.local_model.installing.network import DecoderConfig
from studyhall.local_model.installing.tensors import Floats, StoredTensor, TensorFiles

_LEAST_PEAK = np.float32(127) / np.finfo(np.float32).max


class _Matrix:
    """Tensors one above the other, times a factor. Each row is scaled so that its largest entry is 127."""

    def __init__(self, parts: list[StoredTensor], factor: float, on_written: Callable[[int], None]) -> None:
        self._parts, self._factor, self._on_written = parts, factor, on_written
        self.shape = sum(part.shape[0] for part in parts), parts[0].shape[1]

    def _blocks(self) -> Iterator[Floats]:
        return (block * np.float32(self._factor) for part in self._parts for block in part.blocks())

    @cached_property
    def scales(self) -> Floats:
        peaks = np.concatenate([np.abs(block).max(axis=1) for block in self._blocks()])
        peaks[peaks == 0] = 127
        scales: Floats = np.float32(127) / np.maximum(peaks, _LEAST_PEAK)
        return scales

    def quantised(self) -> bytearray:
        written = bytearray()
        for block in self._blocks():
            first = len(written) // self.shape[1]
            written += (
                np.rint(block * self.scales[first : first + len(block), None]).astype(np.int8).tobytes()
            )
        self._on_written(len(written))
        return written


class _Deferred(model_spec.NumpyVariable):  # type: ignore[misc]
    """Made only as the model is saved, so that the whole model is never in memory."""

    def __init__(self, dtype: type, shape: tuple[int, ...], make: Callable[[], bytes | bytearray]) -> None:
        super().__init__(np.broadcast_to(np.zeros((), dtype), shape))
        self.to_bytes = make


def convert(
    config: DecoderConfig, tensors: TensorFiles, target: Path, progress: Callable[[int], None]
) -> None:
    """`progress` is told how many of `config.weight_count` are done. A misfit is a ValueError."""
    width, inner, shared = config.hidden_size, config.intermediate_size, config.shared_width
    done = 0

    def on_written(count: int) -> None:
        nonlocal done
        done += count
        progress(done)

    def fill(layer: Any, *parts: StoredTensor, factor: float = 1) -> None:
        matrix = _Matrix(list(parts), factor, on_written)
        layer.weight = _Deferred(np.int8, matrix.shape, matrix.quantised)
        layer.weight_scale = _Deferred(np.float32, matrix.shape[:1], lambda: matrix.scales.tobytes())

    def weight(name: str, *shape: int) -> StoredTensor:
        return tensors.get(f"model.{name}.weight", *shape)

    def gamma(name: str) -> Floats:
        return next(weight(name, width).blocks()).reshape(width)

    model = specs.TransformerDecoderModelSpec.from_config(
        config.num_hidden_layers,
        config.num_attention_heads,
        activation=common_spec.Activation.SWISH,
        pre_norm=True,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config.rope_theta,
        num_heads_kv=config.shared_heads,
    )
    decoder, granite = model.decoder, config.model_type == "granite"
    embeddings = weight("embed_tokens", config.vocab_size, width)
    fill(decoder.embeddings, embeddings)
    tied = config.tie_word_embeddings
    fill(decoder.projection, embeddings if tied else tensors.get("lm_head.weight", config.vocab_size, width))
    decoder.scale_embeddings = np.float32(config.embedding_multiplier) if granite else False
    decoder.layer_norm.gamma = gamma("norm") / np.float32(config.logits_scaling)
    residual = config.residual_multiplier
    for number, layer in enumerate(decoder.layer):
        at, attention, ffn = f"layers.{number}", layer.self_attention, layer.ffn
        attention.layer_norm.gamma = gamma(f"{at}.input_layernorm")
        rows = {"q": width, "k": shared, "v": shared}
        fill(attention.linear[0], *(weight(f"{at}.self_attn.{one}_proj", rows[one], width) for one in rows))
        fill(attention.linear[1], weight(f"{at}.self_attn.o_proj", width, width), factor=residual)
        if granite:
            attention.queries_scale = np.float32(config.attention_multiplier)
        ffn.layer_norm.gamma = gamma(f"{at}.post_attention_layernorm")
        fill(ffn.linear_0, weight(f"{at}.mlp.gate_proj", inner, width))
        fill(ffn.linear_0_noact, weight(f"{at}.mlp.up_proj", inner, width))
        fill(ffn.linear_1, weight(f"{at}.mlp.down_proj", width, inner), factor=residual)

    # The model is given token ids, and each call names the ones that end a reply.
    model.register_vocabulary([str(number) for number in range(config.vocab_size)])
    model.config.unk_token = model.config.bos_token = model.config.eos_token = "0"
    model.config.layer_norm_epsilon = config.rms_norm_eps
    model.validate()
    if tied:  # a name in place of a value is saved as an alias
        decoder.projection.weight = "decoder/embeddings/weight"
        decoder.projection.weight_scale = "decoder/embeddings/weight_scale"
    model.save(str(target))
