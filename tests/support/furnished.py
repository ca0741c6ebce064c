"""A school with one of everything, whose texts carry marker words that show who got to read them."""

import io
import zipfile
from pathlib import Path

from sqlalchemy import select

from studyhall import demo
from studyhall.exams.tables import AnswerRow, RubricDraftRow, Submission
from studyhall.knowledge.tables import Edition, Material, Placing, Upload
from tests.support.chat import say

FOR_CLASS = "classword"
FOR_STUDENT = "studentword"
"""In what the student wrote."""
FOR_TEACHER = "teacherword"
"""In answer keys, hidden tests, hidden material and unpublished marks."""

_SAMPLES = Path(demo.__file__).parent
ECHO = "text = input()\nprint(text * len(text))"
"""Passes the visible test, and fails the hidden one by printing its input."""
BANK_QUESTION = {
    "text": "What is a heap?",
    "concept": "heaps",
    "topic": "python",
    "points": [{"text": "A tree"}],
}


def paper(key=FOR_TEACHER, choice="A"):
    tests = [{"input": "a\n", "output": "a\n"}, {"input": FOR_TEACHER, "output": FOR_TEACHER, "hidden": True}]
    questions = [
        {"type": "single", "text": "Pick one.", "options": {"A": "list", "B": "set"}, "answer": choice},
        {"type": "blank", "text": "Call ____.", "answer": [[key]]},
        {"type": "short", "text": "Why?", "reference": key, "rubric": [{"point": key, "points": 4}]},
        {
            "type": "code",
            "text": "Echo.",
            "language": "python",
            "tests": tests,
            "solution": f"print(input())  # {key}",
        },
    ]
    numbered = [{"id": str(n), "points": 4, "tags": ["lists"], **one} for n, one in enumerate(questions, 1)]
    return {"title": f"Quiz {FOR_CLASS}", "questions": numbered}


def project_zip():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in (_SAMPLES / "project").rglob("*"):
            archive.write(path, path.relative_to(_SAMPLES))
    return packed.getvalue()


class Furnished:
    """`ids` has a value for each parameter of an address. `exams` has an exam at each stage."""

    def __init__(self, school):
        self.school, self.student, self.teacher = school, school.student, school.teacher
        self.ids = {"slug": "py", "user_id": self.student.actor.id}
        self._add_material()
        self._add_exams()
        self._add_students_own()
        self.ids["bank_id"] = self.teacher.api("POST", "/interview-questions", BANK_QUESTION)["id"]

    def _first(self, column, *conditions):
        with self.school.services.db.read(self.school.tenant_id) as session:
            return session.scalars(select(column).where(*conditions)).first()

    def _add_material(self):
        for name, word, hidden in (("document", FOR_CLASS, False), ("hidden", FOR_TEACHER, True)):
            text = f"# Lists\n\nA list keeps items in order, and append adds an item to a list: {word}."
            files = [("files", (f"{word}.md", text)), ("files", ("old.doc", "unreadable"))]
            queued = self.teacher.api("POST", "/courses/py/material", files=files, data={"hidden": hidden})
            self.school.run_jobs()
            document = self.ids[f"{name}_id"] = self._first(Material.id, Material.hidden == hidden)
            passage = self._first(
                Placing.passage_id, Placing.edition_id == Edition.id, Edition.material_id == document
            )
            self.ids["hidden_passage_id" if hidden else "passage_id"] = passage
        self.ids |= {"job_id": queued["job_id"], "report_id": self._first(Upload.id)}

    def _add_exams(self):
        papers = {"draft": paper(), "open": paper(), "marked": paper(), "published": paper(key="shown")}
        self.exams = {
            stage: self.teacher.api("POST", "/courses/py/exams", {"paper": one})["id"]
            for stage, one in papers.items()
        }
        for stage in ("open", "marked", "published"):
            exam = f"/exams/{self.exams[stage]}"
            self.teacher.api("POST", f"{exam}/open")
            for question, text in enumerate(("B", "no", FOR_STUDENT, ECHO), 1):
                self.student.api(
                    "PUT", f"{exam}/sitting/answer", {"question_id": str(question), "text": text}
                )
            self.student.api("POST", f"{exam}/sitting/hand-in")
            if stage != "open":
                self.teacher.api("POST", f"{exam}/close")
        self.school.run_jobs()
        self.mark("marked", 1, FOR_TEACHER)
        self.mark("published", 1, FOR_STUDENT)
        self.teacher.api("POST", f"/exams/{self.exams['published']}/publish")
        stray = {"files": ("stray.csv", "student_id,1\n999,A\n")}
        self.teacher.api("POST", f"/exams/{self.exams['marked']}/sheets", files=stray)
        self.school.run_jobs()
        self.ids["sheet_id"] = self._first(Submission.id, Submission.source.contains("stray"))
        asked = {"digest": "", "text": "Why?", "reference": "", "points": 1}
        with self.school.services.db.write(self.school.tenant_id) as session:
            session.add(
                RubricDraftRow(course_id=self.school.course.id, state="ready", lines=[FOR_TEACHER], **asked)
            )
        self.ids["draft_id"] = self._first(RubricDraftRow.id)

    def answers(self, stage):
        """The version of each of the exam's answers, by id."""
        with self.school.services.db.read(self.school.tenant_id) as session:
            rows = session.scalars(select(AnswerRow).where(AnswerRow.exam_id == self.exams[stage]))
            return {row.id: row.version for row in rows}

    def mark(self, stage, score, comment):
        for answer, version in self.answers(stage).items():
            mark = {"answers": {answer: version}, "score": score, "comment": comment}
            self.teacher.api("POST", f"/exams/{self.exams[stage]}/marks", mark)

    def _add_students_own(self):
        student, ids = self.student, self.ids
        ids["token_id"] = student.api("POST", "/me/tokens", {"label": FOR_STUDENT})["id"]
        asked = f"How does append add an item to a list, {FOR_STUDENT}?"
        ids["session_id"] = say(student, asked, course="py", agent_type="qa")["done"]["session_id"]
        ids["turn_id"] = student.api("GET", f"/conversations/{ids['session_id']}")[0]["id"]
        queue = self.school.services.questions
        ids["question_id"] = queue.add(student.actor, self.school.course.id, asked, "not_covered", "")
        resume = {"file": (f"{FOR_STUDENT}.md", (_SAMPLES / "sample_resumes/first-draft.md").read_bytes())}
        ids["review_id"] = student.api("POST", "/resumes", files=resume)["id"]
        for name in ("running_interview_id", "interview_id"):
            ids[name] = student.api("POST", "/interviews", {"resume_review_id": ids["review_id"]})["id"]
            student.api("POST", f"/interviews/{ids[name]}/messages", {"text": f"I am {FOR_STUDENT}."})
        student.api("POST", f"/interviews/{ids['interview_id']}/messages", {"action": "end"})
        project = {"file": (f"{FOR_STUDENT}.zip", project_zip())}
        ids["project_id"] = student.api("POST", "/projects", files=project)["id"]
        self.school.run_jobs()
