import asyncio

from studyhall.assistant import event_stream


def test_a_silent_stream_is_kept_open_by_comments(monkeypatch):
    monkeypatch.setattr(event_stream, "PING_SECONDS", 0.01)
    bodies, pinged = [], asyncio.Event()

    async def events():
        await pinged.wait()
        yield {"type": "token", "content": "一\n二"}

    async def send(message):
        if "body" in message:
            bodies.append(message["body"].decode())
            pinged.set()

    asyncio.run(event_stream.EventStream(events()).stream_response(send))
    assert bodies[0] == ": ping\n\n"
    assert bodies[-2:] == ['data: {"type": "token", "content": "一\\n二"}\n\n', ""]
