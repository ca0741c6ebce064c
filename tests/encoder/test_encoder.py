import json
import math
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import ctranslate2
import numpy as np
import pytest
from safetensors.numpy import save_file

from studyhall.core.errors import Unavailable
from studyhall.encoder import check_encoder, load_encoder, load_reranker, unit

WORDS = ["[UNK]", "red", "green", "apple", "pear"]
WIDTH = 32
LAYER = "encoder.layer.0"
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(WORDS)}, "unk_token": "[UNK]"},
}
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
    "layer_norm_eps": 1e-12,
}


@pytest.fixture
def tiny_model(tmp_path, monkeypatch):
    """A random BERT of one layer, in a folder. Returns the folder and the weights."""
    random = np.random.default_rng(0)
    sizes = {"word": len(WORDS), "token_type": 2, "position": 16}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(n, WIDTH)) for name, n in sizes.items()
    }
    attention = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights[f"{LAYER}.{name}.weight"] = random.normal(0, 0.2, (WIDTH, WIDTH))
        weights[f"{LAYER}.{name}.bias"] = random.normal(0, 0.2, WIDTH)
    for name in ("embeddings", f"{LAYER}.attention.output", f"{LAYER}.output"):
        weights[f"{name}.LayerNorm.weight"] = random.normal(1, 0.2, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = random.normal(0, 0.2, WIDTH)
    folder = tmp_path / "tiny"
    (folder / "1_Pooling").mkdir(parents=True)
    for name, content in {
        "config.json": CONFIG,
        "tokenizer.json": TOKENIZER,
        "sentence_bert_config.json": {"max_seq_length": 16},
        "1_Pooling/config.json": {"word_embedding_dimension": WIDTH, "pooling_mode_cls_token": False},
    }.items():
        (folder / name).write_text(json.dumps(content))
    save(folder, weights)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("STUDYHALL_ENCODER_MODEL", str(folder))
    return folder, weights


def save(folder, weights):
    save_file(
        {name: values.astype(np.float32) for name, values in weights.items()}, folder / "model.safetensors"
    )


def bert(weights, text):
    """The same network, straight from its definition."""

    def linear(x, name):
        return x @ weights[f"{LAYER}.{name}.weight"].T + weights[f"{LAYER}.{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    ids = [WORDS.index(word) for word in text.split()]
    word, position, kind = (
        weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type")
    )
    x = norm(word[ids] + position[: len(ids)] + kind[0], "embeddings")
    query, key, value = (linear(x, f"attention.self.{part}") for part in ("query", "key", "value"))
    attention = np.exp(query @ key.T / math.sqrt(WIDTH))
    mixed = attention / attention.sum(1, keepdims=True) @ value
    x = norm(x + linear(mixed, "attention.output.dense"), f"{LAYER}.attention.output")
    inner = linear(x, "intermediate.dense")
    inner *= (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
    return norm(x + linear(inner, "output.dense"), f"{LAYER}.output")


def test_a_converted_model_computes_what_its_checkpoint_defines(tiny_model, monkeypatch):
    # Eight-bit products of random weights overflow on some processors, which would hide a wrong mapping.
    build = ctranslate2.Encoder
    monkeypatch.setattr(ctranslate2, "Encoder", lambda folder, **_: build(folder, compute_type="float32"))
    texts = ["red apple green pear", "pear", "green apple"]
    expected = unit(np.array([bert(tiny_model[1], text).mean(0) for text in texts]))
    assert (load_encoder().encode(texts) * expected).sum(1).min() > 0.999


def test_a_cross_encoder_needs_its_head(tiny_model, monkeypatch):
    folder, weights = tiny_model
    monkeypatch.setenv("STUDYHALL_RERANKER_MODEL", str(folder))
    assert load_reranker() is None
    assert "not a cross-encoder" in check_encoder().detail.render("en")

    head = {"pooler.dense.weight": np.zeros((WIDTH, WIDTH)), "pooler.dense.bias": np.ones(WIDTH)}
    save(folder, weights | head | {"classifier.weight": np.ones((1, WIDTH)), "classifier.bias": np.ones(1)})
    monkeypatch.setenv("STUDYHALL_RERANKER_MODEL", f"{folder}/")
    assert load_reranker().score("red", ["apple"]) == pytest.approx([WIDTH * math.tanh(1) + 1])


@pytest.mark.parametrize(
    ("name", "content", "key"),
    [
        ("model.safetensors", "cut short", "encoder.unsupported"),
        ("config.json", json.dumps(CONFIG | {"model_type": "llama"}), "encoder.unsupported"),
        ("tokenizer.json", None, "encoder.unreadable"),
    ],
)
def test_an_unusable_folder_means_no_encoder_and_a_reason(tiny_model, name, content, key):
    file = tiny_model[0] / name
    file.write_text(content) if content else file.unlink()
    assert load_encoder() is None
    assert (check_encoder().state, check_encoder().detail.key) == ("limited", key)


def test_it_can_be_switched_off(no_encoder):
    assert load_encoder() is None
    assert check_encoder().detail.key == "encoder.switched_off"


def test_the_default_model_matches_meanings_across_languages():
    encoder = load_encoder()
    english = encoder.encode(
        ["How do I sort a list?", "The exam is on Monday.", "", "word " * 5000 + "\ud800"]
    )
    chinese = encoder.encode(["怎么给列表排序？", "考试在星期一。"])
    assert (chinese @ english.T).argmax(axis=1).tolist() == [0, 1]
    assert np.linalg.norm(english, axis=1) == pytest.approx(1, abs=1e-4)
    [tokens] = encoder.encode_tokens(["考试在星期一。"])
    assert len(tokens.tokens) == len(tokens.vectors)
    assert tokens.whole @ chinese[1] > 0.99


class Embeddings(BaseHTTPRequestHandler):
    """Answers out of order, as the protocol allows, and quotes the key when it refuses."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        rows = [{"index": n, "embedding": [len(text), 1.0]} for n, text in enumerate(texts)]
        refused = "refuse" in texts
        self.send_response(401 if refused else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(
            json.dumps({"error": "bad sample-key"} if refused else {"data": rows[::-1]}).encode()
        )


def test_an_endpoint_is_asked_in_batches_and_its_failure_keeps_the_key_secret(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Embeddings) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("STUDYHALL_ENCODER_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("STUDYHALL_ENCODER_API_KEY", "sample-key")
        vectors = load_encoder().encode(["x" * n for n in range(1, 26)])
        with pytest.raises(Unavailable, match="HTTP 401") as failure:
            load_encoder().encode(["refuse"])
        server.shutdown()
    assert vectors[:, 0] / vectors[:, 1] == pytest.approx(range(1, 26))
    assert "sample-key" not in str(failure.value)
