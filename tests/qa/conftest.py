import pytest

from studyhall.demo.course import LESSONS
from tests.support.chat import teach


@pytest.fixture
def taught(school):
    """The school, with a lesson on lists and dictionaries in its course."""
    teach(school, "lists.md", (LESSONS / "en" / "02-lists-and-dictionaries.md").read_text())
    return school
