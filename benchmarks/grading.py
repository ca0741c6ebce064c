"""Grading at ten times the size, and with two workers. No two sheets have the same short answer or program.

Run as `python -m benchmarks.grading size`, `... memory`, or `... workers`, which needs PostgreSQL's `initdb`.
`workers --share-cores` lets each worker use every core, rather than one of its own.
"""

import asyncio
import csv
import io
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.classroom import ask, megabytes, sample_school
from studyhall.core.messages import PACKAGE_ROOT
from studyhall.jobs.heartbeats import live_workers
from tests.support.cluster import Worker, jobs_in
from tests.support.commands import INPUTS, STUDYHALL
from tests.support.live import LiveServer, wait_until
from tests.support.postgres import Postgres
from tests.support.traffic import PAPER, answers_of

SHEETS_FOR_WORKERS = 120


def class_table(numbers):
    table = io.StringIO()
    writer = csv.DictWriter(table, ["student_id", *(question["id"] for question in PAPER["questions"])])
    writer.writeheader()
    choices = {"2": "A", "3": "BD", "4": "false", "5": "true", "6": "__init__"}
    writer.writerows({"student_id": 1000 + number} | choices | answers_of(number) for number in numbers)
    return table.getvalue().encode()


def grade(sheets):
    """Seconds on the clock, and megabytes at the peak."""
    with TemporaryDirectory() as folder:
        Path(folder, "class.csv").write_bytes(class_table(range(sheets)))
        start = time.perf_counter()
        arguments = [STUDYHALL, "grade", INPUTS / "paper-en.yaml", "class.csv"]
        with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL) as command:
            _, status, usage = os.wait4(command.pid, 0)
        assert status == 0
        return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def size():
    for name, small, big in zip(("seconds", "peak MB"), grade(6), grade(60), strict=True):
        print(f"{name}: {small:.1f} and {big:.1f}, ratio {big / small:.2f}")


def seconds_to_grade(school, sheets):
    """From the acknowledged upload of one exam's sheets to the last draft."""
    path = f"/exams/{school.teacher.api('POST', '/courses/py/exams', {'paper': PAPER})['id']}"
    school.teacher.api("POST", f"{path}/sheets", files={"files": ("class.csv", class_table(range(sheets)))})
    start = time.perf_counter()
    wait_until(lambda: not jobs_in(school.services, "queued", "running"), 600)
    seconds = time.perf_counter() - start
    progress = school.teacher.api("GET", path)["progress"]
    assert (progress["handed_in"], progress["grading"]) == (sheets, 0)
    return seconds


def memory():
    """Of the default server, once it has answered in the chat, while it judges a class's long answers."""
    lesson = (PACKAGE_ROOT / "demo/lessons/en").iterdir()
    words = " ".join(path.read_text(encoding="utf-8") for path in sorted(lesson)).split()
    question = {"id": "1", "type": "short", "text": "What is a list?", "reference": " ".join(words[:40])}
    table = io.StringIO()
    answers = ([1000 + number, " ".join(words[9 * number :][: 5 + number])] for number in range(100))
    csv.writer(table).writerows([["student_id", "1"], *answers])
    with sample_school() as school:
        students = [school.add(f"student{number}", number=str(1000 + number)) for number in range(100)]
        server = LiveServer(school.services.settings.home / "server.log").start()
        try:
            for number, student in enumerate(students[:40]):
                assert asyncio.run(ask(server.url, student, number))
            before = peak = megabytes(server.process.pid, "VmRSS")
            paper = {"title": "Quiz", "questions": [{**question, "points": 10}]}
            path = f"/exams/{school.teacher.api('POST', '/courses/py/exams', {'paper': paper})['id']}"
            school.teacher.api(
                "POST", f"{path}/sheets", files={"files": ("c.csv", table.getvalue().encode())}
            )
            while jobs_in(school.services, "queued", "running"):
                peak = max(peak, megabytes(server.process.pid, "VmRSS"))
                time.sleep(0.05)
        finally:
            server.kill()
        assert school.teacher.api("GET", path)["progress"]["grading"] == 0
    print(f"{before:.0f} MB before, and at most {peak:.0f} MB while judging")


def start_worker(log, cores):
    """A worker runs an exam's three tracks side by side, and so would use a second core by itself."""
    everywhere = os.sched_getaffinity(0)
    os.sched_setaffinity(0, everywhere if "--share-cores" in sys.argv else cores)
    try:
        return Worker(log).start()
    finally:
        os.sched_setaffinity(0, everywhere)


def workers():
    with Postgres() as postgres:
        os.environ["STUDYHALL_DATABASE_URL"] = postgres.new_database()
        os.environ.update(STUDYHALL_WORKER_SLOTS="1", STUDYHALL_SANDBOX_SLOTS="1")
        with sample_school() as school:
            for number in range(SHEETS_FOR_WORKERS):
                school.add(f"student{number}", number=str(1000 + number))
            running, seconds = [], []
            try:
                for core in sorted(os.sched_getaffinity(0))[:2]:
                    running.append(start_worker(school.services.settings.home / "workers.log", {core}))
                    wait_until(lambda: len(live_workers(school.services.db)) == len(running))
                    seconds_to_grade(school, 30)  # a worker loads its encoder and sandbox on first use
                    seconds.append(seconds_to_grade(school, SHEETS_FOR_WORKERS))
            finally:
                for worker in running:
                    worker.kill()
    one, two = seconds
    print(f"one worker {one:.1f} s, two {two:.1f} s, {one / two:.2f} times as fast")


if __name__ == "__main__":
    {"size": size, "memory": memory, "workers": workers}[sys.argv[1]]()
