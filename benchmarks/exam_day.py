"""150 students sit an exam, from logging in to published marks, while a teacher imports 5,000 others.

Run as `python -m benchmarks.exam_day`, and with `--postgresql` (needs `initdb` and pgvector).
"""

import asyncio
import os
import random
import re
import sys
import time
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime
from statistics import median, quantiles

import aiohttp

from benchmarks.classroom import cpu_seconds, megabytes, sample_school
from tests.support.cluster import Remote, jobs_in
from tests.support.live import LiveServer, wait_until
from tests.support.postgres import Postgres
from tests.support.school import PASSWORD

STUDENTS, IMPORTED = 150, 5000
EXAM_SECONDS, RUN_AT, IMPORT_AT = 90, 30, 70
SAVE_PAUSE, POLL_PAUSE = 2, 10  # as on the page
PROGRAM = "import time\ntime.sleep(1)\nprint(int(input()) * 2)\n"
PAPER = {
    "title": "Exam day",
    "questions": [
        *(
            {
                "type": "single",
                "text": f"Pick {n}.",
                "options": ["w", "x", "y", "z"],
                "answer": "A",
                "points": 1,
            }
            for n in range(6)
        ),
        {"type": "short", "text": "What is a stack?", "reference": "Last in, first out.", "points": 4},
        {
            "type": "code",
            "text": "Double.",
            "language": "python",
            "tests": [{"input": "2", "output": "4"}],
            "points": 4,
        },
    ],
}
WORDS = re.findall(r"\w+", "a stack keeps items so that the last one put in is the first one taken out")


class Student:
    """Does what the exam page does, over its own connections."""

    def __init__(self, server, exam, number):
        self.exam, self.number, self.chance = exam, number, random.Random(number)
        self.http = aiohttp.ClientSession(server.url, cookie_jar=aiohttp.CookieJar(unsafe=True))
        self.answers, self.saves, self.others = {}, [], Counter()

    async def log_in(self):
        body = {"username": f"student{self.number}", "password": PASSWORD}
        async with self.http.post("/api/v1/login", json=body) as response:
            self.http.headers["X-CSRF-Token"] = (await response.json())["csrf_token"]
        await self.other("GET", f"{self.exam}/sit")

    async def other(self, method, path, body=None):
        async with self.http.request(method, path, json=body) as response:
            await response.read()
            self.others[response.status] += 1

    async def save(self, question_id, text):
        edit = {
            "writer": "page",
            "number": len(self.saves) + 1,
            "replaces": self.answers.get(question_id, ""),
        }
        body, sent = {"question_id": question_id, "text": text, "edit": edit}, time.time()
        async with self.http.put(f"/api/v1{self.exam}/sitting/answer", json=body) as response:
            self.saves.append((sent, time.time() - sent, response.status))
        self.answers[question_id] = text

    async def type_on(self):
        await self.save("7", f"{self.answers.get('7', '')} {self.chance.choice(WORDS)}".strip())

    async def write(self, deadline):
        """Types half of the time, and saves once more at some moment of the last 10 seconds."""
        last = deadline - self.chance.uniform(0.5, 10)
        await asyncio.sleep(self.chance.uniform(0, 2 * SAVE_PAUSE))
        await self.save("8", f"{PROGRAM}# {self.number}")
        while time.time() + SAVE_PAUSE < last:
            await asyncio.sleep(SAVE_PAUSE)
            if self.chance.random() < 0.4:
                await self.type_on()
            elif self.chance.random() < 1 / 6:
                await self.save(str(self.chance.randint(1, 6)), self.chance.choice("ABCD"))
        await asyncio.sleep(last - time.time())
        await self.type_on()

    async def poll(self, deadline):
        await asyncio.sleep(self.chance.uniform(0, POLL_PAUSE))
        while time.time() < deadline:
            await self.other("GET", f"/api/v1{self.exam}/sitting/news")
            await asyncio.sleep(POLL_PAUSE)

    async def run_tests(self, at):
        await asyncio.sleep(at + self.chance.uniform(0, 2) - time.time())
        await self.other("POST", f"/api/v1{self.exam}/sitting/run", {"question_id": "8", "text": PROGRAM})


def opened(teacher):
    exam = teacher.api("POST", "/courses/py/exams", {"paper": PAPER})["url"]
    teacher.api("POST", f"{exam}/open")
    return exam


async def save_alone(server, exam):
    """The seconds of one student's saves on the idle server, once it is warm."""
    student = Student(server, exam, 0)
    async with student.http:
        await student.log_in()
        for _ in range(220):
            await student.type_on()
            await asyncio.sleep(0.1)
    return [seconds for _, seconds, _ in student.saves[20:]]


