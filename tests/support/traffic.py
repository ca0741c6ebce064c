"""A class at work on a live server. It notes what was acknowledged, and never sends that again."""

import itertools
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import yaml

from tests.support.cluster import Remote, jobs_in
from tests.support.commands import INPUTS
from tests.support.live import wait_until

PAPER = yaml.safe_load((INPUTS / "paper-en.yaml").read_text(encoding="utf-8"))
_FILES_IN_AN_UPLOAD = 12


def answers_of(number):
    """To a choice, the short question and the program. No two numbers give the same texts."""
    return {
        "1": "ABCD"[number % 4],
        "7": f"The file gets closed for you, as we saw in lesson {number}.",
        "8": f"n{number} = int(input())\nprint('odd' if n{number} % 2 else 'even')",
    }


class Traffic:
    """Uploads, exams and interviews go on side by side while the block lasts. Leaving it checks them."""

    def __init__(self, school, server):
        self._services = school.services
        self._teacher = Remote(server, school.teacher)
        self._students = [Remote(server, school.add(f"s{n}", number=f"10{n}")) for n in range(3)]
        self._stopping = threading.Event()
        self._threads = ThreadPoolExecutor()
        self.files, self.exams, self.interviews = [], [], {}

    def __enter__(self):
        self._work = [
            self._threads.submit(self._repeat, it) for it in (self._upload, self._exam, self._interview)
        ]
        return self

    def __exit__(self, failure, *_):
        self._stopping.set()
        self._threads.shutdown(wait=not failure)
        if not failure:
            for work in self._work:
                work.result()
            self._check()

    def _repeat(self, activity):
        for number in itertools.count():
            activity(number)
            if self._stopping.wait(0.2):
                return

    def _await_job(self, job_id):
        wait_until(lambda: self._teacher.api("GET", f"/jobs/{job_id}")["state"] in ("done", "failed"), 300)

    def _upload(self, number):
        names = [f"notes-{number}-{part}.md" for part in range(_FILES_IN_AN_UPLOAD)]
        files = [
            ("files", (name, f"# {name}\n\nLists keep their order, says {name}.".encode())) for name in names
        ]
        job_id = self._teacher.api("POST", "/courses/py/material", files=files)["job_id"]
        self.files += names
        self._await_job(job_id)

    def _exam(self, _):
        teacher = self._teacher
        path = f"/exams/{teacher.api('POST', '/courses/py/exams', {'paper': PAPER})['id']}"
        teacher.api("POST", f"{path}/open")
        for number, student in enumerate(self._students):
            for question, text in answers_of(number).items():
                student.api("PUT", f"{path}/sitting/answer", {"question_id": question, "text": text})
            student.api("POST", f"{path}/sitting/hand-in")
        wait_until(lambda: self._is_graded(path), 300)
        for answer in self._answers(path, question_id="7"):
            teacher.api("POST", f"{path}/marks", {"answers": {answer["id"]: answer["version"]}, "score": 4.5})
        teacher.api(
            "POST", f"{path}/publish", or_status=409
        )  # the reply to an earlier try may have been lost
        self.exams.append(path)

    def _is_graded(self, path):
        if self._teacher.api("GET", path)["progress"]["grading"]:
            return False
        if any(answer["draft"]["score"] is None for answer in self._answers(path, question_id="8")):
            self._teacher.api("POST", f"{path}/regrade")  # the sandbox cannot run on a full disk, and says so
            return False
        return True

    def _interview(self, number):
        student = self._students[number % len(self._students)]
        interview = student.api("POST", "/interviews", {})
        path, said = f"/interviews/{interview['id']}", []
        self.interviews[path] = student, said
        while interview["weighted_score"] is None and not self._stopping.wait(0.3):
            text = f"In turn {interview['turn']} I would measure first, and then add an index."
            interview = student.api("POST", f"{path}/messages", {"text": text, "turn": interview["turn"]})
            said.append(text)
            if interview["stage"] == "finished":
                return

    def _answers(self, path, **which):
        return [
            answer for group in self._teacher.api("GET", f"{path}/review", params=which) for answer in group
        ]

    def _check(self):
        wait_until(lambda: not jobs_in(self._services, "queued", "running"), 300)
        assert [(job.kind, job.error) for job in jobs_in(self._services, "failed")] == []
        documents = self._teacher.api("GET", "/courses/py/material")
        assert Counter((one["name"], one["passages"]) for one in documents) == Counter(
            (name, 1) for name in self.files
        )
        for path in self.exams:
            for number, student in enumerate(self._students):
                self._check_sheet(self._answers(path, user_id=student.actor.id), answers_of(number))
        for path, (student, said) in self.interviews.items():
            assert [turn["answer"] for turn in student.api("GET", path)["turns"] if turn["answer"]] == said

    def _check_sheet(self, answers, written):
        assert len(answers) == len(PAPER["questions"])
        by_question = {answer["question_id"]: answer for answer in answers}
        assert {question: by_question[question]["answer"] for question in written} == written
        assert (by_question["7"]["final_score"], by_question["8"]["final_score"]) == (4.5, 8)
        for question, answer in by_question.items():
            actions = Counter(change["action"] for change in answer["history"])
            assert (actions["marked" if question == "7" else "accepted"], actions["published"]) == (1, 1)
