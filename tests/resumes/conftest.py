from pathlib import Path

import pytest

from studyhall.llm import Caller
from studyhall.resumes.reviewer import Reviewer
from studyhall.resumes.schemas import Target
from tests.support.school import run


@pytest.fixture
def sample():
    return lambda name: (Path(__file__).with_name("samples") / f"{name}.md").read_text(encoding="utf-8")


@pytest.fixture
def review():
    """Reviews a text or a file's bytes by rules."""

    def review(content, name="cv.md", **target):
        data = content.encode() if isinstance(content, str) else content
        return run(Reviewer(None, None).review_file(name, data, Target(**target), Caller()))

    return review
