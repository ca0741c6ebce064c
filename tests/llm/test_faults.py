"""A model that fails, is slow or is left, and the limits on calls."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest

from studyhall.llm import Usage
from tests.llm.asking import CALLER, MARK, Ledger, ask, asking, failure, stream, streaming
from tests.support.model_server import Hang, ModelServer, Raw, Reply, Status


def causes(gateway, count):
    """How each of `count` calls made together fails."""

    async def together():
        return await asyncio.gather(*(asking(gateway) for _ in range(count)), return_exceptions=True)

    return [getattr(outcome, "cause", None) for outcome in asyncio.run(together())]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Status(429), "rate_limited"),
        (Status(500), "server_error"),
        (Status(503), "server_error"),
        (Raw(), "junk"),
        (Raw("data: {not json\n\n", "text/event-stream"), "junk"),
        (Raw('data: {"choices": [7]}\n\n', "text/event-stream"), "junk"),
        (Raw('data: {"error": {"message": "overloaded"}}\n\n', "text/event-stream"), "server_error"),
        (Reply("Half", cut=True), "interrupted"),
        (Reply("Half", finish=None), "interrupted"),
        (Reply("Half", finish="insufficient_system_resource"), "interrupted"),
    ],
)
def test_a_passing_fault_gets_three_tries(model, fault, cause):
    model.queue(fault, fault, "Whole.", fault, fault, fault, "Never asked for.")
    gateway = model.gateway()
    assert ask(gateway) == "Whole."
    assert failure(gateway).cause == cause
    assert len(model.requests) == 6


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Status(401), "auth"),
        (Status(403), "auth"),
        (Status(400), "bad_request"),
        (Status(422), "bad_request"),
        (Status(404), "not_found"),
        (Status(402), "no_credit"),
        (Status(400, code="Arrearage"), "no_credit"),
        (Status(429, code="insufficient_quota"), "no_credit"),
        (Status(400, code="data_inspection_failed"), "refused"),
        (Reply("Half", finish="content_filter"), "refused"),
        (Status(400, "This model's maximum context length is 4096 tokens"), "too_long"),
    ],
)
def test_a_lasting_fault_is_not_retried_and_blocks_nobody_else(model, fault, cause):
    model.queue(fault, "Next.")
    gateway = model.gateway()
    assert failure(gateway).cause == cause
    assert ask(gateway) == "Next."


def test_the_waits_grow_and_obey_retry_after(model):
    model.queue(Status(500), Status(500), "One.", Status(429, headers={"Retry-After": 0.3}), "Two.")
    gateway = model.gateway(llm_retry_wait=0.04)
    assert [ask(gateway), ask(gateway)] == ["One.", "Two."]
    at = [request.at for request in model.requests]
    assert at[1] - at[0] >= 0.03 and at[2] - at[1] >= 0.09 and at[4] - at[3] >= 0.3


def test_nobody_waits_for_a_distant_retry_after(model):
    model.queue(Status(429, headers={"Retry-After": 3600}))
    assert failure(model.gateway()).cause == "rate_limited"
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("hang", "setting"), [(Hang(), "llm_idle_timeout"), (Hang(keep_alive=True), "llm_timeout")]
)
def test_a_model_that_hangs_costs_one_wait(model, hang, setting):
    model.always(hang)
    gateway = model.gateway(llm_concurrency=1, **{setting: 0.5})
    assert causes(gateway, 5) == ["timeout", "down", "down", "down", "down"]
    assert failure(gateway, purpose="routing").cause == "down"
    [request] = model.requests
    assert request.abandoned.wait(10)


def test_a_server_that_is_gone_is_called_down():
    with ModelServer() as model:
        gateway = model.gateway()
    assert [failure(gateway).cause, failure(gateway).cause] == ["unreachable", "down"]


def test_after_an_outage_one_trial_finds_the_model_again(model):
    model.queue(*[Status(500)] * 4)
    model.always("Back.")
    gateway = model.gateway(llm_recovery_wait=0.2)
    assert failure(gateway).cause == "server_error"
    time.sleep(0.2)
    assert causes(gateway, 3) == ["server_error", "down", "down"]
    assert len(model.requests) == 4
    time.sleep(0.2)
    assert ask(gateway) == "Back."
    assert causes(gateway, 3) == [None] * 3


def test_a_server_that_is_busy_with_others_is_not_called_down(model):
    model.on("queued", Hang())
    model.always(Reply("Yes.", delay=0.1))
    gateway = model.gateway(llm_idle_timeout=1)

    async def together():
        calls = (asking(gateway, question="queued"), asking(gateway))
        return await asyncio.gather(*calls, return_exceptions=True)

    assert asyncio.run(together())[0].cause == "timeout"
    assert ask(gateway) == "Yes."


def test_a_model_too_slow_to_route_still_answers(model):
    model.queue(Hang(), "An answer.")
    gateway = model.gateway(llm_idle_timeout=0.5)
    assert [failure(gateway, purpose="routing").cause for _ in range(2)] == ["timeout", "down"]
    assert ask(gateway) == "An answer."


@pytest.mark.parametrize(
    ("ending", "cause"),
    [({"cut": True}, "interrupted"), ({"hang": True}, "timeout"), ({"finish": "length"}, "cut_off")],
)
def test_a_stream_that_breaks_repeats_no_text(model, ending, cause):
    model.queue(Reply("A list is", **ending), "The next answer.")
    gateway = model.gateway(llm_idle_timeout=0.5)
    pieces, found = stream(gateway)
    assert ("".join(pieces), found) == ("A list is", cause)
    assert ask(gateway) == "The next answer."


def test_a_stream_that_breaks_before_any_text_starts_again(model):
    model.queue(Status(500), Reply("<think>hm", cut=True), "A list.")
    assert stream(model.gateway()) == (["A list."], None)


def test_an_empty_stream_is_a_failure(model):
    model.queue("  ")
    assert stream(model.gateway()) == ([], "invalid_reply")


def test_leaving_stops_the_call_frees_its_slot_and_is_counted(model):
    model.queue(Reply("word" * 999, pace=0.02), Hang(), "Next.")
    ledger = Ledger()
    gateway = model.gateway(ledger, llm_concurrency=1)

    async def leave_twice():
        async with aclosing(streaming(gateway)) as pieces:
            await anext(pieces)
        waiting = [asyncio.create_task(asking(gateway)) for _ in range(2)]
        while len(model.requests) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        for task in waiting:
            task.cancel()
        return await asking(gateway)

    assert asyncio.run(leave_twice()) == "Next."
    assert [request.abandoned.wait(10) for request in model.requests[:2]] == [True, True]
    assert ledger.usages[0].estimated and ledger.usages[0].completion_tokens > 0


def test_the_cap_holds_across_threads(model):
    model.always(Reply("Yes.", delay=0.15))
    gateway = model.gateway(llm_concurrency=3)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(causes, [gateway] * 2, [5, 5])) == [[None] * 5] * 2
    assert model.most_at_once == 3


def test_a_question_does_not_queue_behind_a_class_of_papers(model):
    model.always(Reply("Yes.", delay=0.02))
    gateway = model.gateway(llm_concurrency=1)

    async def grade_then_ask():
        papers = [asking(gateway, purpose="grading", question="paper") for _ in range(5)]
        await asyncio.gather(*papers, asking(gateway, question="student"))

    asyncio.run(grade_then_ask())
    assert "student" in model.requests[1].text


def test_requests_are_spaced_out_when_asked(model):
    model.always("Yes.")
    start = time.monotonic()
    assert causes(model.gateway(llm_requests_per_minute=600), 3) == [None] * 3
    assert model.requests[-1].at - start >= 0.2


def test_every_reply_is_counted_and_missing_usage_is_estimated(model):
    model.queue(Status(500), Reply("not JSON", usage=(20, 2)), Reply('{"reason":"","score":1}', usage=None))
    ledger = Ledger()
    ask(model.gateway(ledger), MARK, purpose="grading")
    reported, guessed = ledger.usages
    assert reported == Usage(CALLER, "scripted", 20, 2, estimated=False)
    assert guessed.estimated and guessed.prompt_tokens > 20 and guessed.completion_tokens == 8


def test_a_call_past_the_quota_is_not_sent(model):
    error = failure(model.gateway(Ledger("quota")))
    assert "额度已用完" in error.public_message.render("zh")
    assert not model.requests
