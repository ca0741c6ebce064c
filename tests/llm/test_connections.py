"""Reaching a model over TLS, and through a proxy."""

import ssl
import subprocess

import pytest

from studyhall.llm import endpoint
from tests.llm.asking import ask, failure, stream
from tests.support.model_server import ModelServer, Reply
from tests.support.ports import free_port
from tests.support.programs import require


@pytest.fixture
def secure_model(tmp_path):
    certificate = tmp_path / "sample.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=sample -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", certificate, "-out", certificate]
    subprocess.run([require("openssl"), *request.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    endpoint._tls.cache_clear()
    with ModelServer(tls) as server:
        yield server, certificate
    endpoint._tls.cache_clear()


def test_a_certificate_that_nobody_vouches_for_is_refused(secure_model):
    model, _ = secure_model
    assert failure(model.gateway()).cause == "unreachable"
    assert model.requests == []


def test_a_stream_over_tls_comes_whole_or_is_known_to_be_cut(secure_model, monkeypatch):
    model, certificate = secure_model
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    text = "列表可以修改。" * 20
    model.queue(Reply(text, pace=0.02), Reply(text, pace=0.02, cut=True))
    gateway = model.gateway()
    pieces, cause = stream(gateway)
    assert ("".join(pieces), cause) == (text, None)
    pieces, cause = stream(gateway)
    assert ("".join(pieces), cause) == (text, "interrupted")


def test_the_environment_names_the_proxy_and_what_goes_round_it(model, monkeypatch):
    model.always("Hello.")
    closed = f"http://127.0.0.1:{free_port()}/v1"
    monkeypatch.setenv("http_proxy", model.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    assert ask(model.gateway(llm_base_url=closed)) == "Hello."
    assert model.requests[0].path == f"{closed}/chat/completions"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert failure(model.gateway(llm_base_url=closed)).cause == "unreachable"


def test_a_proxy_may_be_named_without_its_scheme(model, monkeypatch):
    model.always("Hello.")
    monkeypatch.setenv("http_proxy", model.url.removesuffix("/v1").removeprefix("http://"))
    monkeypatch.setenv("no_proxy", "")
    assert ask(model.gateway(llm_base_url=f"http://127.0.0.1:{free_port()}/v1")) == "Hello."
