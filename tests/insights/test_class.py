"""The teacher's Insights tab."""

import csv
import io

import pytest
from openpyxl import load_workbook

from studyhall.core.errors import Refused
from studyhall.demo.course import LESSONS
from tests.support.chat import say, teach
from tests.support.exams import SatExam, single
from tests.support.school import run

pytestmark = pytest.mark.usefixtures("no_encoder")

FORMULA = "=1+<b>1</b>"
QUESTIONS = [
    single("1", "lists"),
    single("2", "Lists"),
    single("3", "loops"),
    single("4", "loops"),
    {
        "id": "5",
        "type": "blank",
        "text": "Name it: ____",
        "answer": [["enumerate"]],
        "points": 2,
        "tags": [FORMULA],
    },
]
SHEETS = {  # only the weaker students choose the key of question 4
    "001": ["A", "A", "A", "B", "enumerate"],
    "002": ["A", "A", "A", "B", "enumerate"],
    "003": ["A", "A", "B", "B", "enumerate"],
    "004": ["b", "A", "B", "A", FORMULA],
    "005": ["(B)", "C", "B", "A", FORMULA],
    "006": ["tempting", "", "C", "A", "zip"],
}
VIEWS = ("", "/points", "/asked", "/drafts")


@pytest.fixture
def students(school):
    return [school.student, *(school.add(f"pupil{number}", number=number) for number in list(SHEETS)[1:])]


@pytest.fixture
def exam(school, students):
    return SatExam(school, QUESTIONS, SHEETS)


def publish(exam):
    for group in exam.call("GET", "/review?uncertain=true"):
        exam.call("POST", "/marks", {"answers": {one["id"]: one["version"] for one in group}, "score": 0})
    exam.publish()


def insights(school, view):
    return school.teacher.api("GET", f"/courses/py/insights/{view}")


def test_an_empty_course_has_every_page(school):
    for view in VIEWS:
        assert 'class="empty"' in school.teacher.page(f"/courses/py/insights{view}")


def test_it_is_all_for_the_courses_teachers_only(school, exam):
    publish(exam)
    reports = [
        f"/courses/py/insights/{view}"
        for view in ("waiting", "points", "points/students.csv", "asked", "drafts")
    ]
    reports += [f"/exams/{exam.id}/insights", f"/exams/{exam.id}/insights/scores.csv"]
    paths = [f"/courses/py/insights{view}" for view in VIEWS] + [f"/api/v1{path}" for path in reports]
    stranger = school.add("stranger", "teacher", enrolled=False)
    for person, status in ((school.teacher, 200), (school.student, 403), (stranger, 404)):
        assert {person.get(path).status_code for path in paths} == {status}
    assert school.teacher.get("/courses/py/insights?exam=other").status_code == 404


@pytest.mark.both_databases
def test_an_exam_is_analysed_mapped_and_compared_with_its_drafts(school, students, exam):
    analysis = exam.call("GET", "/insights")
    assert analysis["provisional"] is True
    assert analysis["scores"]["bands"] == [0, 0, 2, 0, 1, 0, 1, 0, 2, 0]
    first, second, _, miskeyed, _ = analysis["questions"]
    assert (first["difficulty"], first["advice"]) == (0.5, None)
    assert first["wrong_answers"] == [{"text": "B. tempting", "count": 3}]
    assert [wrong["text"] for wrong in second["wrong_answers"]] == ["C. far off", "Not answered."]
    assert miskeyed["advice"] == "check_key"
    assert insights(school, "points")["points"] == []

    exam.mark(students[5], "5", 1)
    exam.mark(students[0], "5", 2)
    publish(exam)
    mastery = insights(school, "points")
    points = [
        (point["name"], round(point["share"], 2), point["weak_students"]) for point in mastery["points"]
    ]
    assert points == [("loops", 0.42, 6), (FORMULA, 0.58, 3), ("lists", 0.58, 3)]
    assert mastery["students"][0] == {
        "student_number": "005",
        "name": "pupil005",
        "share": 0.2,
        "by_point": [0.5, 0, 0],
    }

    trust = insights(school, "drafts")
    figures = ("key", "accepted", "marked", "raised", "lowered", "changed_share", "mean_change")
    assert [tuple(line[name] for name in figures) for line in trust["by_type"] + trust["by_confidence"]] == [
        ("single", 24, 0, 0, 0, None, None),
        ("blank", 2, 4, 1, 0, 0.25, 0.5),
        ("certain", 26, 2, 1, 0, 0.5, 0.5),
        ("low", 0, 2, 0, 0, 0, None),
    ]
    assert insights(school, "waiting") == []


