import pytest

from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Sandbox
from tests.support.programs import require


@pytest.fixture(scope="session")
def shared_grader():
    require("bwrap")
    return CodeGrader(Sandbox(), Gateway(ModelSettings()))


@pytest.fixture
def mark(shared_grader):
    """Drafts an answer to a question of 12 points that has these fields."""

    def draft(language, answer, **fields):
        question = CodeQuestion(id="1", text="Write it.", language=language, points=12, **fields)
        return shared_grader.draft(question, answer)

    return draft
