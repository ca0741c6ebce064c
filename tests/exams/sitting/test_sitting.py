from studyhall.exams.papers.loading import paper_data
from tests.support.commands import INPUTS
from tests.support.papers import sample_paper

SECRET = "only-for-teachers"
QUESTIONS = [
    {"type": "short", "text": "<b>Why?</b>", "reference": SECRET, "rubric": [SECRET], "explanation": SECRET},
    {"type": "blank", "text": "A ____", "answer": SECRET},
    {
        "type": "code",
        "text": "Echo.",
        "language": "python",
        "solution": f"print(input())  # {SECRET}",
        "tests": [{"input": "a", "output": "a"}, {"input": SECRET, "output": SECRET, "hidden": True}],
    },
]


def opened(school, paper, **schedule):
    exam = f"/exams/{school.teacher.api('POST', '/courses/py/exams', {'paper': paper})['id']}"
    school.teacher.api("PUT", f"{exam}/schedule", schedule)
    school.teacher.api("POST", f"{exam}/open")
    return exam


def test_keys_and_hidden_tests_never_reach_a_student(school):
    paper = {"title": "T", "questions": [question | {"points": 1} for question in QUESTIONS]}
    exam, student = opened(school, paper), school.student
    run = student.api("POST", f"{exam}/sitting/run", {"question_id": "3", "text": "print(input() * 2)"})
    assert "missed" in {finding["outcome"] for finding in run}
    student.api("PUT", f"{exam}/sitting/answer", {"question_id": "1", "text": "Because."})
    page = student.page(f"{exam}/sit")
    assert "Because." in page and "<b>Why" not in page
    assert SECRET not in page + str(run) + str(student.api("POST", f"{exam}/sitting/hand-in"))
    student.api("GET", f"{exam}/paper.yaml", status=403)
    student.api("POST", "/courses/py/papers/check", {"paper": paper}, status=403)
    assert student.get(f"{exam}/edit").status_code == 403


def test_nothing_of_a_paper_shows_before_it_opens(school):
    exam = opened(school, paper_data(sample_paper()), opens_at="2999-01-01T00:00:00Z")
    assert "tuple" not in school.student.page(f"{exam}/sit")
    school.student.api("GET", f"{exam}/answer-sheet.docx", status=409)
    assert school.teacher.get(f"/api/v1{exam}/answer-sheet.docx").content.startswith(b"PK")


def test_a_preview_keeps_nothing_and_source_files_add_to_a_hand_in(school):
    sitting, student = f"{opened(school, paper_data(sample_paper()))}/sitting", school.student
    sheet = {"files": ("mine.docx", (INPUTS / "sheet-a-typed.docx").read_bytes())}
    last = student.api("POST", f"{sitting}/preview", files=sheet)["answers"][-1]
    assert "“" in last["original"] and last["repairs"]
    assert student.api("GET", sitting)["sheet"] is None
    student.api("POST", f"{sitting}/files", files=sheet)
    source = {"files": ("q8.py", b"print(8)")}
    seen = student.api("POST", f"{sitting}/preview", files=source)["answers"]
    assert [answer["question_id"] for answer in seen if answer["replaces"]] == ["8"]
    answers = student.api("POST", f"{sitting}/files", files=source)["sheet"]["answers"]
    assert (answers["1"]["text"], answers["8"]["text"]) == ("Ｂ", "print(8)")
