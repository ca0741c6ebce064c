"""Turns a BERT or XLM-RoBERTa checkpoint into a CTranslate2 model with 8-bit weights, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from ctranslate2 import specs
from ctranslate2.specs import common_spec

from studyhall.encoder.cache import HEAD_FILE
from studyhall.encoder.protocols import Vectors

_FLOATS = {"F32": "<f4", "F16": "<f2"}


def convert(source: Path, target: Path) -> None:
    """Raises ValueError or KeyError if `source` is a model of another kind."""
    config = json.loads((source / "config.json").read_bytes())
    if config["model_type"] not in ("bert", "xlm-roberta") or config["hidden_act"] != "gelu":
        raise ValueError(f"model_type {config['model_type']}")
    weights = _read_weights(source / "model.safetensors")
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    # RoBERTa numbers its positions from after the padding token's.
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first_position:]
    _set_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        _set_layer(layer, weights, f"encoder.layer.{number}")

    model = specs.TransformerEncoderModelSpec(encoder)
    # The model is given token ids, so its vocabulary needs only the right size.
    model.register_vocabulary([str(number) for number in range(len(encoder.embeddings[0].weight))])
    model.config.unk_token = "0"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    _save_head(weights, target)


def _read_weights(path: Path) -> dict[str, Vectors]:
    try:
        tensors = safetensors.deserialize(path.read_bytes())  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError as error:
        raise ValueError(f"{path.name}: {error}") from error
    weights = {}
    for name, tensor in tensors:
        if tensor["dtype"] == "BF16":  # NumPy lacks this type, which is the upper half of a float32
            values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        elif tensor["dtype"] in _FLOATS:
            values = np.frombuffer(tensor["data"], _FLOATS[tensor["dtype"]]).astype(np.float32)
        else:
            continue
        weights[name.removeprefix("bert.").removeprefix("roberta.")] = values.reshape(tensor["shape"])
    return weights


def _set_layer(layer: Any, weights: dict[str, Vectors], prefix: str) -> None:
    attention = layer.self_attention
    fused = [f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")]
    _set_linear(attention.linear[0], weights, *fused)
    _set_linear(attention.linear[1], weights, f"{prefix}.attention.output.dense")
    _set_norm(attention.layer_norm, weights, f"{prefix}.attention.output.LayerNorm")
    _set_linear(layer.ffn.linear_0, weights, f"{prefix}.intermediate.dense")
    _set_linear(layer.ffn.linear_1, weights, f"{prefix}.output.dense")
    _set_norm(layer.ffn.layer_norm, weights, f"{prefix}.output.LayerNorm")


def _set_linear(linear: Any, weights: dict[str, Vectors], *names: str) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _set_norm(norm: Any, weights: dict[str, Vectors], name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _save_head(weights: dict[str, Vectors], target: Path) -> None:
    """A cross-encoder ends in two small layers, which are applied in NumPy."""
    for hidden, output in (("classifier.dense", "classifier.out_proj"), ("pooler.dense", "classifier")):
        if f"{output}.weight" in weights:
            np.savez(
                target / HEAD_FILE,
                hidden=weights[f"{hidden}.weight"],
                hidden_bias=weights[f"{hidden}.bias"],
                output=weights[f"{output}.weight"],
                output_bias=weights[f"{output}.bias"],
            )
