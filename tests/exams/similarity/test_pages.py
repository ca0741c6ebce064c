import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.support.copying import DISGUISED, ORIGINAL, unrelated
from tests.support.exams import SatExam

pytestmark = pytest.mark.usefixtures("no_encoder")

QUESTIONS = [
    {"id": id, "type": "code", "language": "python", "text": "Rank the class.", "points": 1} for id in "12"
]


@pytest.fixture
def exam(school):
    programs = {"101": ORIGINAL, "102": DISGUISED, "103": unrelated(1), "104": ORIGINAL + "print(1)\n"}
    for number in programs:
        school.add(f"s{number}", number=number)
    return SatExam(school, QUESTIONS, {number: [text, "print(1)"] for number, text in programs.items()})


def groups(exam):
    found = exam.call("GET", "/similar")
    numbers = {student["id"]: student["student_number"] for student in found["students"]}
    assert [question["too_small"] for question in found["questions"]] == [False, True]
    return [sorted(map(numbers.get, group)) for group in found["questions"][0]["groups"]]


@pytest.mark.both_databases
def test_the_result_follows_the_answers_and_changes_no_mark(school, exam):
    before = exam.call("GET", "/review")
    assert groups(exam) == [["101", "102", "104"]]
    assert exam.call("GET", "/review") == before
    for query in ("of=9", "a=nobody&b=else"):
        assert school.teacher.get(f"/exams/{exam.id}/similar?{query}").status_code == 404
    school.add("s105", number="105")
    exam.call("POST", "/sheets", files={"files": ("105.py", f"# Question 1\n{ORIGINAL}".encode())})
    assert groups(exam) == [["101", "102", "104", "105"]]


def test_a_marker_goes_from_the_exam_to_a_match_on_a_phone(school, exam, live, visit):
    live.start()
    page = visit(school.assistant, f"/exams/{exam.id}", phone=True)
    page.get_by_role("link", name="Similar programs").click()
    page.locator("#pairs a", has_text="102").first.click()
    page.wait_for_load_state()
    first, second = page.locator(".listing").all()
    first.locator(".match", has_text="avrage <b>").click()
    shown = second.locator(".chosen", has_text="avrage <b>").bounding_box()
    pane = second.bounding_box()
    assert pane["y"] <= shown["y"] < pane["y"] + pane["height"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate(AXE_SCRIPT)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        faults = page.evaluate("axe.run({ preload: false })")["violations"]
        assert [fault for fault in faults if fault["impact"] in ("serious", "critical")] == []
