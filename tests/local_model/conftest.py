import pytest

from tests.support.hub_mirror import Mirror
from tests.support.local_model import put_in_place, small_model_folder
from tests.support.tiny_chat_model import TinyChatModel


@pytest.fixture(autouse=True)
def switched_on(own_home, no_encoder, monkeypatch):
    monkeypatch.delenv("STUDYHALL_LOCAL_MODEL")
    monkeypatch.setenv("STUDYHALL_LOCAL_MODEL_THREADS", "1")
    monkeypatch.setenv("STUDYHALL_LLM_RETRY_WAIT", "0")
    monkeypatch.setenv("STUDYHALL_SANDBOX", "off")


@pytest.fixture(scope="session")
def small_model():
    return small_model_folder()


@pytest.fixture
def installed(small_model):
    put_in_place(small_model)


@pytest.fixture
def tiny_chat(tmp_path):
    return TinyChatModel(tmp_path / "tiny-chat")


@pytest.fixture
def mirror(tiny_chat, tmp_path, monkeypatch):
    with Mirror(tiny_chat.folder) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        yield server
