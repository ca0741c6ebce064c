"""An exam that is open, with three students, over the API."""

from copy import deepcopy
from datetime import timedelta

from studyhall.db import now

PAPER = {
    "title": "Quiz",
    "questions": [
        {
            "id": "1",
            "type": "single",
            "text": "Which is immutable?",
            "options": {"A": "list", "B": "set", "C": "tuple", "D": "dict"},
            "answer": "C",
            "points": 2,
        },
        {"id": "2", "type": "blank", "text": "Use ____ and ____.", "answer": [["len"], ["def"]], "points": 2},
        {
            "id": "3",
            "type": "short",
            "text": "What is a stack?",
            "reference": "Last in, first out.",
            "points": 4,
        },
    ],
}


def in_seconds(seconds):
    return (now() + timedelta(seconds=seconds)).isoformat()


class OpenExam:
    def __init__(self, school, paper=PAPER, **schedule):
        self.school, self.paper, self.revision = school, deepcopy(paper), 1
        self.students = [school.student, *(school.add(f"s{n}", number=f"00{n}") for n in (2, 3))]
        self.id = school.teacher.api("POST", "/courses/py/exams", {"paper": paper})["id"]
        self.url = f"/exams/{self.id}"
        self.call("PUT", "/schedule", schedule)
        self.call("POST", "/open")

    def call(self, method, path="", body=None, *, by=None, **options):
        """As the teacher, or as the student with the index `by`."""
        caller = self.school.teacher if by is None else self.students[by]
        return caller.api(method, self.url + path, body, **options)

    def run(self, method, path="", body=None, **options):
        """The same, and then the jobs."""
        answer = self.call(method, path, body, **options)
        self.school.run_jobs()
        return answer

    def save(self, question_id, text, *, by=0, edit=None, **options):
        body = {"question_id": question_id, "text": text, "edit": edit}
        return self.call("PUT", "/sitting/answer", body, by=by, **options)

    def hand_in(self, *texts, by=0):
        for question, text in zip(self.paper["questions"], texts, strict=False):
            self.save(question["id"], text, by=by)
        return self.run("POST", "/sitting/hand-in", by=by)

    def send_file(self, text, *, by=0, **options):
        return self.run(
            "POST", "/sitting/files", by=by, files={"files": ("mine.txt", text.encode())}, **options
        )

    def saved(self, by=0):
        return self.call("GET", "/sitting/news", by=by)["saved"]

    def answers(self, question_id):
        """By student number."""
        found = [
            answer for group in self.call("GET", f"/review?question_id={question_id}") for answer in group
        ]
        return sorted(found, key=lambda answer: answer["student_number"])

    def handed_in(self, by=0):
        groups = self.call("GET", f"/review?user_id={self.students[by].actor.id}")
        return {answer["question_id"]: answer["answer"] for [answer] in groups if answer["answer"]}

    def mark(self, answer, score, path="/marks", **options):
        mark = {"answers": {answer["id"]: answer["version"]}, "score": score, "comment": "Noted."}
        return self.run("POST", path, mark, **options)

    def change(self, questions, *, status=None, **body):
        body |= {"paper": self.paper | {"questions": questions}, "revision": self.revision}
        answer = self.run("PUT", "/paper", body, status=status)
        if not status:
            self.paper["questions"], self.revision = questions, answer["revision"]
        return answer

    def edit(self, question_id, *, status=None, reworded=(), **fields):
        questions = [one | fields if one["id"] == question_id else one for one in self.paper["questions"]]
        return self.change(questions, status=status, reworded=list(reworded))

    def publish(self):
        for group in self.call("GET", "/review?uncertain=true"):
            for answer in group:
                self.mark(answer, answer["draft"]["score"] or 0)
        return self.run("POST", "/publish")

    def scores(self, by=0):
        return {
            item["id"]: (item["score"], item["max"]) for item in self.call("GET", "/results", by=by)["items"]
        }
