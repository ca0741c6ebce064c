"""A random BERT of one layer, saved as sentence-transformers saves a model."""

import math

import numpy as np
from safetensors.numpy import save_file

from tests.support.model_files import ModelFiles

WORDS = ["[UNK]", "red", "green", "apple", "pear", "[END]", "a"]
WIDTH = 32
LAYER = "encoder.layer.0"
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "post_processor": {"type": "BertProcessing", "cls": ["[END]", 5], "sep": ["[END]", 5]},
    "model": {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(WORDS)}, "unk_token": "[UNK]"},
}
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
    "layer_norm_eps": 1e-12,
    "max_position_embeddings": 16,
}


def modules(*names, home="sentence_transformers.models"):
    return [{"path": f"{n}_{name}" if n else "", "type": f"{home}.{name}"} for n, name in enumerate(names)]


class TinyModel(ModelFiles):
    def __init__(self, folder):
        self.folder = folder
        random = np.random.default_rng(0)
        sizes = {"word": len(WORDS), "token_type": 2, "position": 16}
        weights = {
            f"embeddings.{name}_embeddings.weight": random.normal(size=(n, WIDTH))
            for name, n in sizes.items()
        }
        attention = [f"attention.self.{part}" for part in ("query", "key", "value")]
        for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
            weights[f"{LAYER}.{name}.weight"] = random.normal(0, 0.2, (WIDTH, WIDTH))
            weights[f"{LAYER}.{name}.bias"] = random.normal(0, 0.2, WIDTH)
        for name in ("embeddings", f"{LAYER}.attention.output", f"{LAYER}.output"):
            weights[f"{name}.LayerNorm.weight"] = random.normal(1, 0.2, WIDTH)
            weights[f"{name}.LayerNorm.bias"] = random.normal(0, 0.2, WIDTH)
        self.weights = weights
        (folder / "1_Pooling").mkdir(parents=True)
        self.save_weights({})
        self.write(
            {
                "config.json": CONFIG,
                "tokenizer.json": TOKENIZER,
                "sentence_bert_config.json": {"max_seq_length": 16},
                "1_Pooling/config.json": {"word_embedding_dimension": WIDTH, "pooling_mode_cls_token": False},
            }
        )

    def save_weights(self, changes):
        weights = {
            name: values.astype(np.float32)
            for name, values in (self.weights | changes).items()
            if values is not None
        }
        save_file(weights, self.folder / "model.safetensors")

    def add_head(self, labels=1):
        hidden = {"pooler.dense.weight": np.eye(WIDTH), "pooler.dense.bias": np.ones(WIDTH)}
        self.save_weights(
            hidden | {"classifier.weight": np.ones((labels, WIDTH)), "classifier.bias": np.ones(labels)}
        )

    def states(self, text, second=""):
        """The same network, straight from its definition."""
        weights = self.weights

        def linear(x, name):
            return x @ weights[f"{LAYER}.{name}.weight"].T + weights[f"{LAYER}.{name}.bias"]

        def norm(x, name):
            x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
            return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

        first, rest = ["[END]", *text.split(), "[END]"], [*second.split(), "[END]"] if second else []
        ids, kinds = [WORDS.index(word) for word in first + rest], [0] * len(first) + [1] * len(rest)
        word, position, kind = (
            weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type")
        )
        x = norm(word[ids] + position[: len(ids)] + kind[kinds], "embeddings")
        query, key, value = (linear(x, f"attention.self.{part}") for part in ("query", "key", "value"))
        attention = np.exp(query @ key.T / math.sqrt(WIDTH))
        mixed = attention / attention.sum(1, keepdims=True) @ value
        x = norm(x + linear(mixed, "attention.output.dense"), f"{LAYER}.attention.output")
        inner = linear(x, "intermediate.dense")
        inner *= (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
        return norm(x + linear(inner, "output.dense"), f"{LAYER}.output")
