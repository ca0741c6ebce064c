import pytest

from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Sandbox
from tests.support.programs import require


@pytest.fixture(scope="module")
def code_grader():
    require("bwrap")
    return CodeGrader(Sandbox(), Gateway(ModelSettings()))
