"""A file says what its author sees in it: powers, bars, symbol fonts and struck words."""

from pathlib import Path

import pytest

from studyhall.core.text import find_quote, fold, words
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


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("2³¹-1", "2^31-1"),
        ("2ᵏ⁻¹ 10⁻³", "2^(k-1) 10^(-3)"),
        ("log₂n aᵢ", "log_2 n a_i"),
        ("1½ ½", "1 1⁄2 1⁄2"),
        ("1ˢᵗ Java™ ＡＢ１", "1st javatm ab1"),
    ],
)
def test_comparing_keeps_typed_powers(typed, folded):
    assert fold(typed) == folded == fold(folded)


def test_a_power_is_not_found_as_its_digits():
    assert words("2³¹") == words("2^31") != words("231")
    assert find_quote("231", "at most 2³¹ keys") is None
    assert find_quote("2^31", "at most 2³¹ keys") == (8, 11)
