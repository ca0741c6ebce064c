"""A random Granite or Llama of two layers, as `transformers` saves one, and what it should compute."""

import json

import numpy as np

from tests.support.model_files import ModelFiles

WIDTH, INNER, HEADS, SHARED_HEADS, LAYERS = 32, 48, 4, 2, 2
HEAD = WIDTH // HEADS
WORDS = ["[UNK]", "<end>", "system", "user", "assistant", "Yes", "No", *(f"w{n}" for n in range(249))]
TEMPLATE = "{% for one in messages %}{{ one.role }} {{ one.content }}{{ eos_token }}{% endfor %}assistant"
MULTIPLIERS = {
    "embedding_multiplier": 3.0,
    "residual_multiplier": 0.4,
    "attention_multiplier": 0.1,
    "logits_scaling": 2.0,
}
END = {"id": 1, "content": "<end>", "special": False} | dict.fromkeys(
    ("single_word", "lstrip", "rstrip", "normalized"), False
)
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [END],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(WORDS)}, "unk_token": "[UNK]"},
}


class TinyChatModel(ModelFiles):
    def __init__(self, folder, kind="granite", dtype="BF16"):
        self.folder, self.dtype = folder, dtype
        self.config = {
            "model_type": kind,
            "vocab_size": len(WORDS),
            "hidden_size": WIDTH,
            "intermediate_size": INNER,
            "num_hidden_layers": LAYERS,
            "num_attention_heads": HEADS,
            "num_key_value_heads": SHARED_HEADS,
            "rms_norm_eps": 1e-5,
            "eos_token_id": 1,
            "tie_word_embeddings": kind == "granite",
            **(
                MULTIPLIERS | {"rope_theta": 50}
                if kind == "granite"
                else {"rope_parameters": {"rope_theta": 50}}
            ),
        }
        shapes = {"model.embed_tokens": (len(WORDS), WIDTH), "model.norm": (WIDTH,)}
        if kind == "llama":
            shapes["lm_head"] = len(WORDS), WIDTH
        for layer in range(LAYERS):
            parts = {
                "input_layernorm": (WIDTH,),
                "post_attention_layernorm": (WIDTH,),
                **{f"self_attn.{one}_proj": (WIDTH, WIDTH) for one in "qo"},
                **{f"self_attn.{one}_proj": (SHARED_HEADS * HEAD, WIDTH) for one in "kv"},
                **{f"mlp.{one}_proj": (INNER, WIDTH) for one in ("gate", "up")},
                "mlp.down_proj": (WIDTH, INNER),
            }
            shapes |= {f"model.layers.{layer}.{name}": shape for name, shape in parts.items()}
        random = np.random.default_rng(0)
        self.weights = {name: random.normal(len(shape) == 1, 0.2, shape) for name, shape in shapes.items()}
        folder.mkdir(parents=True)
        self.save_weights({})
        self.write(
            {
                "config.json": self.config,
                "tokenizer.json": TOKENIZER,
                "tokenizer_config.json": {"chat_template": TEMPLATE, "eos_token": {"content": "<end>"}},
                "README.md": b"---\nlicense: mit\n---\nlicense: not this one",
            }
        )

    def save_weights(self, changes):
        """In two shards."""
        weights = [(name, values) for name, values in (self.weights | changes).items() if values is not None]
        shards = {"model-1.safetensors": weights[:-1], "model-2.safetensors": weights[-1:]}
        for file, shard in shards.items():
            header, data = {"__metadata__": {"format": "pt"}}, b""
            for name, values in shard:
                start, data = len(data), data + self._stored(values)
                header[f"{name}.weight"] = {
                    "dtype": self.dtype,
                    "shape": values.shape,
                    "data_offsets": [start, len(data)],
                }
            described = json.dumps(header).encode()
            self.write({file: len(described).to_bytes(8, "little") + described + data})
        index = {f"{name}.weight": file for file, shard in shards.items() for name, _ in shard}
        self.write({"model.safetensors.index.json": {"weight_map": index}})

    def _stored(self, values):
        if self.dtype == "BF16":
            return (values.astype("<f4").view("<u4") >> 16).astype("<u2").tobytes()
        return values.astype({"F16": "<f2", "F32": "<f4"}[self.dtype]).tobytes()

    def logits(self, ids):
        """After each token."""
        weights, config = self.weights, self.config

        def norm(x, name):
            return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5) * weights[name]

        def heads(x, name):
            split = (x @ weights[name].T).reshape(len(ids), -1, HEAD).transpose(1, 0, 2)
            return np.repeat(split, HEADS // len(split), axis=0)

        def turned(x):
            angles = np.tile(np.outer(range(len(ids)), 50.0 ** (-np.arange(0, HEAD, 2) / HEAD)), 2)
            first, second = np.split(x, 2, axis=-1)
            return x * np.cos(angles) + np.concatenate([-second, first], axis=-1) * np.sin(angles)

        residual = config.get("residual_multiplier", 1)
        x = weights["model.embed_tokens"][ids] * config.get("embedding_multiplier", 1)
        for layer in range(LAYERS):
            at = f"model.layers.{layer}"
            q, k, v = (heads(norm(x, f"{at}.input_layernorm"), f"{at}.self_attn.{one}_proj") for one in "qkv")
            scores = turned(q) @ turned(k).transpose(0, 2, 1) * config.get("attention_multiplier", HEAD**-0.5)
            shares = np.tril(np.exp(scores))
            mixed = (shares / shares.sum(-1, keepdims=True) @ v).transpose(1, 0, 2).reshape(len(ids), WIDTH)
            x = x + residual * mixed @ weights[f"{at}.self_attn.o_proj"].T
            normed = norm(x, f"{at}.post_attention_layernorm")
            gate, up = (normed @ weights[f"{at}.mlp.{one}_proj"].T for one in ("gate", "up"))
            x = x + residual * (gate / (1 + np.exp(-gate)) * up) @ weights[f"{at}.mlp.down_proj"].T
        table = weights.get("lm_head", weights["model.embed_tokens"])
        return norm(x, "model.norm") @ table.T / config.get("logits_scaling", 1)
