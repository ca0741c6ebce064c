"""An exam that a class has sat, over the API."""

import csv
import io


def single(id, tag, *, text="Pick one.", points=2):
    """A question whose key is A."""
    options = {"A": "right", "B": "tempting", "C": "far off"}
    return {
        "id": id,
        "type": "single",
        "text": text,
        "options": options,
        "answer": "A",
        "points": points,
        "tags": [tag],
    }


class SatExam:
    """`sheets` has each student number's answers, in the order of the questions."""

    def __init__(self, school, questions, sheets, title="Quiz"):
        self.school = school
        paper = {"title": title, "questions": questions}
        self.id = school.teacher.api("POST", "/courses/py/exams", {"paper": paper})["id"]
        table = io.StringIO()
        heading = ["student_id", *(question["id"] for question in questions)]
        csv.writer(table).writerows([heading, *([number, *answers] for number, answers in sheets.items())])
        self.call("POST", "/sheets", files={"files": ("class.csv", table.getvalue().encode())})

    def call(self, method, path, body=None, **options):
        answer = self.school.teacher.api(method, f"/exams/{self.id}{path}", body, **options)
        self.school.run_jobs()
        return answer

    def mark(self, student, question_id, score):
        [[answer]] = self.call("GET", f"/review?user_id={student.actor.id}&question_id={question_id}")
        self.call("POST", "/marks", {"answers": {answer["id"]: answer["version"]}, "score": score})

    def publish(self):
        self.call("POST", "/publish")
        return self
