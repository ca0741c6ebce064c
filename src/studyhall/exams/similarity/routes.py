from fastapi import APIRouter
from pydantic import BaseModel

from studyhall.exams.dependencies import Class, Copies, ExamToMark
from studyhall.exams.kinds.code import code_questions

router = APIRouter()


class ComparedStudent(BaseModel):
    id: str
    student_number: str | None
    name: str


class SimilarPairView(BaseModel):
    a: str
    b: str
    score: float
    flagged: bool


class SimilarAnswers(BaseModel):
    question_id: str
    compared: int
    too_small: bool
    pairs: list[SimilarPairView]
    groups: list[list[str]]
    cut_short: list[str]


class SimilarInExam(BaseModel):
    students: list[ComparedStudent]
    questions: list[SimilarAnswers]


@router.get("/exams/{exam_id}/similar")
async def similar_programs(exam: ExamToMark, students: Class, copies: Copies) -> SimilarInExam:
    """For each code question, the closest pairs first. Students go by their user id."""
    questions = []
    for question in code_questions(exam.paper.questions).values():
        found = await copies.compare(exam, question)
        questions.append(
            SimilarAnswers(
                question_id=question.id,
                compared=found.compared,
                too_small=found.too_small,
                pairs=[SimilarPairView.model_validate(pair, from_attributes=True) for pair in found.pairs],
                groups=[list(group.members) for group in found.groups],
                cut_short=list(found.cut_short),
            )
        )
    known = [ComparedStudent.model_validate(student, from_attributes=True) for student in students]
    return SimilarInExam(students=known, questions=questions)