def import_roster(admin):
    roster = "student_id,name\n" + "".join(f"{900000 + n},Sample {n}\n" for n in range(IMPORTED))
    began = time.time()
    imported = admin.api("POST", "/courses/other/roster", files={"file": ("roster.csv", roster.encode())})
    assert len(imported["created"]) == IMPORTED
    return began, time.time()


async def sit(server, teacher, admin, exam):
    students = [Student(server, exam, number) for number in range(STUDENTS)]
    began = time.time()
    await asyncio.gather(*(student.log_in() for student in students))
    print(f"{STUDENTS} logins and pages: {time.time() - began:.1f} s")
    start = time.time()
    deadline = start + EXAM_SECONDS
    teacher.api("PUT", f"{exam}/schedule", {"deadline": datetime.fromtimestamp(deadline, UTC).isoformat()})

    async def importing():
        await asyncio.sleep(IMPORT_AT)
        return await asyncio.to_thread(import_roster, admin)

    tasks = [(one.write(deadline), one.poll(deadline), one.run_tests(start + RUN_AT)) for one in students]
    (began, ended), *_ = await asyncio.gather(importing(), *(task for own in tasks for task in own))
    print(f"the import ran from {began - deadline:+.0f} s to {ended - deadline:+.0f} s of the deadline")
    for student in students:
        await student.http.close()
    spans = {
        "all saves": (start, deadline),
        "as the runs begin": (start + RUN_AT, start + RUN_AT + 10),
        "during the import": (began, ended),
        "in the last 10 s": (deadline - 10, deadline),
    }
    return students, spans


def mark_and_publish(school, teacher, exam):
    def after_jobs(path):
        teacher.api("POST", exam + path)
        wait_until(lambda: not jobs_in(school.services, "queued", "running"), 600)

    after_jobs("/collect")
    essays = [answer for group in teacher.api("GET", f"{exam}/review?question_id=7") for answer in group]
    teacher.api(
        "POST", f"{exam}/marks", {"answers": {one["id"]: one["version"] for one in essays}, "score": 2}
    )
    after_jobs("/publish")


def has_right_result(student, result):
    items = {item["id"]: item for item in result["items"]}
    right = {str(n): int(student.answers.get(str(n)) == "A") for n in range(1, 7)} | {"7": 2, "8": 4}
    texts = {name: item["answer"] for name, item in items.items() if item["answer"]}
    return texts == student.answers and all(items[name]["score"] == score for name, score in right.items())


def p95(seconds):
    return quantiles(seconds, n=20)[-1]


def main():
    with ExitStack() as stack:
        if "--postgresql" in sys.argv:
            os.environ["STUDYHALL_DATABASE_URL"] = stack.enter_context(Postgres(fsync="on")).new_database()
        school = stack.enter_context(sample_school())
        school.services.courses.add(school.tenant_id, "other", "Another course")
        people = [school.add(f"student{number}") for number in range(STUDENTS)]
        server = LiveServer(school.services.settings.home / "server.log").start()
        stack.callback(server.kill)
        teacher, admin, pid = Remote(server, school.teacher), Remote(server, school.admin), server.process.pid
        teacher.api("GET", "/courses/py/search?q=list")  # a school's server has its encoder loaded
        print(f"load before {os.getloadavg()[0]:.1f}; resident memory {megabytes(pid, 'VmRSS'):.0f} MB")

        idle = asyncio.run(save_alone(server, opened(teacher)))
        print(f"idle: median {median(idle) * 1000:.1f} ms, p95 {p95(idle) * 1000:.1f} ms")
        exam, before = opened(teacher), cpu_seconds(pid)
        students, spans = asyncio.run(sit(server, teacher, admin, exam))
        saves = [save for student in students for save in student.saves]
        for name, (began, ended) in spans.items():
            taken = [seconds for sent, seconds, _ in saves if began <= sent <= ended]
            figures = f"median {median(taken) * 1000:.1f} ms, p95 {p95(taken) * 1000:.1f} ms"
            print(f"{name} ({len(taken)}): {figures}, {p95(taken) / p95(idle):.1f} times idle")
        print(f"saves by status: {dict(Counter(status for _, _, status in saves))}")
        print(f"other requests: {dict(sum((student.others for student in students), Counter()))}")
        print(
            f"server CPU {cpu_seconds(pid) - before:.0f} s; memory {megabytes(pid, 'VmRSS'):.0f} MB",
            flush=True,
        )

        mark_and_publish(school, teacher, exam)
        results = [Remote(server, person).api("GET", f"{exam}/results") for person in people]
        right = sum(map(has_right_result, students, results))
        print(f"{right} of {STUDENTS} see their last saved answers with the right marks")
        print(f"memory afterwards {megabytes(pid, 'VmRSS'):.0f} MB, peak {megabytes(pid, 'VmHWM'):.0f} MB")


if __name__ == "__main__":
    main()
