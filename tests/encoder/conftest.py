from functools import cache

import ctranslate2
import pytest

from studyhall.encoder import loading
from tests.support.tiny_model import TinyModel


@pytest.fixture
def restart(monkeypatch):
    """Forgets the models that this test has loaded, and leaves those of other tests."""

    def restart():
        for name in ("_encoder", "_reranker", "_entailer"):
            monkeypatch.setattr(loading, name, cache(getattr(loading, name).__wrapped__))

    restart()
    return restart


@pytest.fixture
def tiny(tmp_path, monkeypatch, restart):
    """A random BERT in a folder, set as the school's encoder, with an empty cache."""
    model = TinyModel(tmp_path / "tiny")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("STUDYHALL_ENCODER_MODEL", str(model.folder))
    monkeypatch.setenv("STUDYHALL_ENTAILMENT", "off")
    # Eight-bit products of random weights overflow on some processors, which would hide a wrong mapping.
    build = ctranslate2.Encoder
    monkeypatch.setattr(ctranslate2, "Encoder", lambda folder, **_: build(folder, compute_type="float32"))
    return model
