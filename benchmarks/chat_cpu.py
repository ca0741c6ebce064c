"""Server CPU per streamed 300-token answer, against `benchmarks.plain_chat`.

Run as `python -m benchmarks.chat_cpu [TOKENS_PER_SECOND]`, after `pip install langchain-openai`.
"""

import asyncio
import os
import sys
from statistics import median

from benchmarks.classroom import ask, cpu_seconds, sample_school, stand_in
from tests.support.live import LiveServer

AT_ONCE, ROUNDS = 16, 3


async def milliseconds_per_answer(server, student):
    before = cpu_seconds(server.process.pid)
    assert all(await asyncio.gather(*(ask(server.url, student, number) for number in range(AT_ONCE))))
    return (cpu_seconds(server.process.pid) - before) / AT_ONCE * 1000


def main(tokens_per_second=50):
    with stand_in(int(tokens_per_second)), sample_school() as school:
        os.environ["COURSE_ID"] = school.course.id
        log = school.services.settings.home / "servers.log"
        servers = LiveServer(log), LiveServer(log, program=(sys.executable, "-m", "benchmarks.plain_chat"))
        try:
            for server in servers:
                server.start()
            _warm_up, *rounds = (
                [asyncio.run(milliseconds_per_answer(server, school.student)) for server in servers]
                for _ in range(ROUNDS + 1)
            )
        finally:
            for server in servers:
                server.kill()
    ours, plain = map(median, zip(*rounds, strict=True))
    print(f"Studyhall {ours:.0f} ms, plain {plain:.0f} ms, ratio {ours / plain:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
