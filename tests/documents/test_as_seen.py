"""A file says what its author sees in it: powers, bars, symbol fonts and struck words."""

from pathlib import Path

import pytest

from studyhall.documents import read_document

MORE = Path(__file__).parents[1] / "inputs" / "more"


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("raised-digits-notes.docx", "a signed int is 2^31-1."),
        ("raised-digits-quiz.docx", "Answer: 2^(k-1)"),
        (
            "equation-bars.docx",
            "F = overline(A)B+A overline(B)\nThe number of ways to choose k of n items is C(n, k)",
        ),
        ("symbol-font.pptx", "while i ≤ n and the key ≠ 0."),
        ("struck-deadline.docx", "The project report is due on 17 May."),
        ("hidden-slide.pptx", "The quiz takes ten minutes."),
    ],
)
def test_the_awkward_inputs(name, ending):
    assert read_document(name, (MORE / name).read_bytes()).text.endswith(ending)