def test_short_answers_count_by_the_point_missed_and_an_unjudged_one_is_no_zero(school, students):
    rubric = [{"point": "A list is mutable", "points": 1}, {"point": "A tuple is hashable", "points": 1}]
    questions = [
        {"id": "1", "type": "short", "text": "Compare them.", "rubric": rubric, "points": 2},
        {"id": "2", "type": "short", "text": "Any thoughts?", "points": 2},
    ]
    sheets = {"001": ["A list is mutable.", "Some."], "002": ["Well, a list is mutable", ""]}
    analysis = SatExam(school, questions, sheets).call("GET", "/insights")
    assert analysis["questions"][0]["wrong_answers"] == [
        {"text": "Nothing was found that is like: A tuple is hashable", "count": 2}
    ]
    assert (analysis["incomplete"], analysis["scores"]["count"], analysis["questions"][1]["answers"]) == (
        1,
        1,
        1,
    )


def test_students_text_stays_text_in_pages_and_exports(school, exam):
    publish(exam)
    for view in ("", "/points"):
        page = school.teacher.page(f"/courses/py/insights{view}")
        assert "=1+&lt;b&gt;1" in page
        assert FORMULA not in page
    address = f"/api/v1/exams/{exam.id}/insights/wrong_answers"
    text = school.teacher.get(f"{address}.csv").content.decode("utf-8-sig")
    assert ["5", f"'{FORMULA}", "2"] in csv.reader(io.StringIO(text))
    sheet = load_workbook(io.BytesIO(school.teacher.get(f"{address}.xlsx").content)).active
    assert [cell.data_type for cell in sheet["B"] if cell.value == FORMULA] == ["s"]
    exam.call("GET", "/insights/other.csv", status=404)


def test_what_waits_is_listed_until_it_is_done(school, students):
    def waiting():
        return {task["kind"]: task["count"] for task in insights(school, "waiting")}

    async def refuse(job):
        raise Refused("insights.no_sheet")

    exam = SatExam(school, QUESTIONS[4:], {"001": ["enumerat"], "002": ["zip"]})
    say(school.student, "What is the exam room?", course="py", agent_type="qa")
    assert waiting() == {"questions": 1, "reviews": 1}
    assert school.teacher.api("GET", "/insights/waiting") == {"py": 2}
    exam.mark(students[0], "5", 1)
    assert waiting() == {"questions": 1, "publishing": 1}
    publish(exam)
    school.student.api("POST", f"/exams/{exam.id}/appeals", {"question_id": "5", "reason": "A slip."})
    assert waiting() == {"questions": 1, "appeals": 1}

    school.teacher.api("POST", f"/exams/{exam.id}/regrade")
    run(school.services.jobs.run_queued({"exam_grading": refuse}))
    assert "There is no such table." in school.teacher.page("/courses/py/insights")
    exam.call("POST", "/regrade")
    assert "failed_job" not in waiting()


@pytest.mark.both_databases
def test_questions_are_grouped_without_their_askers_and_go_with_their_conversation(school, students):
    def ask(person, question):
        say(person, question, course="py", session_id=question, agent_type="qa")

    teach(school, "lists.md", (LESSONS / "en" / "02-lists-and-dictionaries.md").read_text())
    ask(students[1], "What is the difference between a list and a tuple?")
    ask(students[2], "Is a tuple immutable?")
    ask(students[1], "How do I undo a commit in Git?")
    ask(students[2], "How can I undo my last Git commit?")
    ask(school.teacher, "What is Docker?")
    asked = insights(school, "asked")
    [topic], [gap] = asked["topics"], asked["gaps"]
    assert (topic["students"], topic["passage"]["source"]) == (2, "lists.md")
    assert (gap["students"], len(gap["wordings"]), gap["passage"]) == (2, 2, None)
    shown = str(asked) + school.teacher.page("/courses/py/insights/asked")
    assert not any(student.actor.id in shown or student.actor.name in shown for student in students[1:])

    teach(
        school,
        "git.md",
        "# Undoing a commit in Git\n\nTo undo the last commit in Git, run `git revert HEAD`.",
    )
    students[2].api("DELETE", "/conversations/How can I undo my last Git commit%3F")
    [gap] = insights(school, "asked")["gaps"]
    assert (gap["wordings"], gap["passage"]["source"]) == (["How do I undo a commit in Git?"], "git.md")
