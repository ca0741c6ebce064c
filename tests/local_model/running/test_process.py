import asyncio
import os
import stat
import subprocess
import sys
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from pathlib import Path

import psutil
import pytest

from studyhall.llm import Caller, ModelError, Prompt
from studyhall.llm.verdicts import LabelVerdict
from studyhall.local_model.folder import read_stored
from studyhall.local_model.running import host
from studyhall.local_model.running.wire import Door
from studyhall.services import Services
from tests.support.live import wait_until
from tests.support.local_model import model_processes, own_folder
from tests.support.school import run

pytestmark = pytest.mark.usefixtures("installed")
PROMPT = Prompt(Path(__file__).parent.parent / "question.jinja")
GRADING = {"purpose": "grading", "caller": Caller()}


def verdict(services, answer="Is 7 greater than 3?"):
    variables = {"system": "Answer Yes or No.", "user": answer}
    return services.gateway.in_background.verdict(PROMPT, variables, ("Yes", "No"), **GRADING)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_callers_share_one_private_process_that_gives_way_and_ends_with_the_model(monkeypatch):
    async def a_class(*both):
        return await asyncio.gather(*(verdict(one, f"Is {n} greater than 3?") for one in both for n in "789"))

    monkeypatch.setenv("STUDYHALL_LLM_TIMEOUT", "0.001")
    with Services() as server, Services() as worker:
        found = run(a_class(server, worker))
        assert found[:3] == found[3:]
        assert len({one.probabilities["Yes"] for one in found}) == 3
        assert all(0 < one.probabilities["No"] < 1 for one in found)

        [process] = model_processes()
        assert process.nice() == min(os.nice(0) + 10, 19)
        assert process.net_connections("inet") == []
        door = read_stored(own_folder().door_file, Door)
        for private in (own_folder().door_file, Path(door.address).parent):
            assert stat.S_IMODE(private.stat().st_mode) & 0o077 == 0
        with pytest.raises(AuthenticationError):
            Client(door.address, authkey=b"a guess")

        worker.local_model.remove()
        wait_until(lambda: not process.is_running())
        assert not Path(door.address).parent.exists()


def test_a_verdict_costs_one_token_even_if_the_model_would_rather_write(monkeypatch):
    monkeypatch.setattr("studyhall.llm.verdicts._LEAST_SHARE", 1)
    with Services() as services:
        assert run(verdict(services, "Is 7 greater than 3? \ud800")) == LabelVerdict("Yes", None)
        asked = {"system": "Be brief.", "user": "Hello"}
        with pytest.raises(ModelError, match="none of the labels"):
            run(services.gateway.in_background.verdict(PROMPT, asked, ("甲甲", "乙乙"), **GRADING))


def test_it_ends_when_idle(monkeypatch):
    monkeypatch.setenv("STUDYHALL_LOCAL_MODEL_IDLE", "0.3")
    with Services() as services:
        assert run(verdict(services)).probabilities
        wait_until(lambda: not model_processes())


def test_it_ends_with_a_parent_that_is_killed():
    program = (
        "import asyncio; from studyhall.services import Services; local = Services().local_model;"
        "asyncio.run(local.measure()); print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        [process] = model_processes()
        parent.kill()
    wait_until(lambda: has_ended(process))


def test_a_call_outlives_one_crash():
    async def crashed(services):
        call = asyncio.ensure_future(verdict(services))
        await asyncio.to_thread(wait_until, own_folder().door_file.exists)
        [process] = model_processes()
        process.kill()
        return await call

    with Services() as services:
        assert run(crashed(services)).probabilities


def test_a_model_that_cannot_load_fails_a_whole_class_after_one_calls_tries():
    async def a_class(services):
        return await asyncio.gather(*(verdict(services) for _ in range(200)), return_exceptions=True)

    (own_folder().path / "model.bin").unlink()
    with Services() as services:
        failures = run(a_class(services))
    assert [error.cause for error in failures] == ["local_failed", *["down"] * 199]
    assert "model.bin" in str(failures[0])


def test_a_process_that_has_stopped_is_an_error_and_is_ended(monkeypatch):
    with Services() as services:
        run(verdict(services))
        [process] = model_processes()
        process.suspend()
        monkeypatch.setattr(host, "SILENCE_SECONDS", 0.1)
        with pytest.raises(ModelError, match="silent"):
            run(services.local_model.measure())
        wait_until(lambda: has_ended(process))
