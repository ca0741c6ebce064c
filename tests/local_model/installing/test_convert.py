import ctranslate2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.local_model.installing import tensors
from studyhall.local_model.installing.checkpoint import read_checkpoint
from studyhall.local_model.installing.convert import convert
from studyhall.local_model.installing.sources import FolderSource
from tests.support.tiny_chat_model import WIDTH, TinyChatModel


def converted(tiny):
    checkpoint, done = read_checkpoint(FolderSource(tiny.folder)), []
    files = tensors.TensorFiles(tiny.folder / name for name in checkpoint.weight_files)
    convert(checkpoint.config, files, tiny.folder.parent, done.append)
    assert done[-1] == checkpoint.record.weight_bytes
    return str(tiny.folder.parent)


@pytest.mark.parametrize(("kind", "dtype"), [("granite", "BF16"), ("llama", "F16"), ("llama", "F32")])
def test_the_converted_model_computes_what_the_checkpoint_does(tmp_path, monkeypatch, kind, dtype):
    monkeypatch.setattr(tensors, "_BLOCK_VALUES", 5 * WIDTH)
    tiny, ids = TinyChatModel(tmp_path / "tiny", kind, dtype), [9, 200, 31, 9, 77, 140, 12, 255]
    # Eight-bit products of random weights overflow on some processors, which would hide a wrong mapping.
    model = ctranslate2.Generator(converted(tiny), compute_type="float32", intra_threads=1)
    found, wanted = np.array(model.forward_batch([ids]))[0], tiny.logits(ids)
    assert np.linalg.norm(found - wanted) < 0.04 * np.linalg.norm(wanted)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"model_type": "qwen2"}, 'model_type = "qwen2"'),
        ({"rope_scaling": {"rope_type": "llama3"}}, "rope_scaling"),
        ({"rope_parameters": {"rope_type": "yarn"}}, 'rope_type = "yarn"'),
        ({"quantization_config": {"bits": 4}}, "quantization_config"),
        ({"attention_bias": True}, "attention_bias = true"),
        ({"head_dim": 16}, "head_dim"),
        ({"num_key_value_heads": 3}, "num_key_value_heads"),
        ({"vocab_size": 100}, "256 tokens"),
        ({"intermediate_size": 64}, "mlp.gate_proj"),
        ({"tie_word_embeddings": False}, "lm_head"),
    ],
)
def test_a_network_that_would_run_wrongly_is_refused(tiny_chat, change, named):
    tiny_chat.write({"config.json": tiny_chat.config | change})
    with pytest.raises(ValueError, match=named):
        converted(tiny_chat)


@pytest.mark.parametrize(
    ("file", "content", "named"),
    [
        ("config.json", b"<html>", "config.json"),
        ("tokenizer.json", None, "tokenizer.json"),
        ("tokenizer.json", b"[]", "tokenizer.json"),
        ("tokenizer_config.json", {}, "chat_template"),
        ("chat_template.jinja", b"{{ raise_exception('No system role') }}", "No system role"),
        ("chat_template.jinja", b"{{ messages[-1].content }}", "leaves out a turn"),
        ("chat_template.jinja", b"{{ messages.__class__.__mro__ }}", "unsafe"),
        ("model-2.safetensors", None, "model-2.safetensors"),
        ("model-2.safetensors", b"version https://git-lfs", "model-2.safetensors"),
        ("model.safetensors.index.json", {"weight_map": {"a": "../other.safetensors"}}, "index.json"),
    ],
)
def test_a_file_that_is_missing_or_of_no_use_is_named(tiny_chat, file, content, named):
    tiny_chat.write({file: content})
    with pytest.raises(ValueError, match=named):
        converted(tiny_chat)


def test_weights_that_are_no_numbers_are_refused(tiny_chat):
    tiny_chat.save_weights({"model.layers.1.self_attn.o_proj": np.full((WIDTH, WIDTH), np.nan)})
    with pytest.raises(ValueError, match=r"o_proj\.weight = NaN"):
        converted(tiny_chat)


@given(st.data())
def test_a_file_of_weights_cut_anywhere_is_refused(tiny_chat, data):
    whole, cut = (tiny_chat.folder / "model-2.safetensors").read_bytes(), tiny_chat.folder / "cut"
    cut.write_bytes(whole[: data.draw(st.integers(0, len(whole) - 1))])
    with pytest.raises(ValueError, match="cut"):
        tensors.TensorFiles([cut])
