import shutil
from pathlib import Path

import pytest
from huggingface_hub import constants

from studyhall.encoder import check_encoder, load_encoder
from studyhall.encoder.settings import DEFAULT_MODEL, DEFAULT_REVISION
from tests.support.commands import json_lines, studyhall
from tests.support.hub_mirror import Mirror
from tests.support.tiny_model import modules

PROMPTS = {"config_sentence_transformers.json": {"prompts": {"document": "green "}}}


@pytest.fixture
def mirror(tiny, monkeypatch):
    with Mirror(tiny.folder) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("STUDYHALL_ENCODER_MODEL", "school/tiny")
        monkeypatch.delenv("HF_HUB_DISABLE_XET", raising=False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
        yield server


def test_the_default_comes_once_at_its_revision_from_the_mirror_in_the_env_file(mirror, monkeypatch):
    monkeypatch.delenv("STUDYHALL_ENCODER_MODEL")
    Path(".env").write_text(f"HF_ENDPOINT={mirror.url}/\n")
    monkeypatch.delenv("HF_ENDPOINT")
    assert "32 dimensions" in json_lines(studyhall("doctor", "--json"))[1]["detail"]
    assert mirror.asked_for(f"/{DEFAULT_MODEL}/resolve/{DEFAULT_REVISION}/") == mirror.asked_for("/")

    mirror.requests.clear()
    monkeypatch.setenv("HF_ENDPOINT", mirror.url)
    assert check_encoder().state == "ok"
    assert mirror.requests == []


def test_another_model_brings_its_prefixes_and_then_needs_no_hub(tiny, mirror, restart):
    tiny.write(PROMPTS)
    assert load_encoder().name.endswith("+green ")
    assert not mirror.asked_for("xet")
    mirror.requests.clear()
    restart()
    assert load_encoder().name.endswith("+green ")
    assert mirror.requests == []


def test_the_weights_of_a_refused_model_are_not_fetched(tiny, mirror):
    tiny.write({"modules.json": modules("Transformer", "Pooling", "Dense")})
    assert "Dense" in check_encoder().detail.render("en")
    assert not mirror.asked_for("safetensors")


def test_a_model_that_the_first_release_cached_works_offline_and_is_not_fetched_again(
    tiny, mirror, restart, tmp_path
):
    name = load_encoder().name
    cached = tmp_path / "cache/studyhall/models" / name
    shutil.rmtree(f"{cached}.config")
    shutil.copytree(tiny.folder / "1_Pooling", cached / "1_Pooling")
    shutil.copy(tiny.folder / "sentence_bert_config.json", cached)
    tiny.write(PROMPTS)
    mirror.requests.clear()
    for mirror.is_down, expected in ((True, name), (False, f"{name}+green ")):
        restart()
        assert load_encoder().name == expected
    assert not mirror.asked_for("safetensors")


def test_a_failed_download_says_what_to_set_and_is_tried_at_the_next_start(mirror, restart):
    mirror.is_down = True
    assert load_encoder() is None
    assert "HF_ENDPOINT" in check_encoder().detail.render("en")
    mirror.is_down = False
    restart()
    assert check_encoder().state == "ok"
