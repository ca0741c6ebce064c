"""How a class did in one exam, and how well each question did its job."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from studyhall.core.display import one_line
from studyhall.core.language import Language
from studyhall.core.messages import translate
from studyhall.exams.display.wording import gist
from studyhall.exams.gradebook.schemas import WrongText
from studyhall.exams.gradebook.service import Gradebook
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import QuestionType, kind_of
from studyhall.exams.schemas import Exam, Score
from studyhall.insights import statistics

Advice = Literal["check_key", "too_hard", "weak_separation", "too_easy"]

WRONG_ANSWERS_SHOWN = 4
_WORDING_CHARACTERS = 160
HARD_BELOW, EASY_ABOVE = 0.3, 0.95
SEPARATES_FROM = 0.2


class WrongAnswer(BaseModel):
    text: str
    count: int


class QuestionAnalysis(BaseModel):
    id: str
    type: QuestionType
    text: str
    points: Score
    answers: int
    difficulty: float | None
    """The share of the points that the class earned."""
    discrimination: float | None
    advice: Advice | None
    wrong_answers: list[WrongAnswer]


class ExamAnalysis(BaseModel):
    id: str
    title: str
    points: Score
    provisional: bool
    """Some of it rests on drafts, or on marks that are not published."""
    incomplete: int
    """Sheets with an answer that has no score yet. They are in no total."""
    scores: statistics.Distribution | None
    reliability: float | None
    questions: list[QuestionAnalysis]

    @property
    def plotted(self) -> list[tuple[str, float, float]]:
        return [
            (one.id, one.difficulty, one.discrimination)
            for one in self.questions
            if one.difficulty is not None and one.discrimination is not None
        ]


def analyse(gradebook: Gradebook, exam: Exam, language: Language) -> ExamAnalysis:
    questions = exam.paper.questions
    found = gradebook.class_scores(exam)
    scores = found.scores
    wrong = {one.id: _tally(one, found.wrong[one.id], language) for one in questions}
    complete = sorted(set.intersection(*(set(scores[one.id]) for one in questions)))
    columns = [[scores[one.id][student_id] for student_id in complete] for one in questions]
    totals = [sum(sheet) for sheet in zip(*columns, strict=True)]
    return ExamAnalysis(
        id=exam.id,
        title=exam.paper.title,
        points=exam.paper.points,
        provisional=not found.is_published,
        incomplete=found.handed_in - len(complete),
        scores=statistics.distribution(totals, float(exam.paper.points)),
        reliability=statistics.reliability(columns),
        questions=[
            _question(
                one, list(scores[one.id].values()), statistics.discrimination(column, totals), wrong[one.id]
            )
            for one, column in zip(questions, columns, strict=True)
        ],
    )


def _question(
    question: Question, scores: Sequence[float], discrimination: float | None, wrong: Counter[str]
) -> QuestionAnalysis:
    difficulty = statistics.share_earned(scores, float(question.points))
    commonest = sorted(wrong.items(), key=lambda item: (-item[1], item[0]))[:WRONG_ANSWERS_SHOWN]
    return QuestionAnalysis(
        id=question.id,
        type=question.type,
        text=one_line(gist(question.text), _WORDING_CHARACTERS),
        points=question.points,
        answers=len(scores),
        difficulty=difficulty,
        discrimination=discrimination,
        advice=advice_for(difficulty, discrimination, len(scores)),
        wrong_answers=[WrongAnswer(text=text, count=count) for text, count in commonest],
    )


def advice_for(difficulty: float | None, discrimination: float | None, answers: int) -> Advice | None:
    if difficulty is None or answers < statistics.FEWEST_SHEETS:
        return None
    if difficulty > EASY_ABOVE:  # one or two slips would decide its discrimination
        return "too_easy"
    if discrimination is not None and discrimination < -(answers**-0.5):  # a standard error below zero
        return "check_key"
    if difficulty < HARD_BELOW:
        return "too_hard"
    return "weak_separation" if discrimination is not None and discrimination < SEPARATES_FROM else None


def _tally(question: Question, wrong: Sequence[WrongText], language: Language) -> Counter[str]:
    """No two essays or programs are alike, so those are counted by what the grader found amiss."""
    by_findings = kind_of(question).track != "objective"
    counts: Counter[str] = Counter()
    picks: Counter[str] = Counter()
    for text, misses in wrong:
        if not text.strip():
            counts[translate("exams.objective_unanswered", language)] += 1
        elif by_findings:
            counts.update({one_line(miss.render(language), _WORDING_CHARACTERS) for miss in misses})
        else:
            picks[text] += 1
    for text, count in picks.items():
        counts[one_line(kind_of(question).tallied(question, text, language), _WORDING_CHARACTERS)] += count
    return counts
