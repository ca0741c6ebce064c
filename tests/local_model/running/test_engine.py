import math
import threading

import pytest

from studyhall.local_model.running import engine as engine_module
from studyhall.local_model.running.desk import OrderDesk
from studyhall.local_model.running.engine import ChatEngine
from studyhall.local_model.running.wire import LastEvent, WriteOrder


@pytest.fixture(scope="module")
def engine(small_model):
    return ChatEngine(small_model, small_model.record(), threads=1)


def order(system, user, *, tokens=1, background=True):
    turns = [("system", system), ("user", user)]
    return WriteOrder(turns=turns, most_tokens=tokens, chances=tokens == 1, background=background)


def reply(engine, order):
    pieces = []
    return engine.reply(order, [], pieces.append, lambda: False), "".join(pieces)


def test_a_prefix_is_read_once_changes_no_chance_and_is_dropped_past_the_bound(
    engine, small_model, monkeypatch
):
    first, other, new = (order(f"The key is {key}.", "Is water wet?") for key in ("yes", "no", "one"))
    fresh, again = (reply(engine, first)[0] for _ in range(2))
    assert (fresh.reused_tokens, again.reused_tokens) == (0, 11)
    assert again.log_chances == fresh.log_chances != reply(engine, other)[0].log_chances
    assert 0.9 < sum(math.exp(chance) for _, chance in fresh.log_chances) <= 1

    per_token = small_model.record().state_bytes_per_token
    monkeypatch.setattr(engine_module, "PREFIX_BYTES", 15 * per_token)
    assert [reply(engine, one)[0].reused_tokens for one in (new, new, first, new)] == [0, 11, 0, 0]
    monkeypatch.setattr(engine_module, "PREFIX_BYTES", 5 * per_token)
    whole = reply(engine, first)[0]
    assert reply(engine, first)[0].reused_tokens == 0
    assert math.exp(whole.log_chances[0][1]) == pytest.approx(math.exp(fresh.log_chances[0][1]), abs=0.1)


def test_a_reply_says_whether_it_came_to_its_end(engine):
    asked = "Be brief.", "What is the capital of France?"
    ended, text = reply(engine, order(*asked, tokens=40))
    assert (ended.reason, "Paris" in text, "<|" in text) == ("stop", True, False)
    ended, start = reply(engine, order(*asked, tokens=2))
    assert (ended.reason, ended.reply_tokens, text.startswith(start)) == ("length", 2, True)
    assert reply(engine, order("", "7" * 5000))[0].cause == "too_long"


def test_a_student_goes_ahead_even_of_a_reply_under_way(engine):
    desk, ends = OrderDesk(lambda: engine), []

    class Watched:
        def __init__(self, name):
            self.name, self.text, self.ended = name, "", threading.Event()

        def put(self, event):
            if isinstance(event, LastEvent):
                ends.append(self.name)
                self.ended.set()
            else:
                if not self.text:
                    take("student", order("Be brief.", "Hello", background=False))
                self.text += event.text

    def take(name, order):
        held = desk.take(order)
        held.events = Watched(name)
        return held

    counting = take("rubric", order("Go on.", "1, 2, 3, 4, 5, 6,", tokens=6))
    take("withdrawn", order("Go on.", "a")).abandoned = True
    last = take("verdict", order("Go on.", "b"))
    threading.Thread(target=desk.work, daemon=True).start()
    assert last.events.ended.wait(120)
    assert ends == ["student", "rubric", "verdict"]
    assert (len(counting.written), counting.events.text) == (
        6,
        engine._tokenizer.whole.decode(counting.written),
    )
