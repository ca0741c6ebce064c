"""Which purposes the gateway gives to the local model."""

from pathlib import Path
from typing import get_args

import pytest

from studyhall.llm import Caller, Prompt, Purpose
from studyhall.services import Services
from tests.support.local_model import SMALL_MODEL, put_in_place, set_speed
from tests.support.school import run

PROMPT = Prompt(Path(__file__).with_name("question.jinja"))


def local_purposes(gateway):
    return [purpose for purpose in get_args(Purpose) if gateway.is_local(purpose)]


def test_it_is_looked_up_at_each_call(small_model):
    services = Services()
    patient = services.gateway.in_background
    assert patient.model_for("grading") is None
    put_in_place(small_model)
    assert (patient.model_for("grading"), patient.profile_for("grading").judging) == (SMALL_MODEL, "verdicts")
    assert services.gateway.model_for("grading") is None
    services.local_model.remove()
    assert patient.model_for("grading") is None


@pytest.mark.parametrize(
    ("speed", "quick"),
    [
        pytest.param({"reads": 53, "writes": 3.5}, [], id="two cores"),
        pytest.param({"reads": 300, "writes": 10}, ["answering"], id="long replies are still slow"),
        pytest.param({"reads": 900, "writes": 30}, ["routing", "answering", "grading"], id="a large machine"),
        pytest.param({"reads": 900, "writes": 30, "threads": 64}, [], id="measured elsewhere"),
    ],
)
def test_a_person_waits_for_it_only_where_it_is_fast_enough(installed, speed, quick):
    set_speed(**speed)
    gateway = Services().gateway
    assert local_purposes(gateway) == quick
    assert gateway.in_background.is_local("grading")


def test_an_endpoint_comes_first_for_the_purposes_that_it_has(installed, model, monkeypatch):
    assert local_purposes(Services().gateway.in_background) == []
    monkeypatch.delenv("STUDYHALL_LLM_MODEL")
    monkeypatch.setenv("STUDYHALL_LLM_ANSWERING_MODEL", "hosted")
    gateway = Services().gateway.in_background
    assert (gateway.model_for("answering"), local_purposes(gateway)) == ("hosted", ["grading"])


def test_a_setting_switches_it_off(installed, monkeypatch):
    monkeypatch.setenv("STUDYHALL_LOCAL_MODEL", "off")
    assert Services().gateway.in_background.model_for("grading") is None


def test_on_a_fast_machine_it_streams_an_answer(installed):
    async def pieces(gateway):
        asked = {"system": "Be brief.", "user": "What is the capital of France?"}
        return [piece async for piece in gateway.stream(PROMPT, asked, purpose="answering", caller=Caller())]

    set_speed(reads=900, writes=30)
    with Services() as services:
        assert "Paris" in "".join(run(pieces(services.gateway)))
