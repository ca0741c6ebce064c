"""A whole term, in which each part of the product feeds the next."""

from playwright.sync_api import expect

from studyhall.demo.course import LESSONS
from tests.support.exams import single
from tests.support.files import zip_of
from tests.support.projects import sample_files

QUESTIONS = [
    single("1", "dictionaries", text="What does reading a missing key of a dictionary raise?"),
    single("2", "lists"),
]


def upload_project(page):
    zipped = {"name": "library.zip", "mimeType": "application/zip", "buffer": zip_of(sample_files())}
    page.locator("input[type=file]").set_input_files(zipped)
    expect(page.get_by_text("3 tables")).to_be_visible(timeout=120_000)


def ask(page, question):
    page.goto("/chat?course=py")
    page.get_by_role("textbox").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator('.answer a[href="#source-1"]').first).to_be_visible()
    return page.locator(".answer")


def skip_to(page, stage):
    """Skips the interviewer's questions until the stage comes."""
    while page.locator(".stages [aria-current]").get_attribute("data-stage") != stage:
        with page.expect_response("**/api/v1/interviews/**"):
            page.locator("[data-action=skip]").click()
        expect(page.locator("#reply")).not_to_have_attribute("aria-busy", "true")


def test_a_term(no_encoder, school, live, visit):
    exam = school.teacher.api(
        "POST", "/courses/py/exams", {"paper": {"title": "Quiz", "questions": QUESTIONS}}
    )
    school.teacher.api("POST", f"{exam['url']}/open")
    live.start()

    teacher = visit(school.teacher, "/courses/py/material")
    teacher.locator("input[type=file]").first.set_input_files(LESSONS / "en" / "02-lists-and-dictionaries.md")
    expect(teacher.get_by_role("link", name="02-lists-and-dictionaries.md").first).to_be_visible()
    teacher.goto("/courses/py/projects")
    upload_project(teacher)

    student = visit(school.student, "/projects")
    upload_project(student)
    expect(ask(student, "What is the difference between a list and a tuple?")).to_contain_text("immutable")
    expect(ask(student, "Which tables does POST /loans write?")).to_contain_text("book")

    student.goto(f"{exam['url']}/sit")
    student.locator("[data-question='1']").get_by_text("tempting").click()
    student.locator("[data-question='2']").get_by_text("right").click()
    student.locator("#hand-in").click()
    expect(student.locator("#handed-in")).to_be_attached()

    teacher.goto(exam["url"])
    teacher.get_by_role("button", name="Publish marks").click()
    expect(teacher.locator(".page-head .badge")).to_have_text("Published")
    student.goto(f"{exam['url']}/results")
    student.get_by_text("Appeal", exact=False).first.click()
    student.locator("[name=reason]").fill("B looked right.")
    student.locator("form[data-api$=appeals] button").click()
    expect(student.locator(".notice.info")).to_contain_text("B looked right.")

    teacher.goto("/courses")
    teacher.get_by_text("1 waiting for you").click()
    teacher.get_by_role("link", name="Insights").click()
    expect(teacher.locator("#waiting")).to_contain_text("1 appeal")
    expect(teacher.locator("#questions .measure").first).to_contain_text("B. tempting")
    teacher.get_by_role("link", name="Knowledge points").click()
    expect(teacher.locator("#points .cell.bad").first).to_contain_text("dictionaries")
    with teacher.expect_download() as export:
        teacher.locator("#points").get_by_text("CSV").click()
    assert "dictionaries,1,0.0" in export.value.path().read_text(encoding="utf-8-sig")
    teacher.get_by_role("link", name="What students ask").click()
    expect(teacher.locator("#topics")).to_contain_text("between a list and a tuple")

    student.get_by_role("link", name="Notebook").click()
    student.locator("#weak-points .passage").click()
    expect(student.get_by_role("region", name="The cited passage")).to_contain_text("KeyError")
    student.go_back()
    student.get_by_role("link", name="Try again").click()
    student.locator("[data-question]").get_by_text("right").click()
    student.get_by_role("button", name="Check my answer").click()
    expect(student.locator("#outcome")).to_contain_text("Solved")
    student.get_by_role("link", name="Back to the notebook").click()
    expect(student.locator("#weak-points")).to_contain_text("Practised")

    student.get_by_role("link", name="Mock interview").click()
    student.wait_for_load_state()
    student.locator("form[data-api$=interviews] button").click()
    skip_to(student, "technical")
    expect(student.locator("#talk")).to_contain_text("“dictionaries”")
    skip_to(student, "project")
    expect(student.locator("#talk")).to_contain_text("/loans")
