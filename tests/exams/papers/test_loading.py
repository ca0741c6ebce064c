import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.core.errors import Refused
from studyhall.exams.papers.loading import dump_paper, load_paper, paper_from_data
from tests.support.papers import sample_paper


def loaded(text):
    return load_paper("paper.yaml", text.encode())


@pytest.mark.parametrize(("name", "points"), [("paper.yaml", 34), ("paper-en.yaml", 28)])
def test_sample_papers_load_and_are_written_back(name, points):
    paper = sample_paper(name)
    assert paper.points == points
    assert loaded(dump_paper(paper)) == paper


def test_values_stay_as_they_were_typed():
    choice, code = loaded(
        "- {题型: 单选, 题干: Q, 选项: [no, 010, 1.10], 答案: ｂ, 分值: 2分}\n"
        "- {type: code, text: Q, lang: py, points: 1, tests: [{call: f(), expect: [1, 2]}]}"
    ).questions
    assert (choice.options, choice.answer, choice.points) == ({"A": "no", "B": "010", "C": "1.10"}, "B", 2)
    assert code.tests[0].expect == "[1, 2]"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title: a\nquestions:\n\t- x", "line 3, is indented with a tab"),
        ("- {type: single, text: Q, options: [a, b], answer: C, points: 1}", '"C" is not one of the options'),
        ("- {type: short, text: Q, points: many}\n- {type: quiz}", "(?s)Question 1: .*Question 2: "),
        ("just words", "not a paper"),
    ],
)
def test_faults_name_their_place(text, cause):
    with pytest.raises(Refused, match=cause):
        loaded(text)


@given(st.text(" \n\t\xa0\u3000:#-'\"{a好", max_size=12))
def test_expected_output_survives_yaml(output):
    question = {"type": "code", "text": "Q", "language": "c", "points": 1, "tests": [{"output": output}]}
    assert loaded(dump_paper(paper_from_data("p", [question]))).questions[0].tests[0].output == output


@given(st.text(" \n\t\xa0\u3000:#-*[]'\"{a好", max_size=8))
def test_a_question_s_wording_survives_yaml(middle):
    text = f"  x{middle}x"
    question = {"type": "single", "text": text, "options": {"A": text, "B": "b"}, "answer": "A", "points": 1}
    [saved] = loaded(dump_paper(paper_from_data("p", [question]))).questions
    assert (saved.text, saved.options["A"]) == (text, text)


def test_a_paper_copied_from_a_web_page():
    text = "title: Quiz\nquestions:\n  - type: short\n    text: Why?\n    points: 2"
    assert loaded(text.replace(" ", "\xa0")) == loaded(text)
