"""Turning decided marks into the final ones that students see."""

from pydantic import BaseModel

from studyhall.db import now
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.drafts import Draft, Evidence
from studyhall.exams.papers.schema import CodeQuestion, Question
from studyhall.exams.schemas import Exam, Score
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.tables import AnswerRow


class Feedback(BaseModel):
    """What was published with a mark. It stays as it is while the teacher regrades."""

    max: Score
    answer: str
    evidence: list[Evidence]
    comment: str


def finalise(answer: AnswerRow, question: Question) -> None:
    # The draft's reasons would contradict a mark that the teacher changed, but test results are facts.
    still_holds = answer.score == answer.draft_score or isinstance(question, CodeQuestion)
    evidence = Draft.model_validate(answer.draft).evidence if answer.draft and still_holds else ()
    feedback = Feedback(
        max=question.points,
        answer=Answer.model_validate(answer.content).text,
        evidence=[item for item in evidence if not item.teacher_only],
        comment=answer.comment,
    )
    answer.final_score, answer.final_version = answer.score, answer.version
    answer.final_feedback = feedback.model_dump(mode="json")


def publish_decided(session: SchoolSession, exam: Exam, by_id: str) -> None:
    """A sheet that was reopened after the teacher's decision waits for the next publishing, whole."""
    row, exam = store.lock(session, exam)
    questions = {question.id: question for question in exam.paper.questions}
    answers = session.scalars(store.answers_of(exam).where(store.UNPUBLISHED)).all()
    reopened = {answer.student_id for answer in answers if answer.decision is None}
    for answer in answers:
        if answer.student_id not in reopened:
            if answer.final_score != answer.score:
                store.record(session, answer, "published", by_id, (answer.final_score, answer.score))
            finalise(answer, questions[answer.question_id])
    row.publishing_by, row.published_at, row.released = None, now(), True
    if not reopened:
        row.published_paper = None
