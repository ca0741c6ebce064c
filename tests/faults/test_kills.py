"""`kill -9` at seeded random moments. KILLS=50 makes it a long run."""

import os
import random
import time
from collections import Counter

import pytest

from tests.support.cluster import Worker, jobs_in
from tests.support.live import LiveServer
from tests.support.traffic import Traffic

KILLS = int(os.environ.get("KILLS", "2"))


@pytest.fixture
def processes(no_encoder, school, tmp_path, monkeypatch):
    """The server first. PostgreSQL has a worker beside it, and each takes over the other's jobs."""
    monkeypatch.setenv("STUDYHALL_WORKER_DEAD_AFTER", "2")
    processes = [LiveServer(tmp_path / "server.log")]
    if not school.services.db.is_sqlite:
        processes.append(Worker(tmp_path / "worker.log"))
    yield processes
    for process in processes:
        process.kill()


@pytest.mark.both_databases
def test_what_was_acknowledged_is_there_once_and_every_job_finishes(school, processes):
    chance, interrupted = random.Random(7), Counter()
    for process in reversed(processes):
        started = time.monotonic()
        process.start()
    pace = time.monotonic() - started  # by the server's start, so that a busy machine gets as much done
    with Traffic(school, processes[0]) as traffic:
        for kill in range(KILLS):
            time.sleep(chance.uniform(0.03, 0.8) * pace)
            victim = processes[kill % len(processes)]
            victim.kill()
            interrupted.update({job.kind for job in jobs_in(school.services, "running")})
            victim.start()
    answers = sum(len(said) for _, said in traffic.interviews.values())
    print(f"\n{KILLS} kills, during {dict(interrupted)}")
    print(f"{len(traffic.files)} files, {len(traffic.exams)} exams, {answers} interview answers")
    assert traffic.files and traffic.exams and answers
