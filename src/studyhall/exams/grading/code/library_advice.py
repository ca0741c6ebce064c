"""Tells staff how a Python library that an answer missed can be had."""

import sys
from collections.abc import Sequence

from studyhall.core.messages import Message
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.papers.program_tests import CodeLanguage

_PACKAGES = {
    "sklearn": "scikit-learn",
    "PIL": "pillow",
    "cv2": "opencv-python",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
}
"""Those that are not installed under the name by which they are imported."""


def how_to_add(language: CodeLanguage, doubts: Sequence[Evidence]) -> list[Evidence]:
    lacking = [
        doubt.message.params["name"] for doubt in doubts if doubt.message.key == "exams.code_lacks_library"
    ]
    names = [
        _PACKAGES.get(module := name.partition(".")[0], module) for name in lacking if language == "python"
    ]
    return [
        Evidence(outcome="note", message=Message("exams.code_add_library", {"name": name}), teacher_only=True)
        for name in names
        if name not in sys.stdlib_module_names and name != "pytest"
    ]
