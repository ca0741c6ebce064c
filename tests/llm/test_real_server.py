"""The protocol, against a real model server. Runs only where `REAL_MODEL_URL` gives its address.

Any model will do, since no answer has to be right. The server's context must be at most 8,192 tokens.
"""

import asyncio
import os
from contextlib import aclosing
from typing import Literal

import pytest
from pydantic import BaseModel

from studyhall.assistant.routing import Router
from studyhall.llm import Gateway, ModelSettings, Prompt
from tests.llm.asking import CALLER, TEXT, Ledger, ask, asking, failure, stream, streaming

URL = os.environ.get("REAL_MODEL_URL")
pytestmark = pytest.mark.skipif(not URL, reason="REAL_MODEL_URL is not set")
ESSAY = "Write a long essay on the history of programming languages."


class Point(BaseModel):
    met: bool
    level: Literal["低", "高"]


class Verdict(BaseModel):
    first: Point
    second: Point | None


def real(ledger=None, **settings):
    usual = {"llm_base_url": URL, "llm_model": os.environ.get("REAL_MODEL", "any"), "llm_reply_tokens": 200}
    return Gateway(ModelSettings(**usual | settings), ledger)


def test_doctor_finds_it_and_names_a_wrong_address():
    assert asyncio.run(real().check()).state == "ok"
    assert asyncio.run(real(llm_base_url=f"{URL}/wrong").check()).detail.key == "llm.not_found"


def test_a_stream_ends_with_its_usage():
    ledger = Ledger()
    pieces, cause = stream(real(ledger), question="What is the capital of France? One word.")
    assert pieces and cause is None
    [usage] = ledger.usages
    assert not usage.estimated and usage.prompt_tokens > 10 and usage.completion_tokens > 0


def test_chinese_arrives_in_whole_characters():
    pieces, _ = stream(real(llm_reply_tokens=40), question="请用中文重复这句话：列表是可变的序列。")
    assert not "".join(pieces).isascii() and "\ufffd" not in "".join(pieces)


def test_a_nested_schema_is_held_to():
    verdict = ask(real(), Prompt(TEXT.path, output=Verdict), purpose="grading")
    assert verdict.first.level in ("低", "高")


def test_the_router_gets_a_label():
    route = asyncio.run(Router(None, real()).route("exam resume", caller=CALLER))
    assert route.decided_by == "model"


def test_a_reply_at_its_limit_is_called_cut_off():
    pieces, cause = stream(real(llm_reply_tokens=8), question=ESSAY)
    assert pieces and cause == "cut_off"


def test_a_prompt_past_the_real_context_is_called_too_long():
    assert failure(real(llm_context_tokens=200_000), question="list " * 9000).cause == "too_long"


def test_the_server_is_free_again_after_a_student_leaves():
    ledger = Ledger()
    gateway = real(ledger, llm_concurrency=1)

    async def leave_then_ask():
        async with aclosing(streaming(gateway, ESSAY)) as pieces:
            await anext(pieces)
        return await asking(gateway, question="What is the capital of France? One word.")

    assert asyncio.run(leave_then_ask())
    assert [usage.estimated for usage in ledger.usages] == [True, False]
