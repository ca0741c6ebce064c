"""A teacher imports and edits a paper, and a student sits it."""

import yaml
from playwright.sync_api import expect

QUIZ = b"""# Quiz
1. Which is immutable?
A. list
B. tuple
Answer: B

2. Use ____ to count and ____ to define.
"""


def test_from_import_to_hand_in(school, live, visit, no_encoder):
    live.start()
    page = visit(school.teacher, "/courses/py/exams/new")
    page.get_by_role("tab", name="Import a file").click()
    page.set_input_files("#view-import input", {"name": "quiz.md", "mimeType": "text/plain", "buffer": QUIZ})
    expect(page.locator("#report")).to_contain_text("have no key")
    page.get_by_text("Set the points by question type").click()
    page.get_by_label("Blanks × 1").fill("3")
    expect(page.locator("#summary :checked")).to_have_text("Questions: 2 · Points: 4")
    expect(page.locator("#question-2").get_by_role("spinbutton", name="Points")).to_have_value("3")
    page.get_by_label("Go to a question").select_option(index=2)
    expect(page.locator("#question-2")).to_be_focused()
    page.get_by_role("button", name="Code", exact=True).click()
    card = page.locator("section").last
    card.get_by_label("Text", exact=True).fill("Double a number.")
    card.get_by_role("button", name="Input and output test").click()
    card.get_by_label("Input", exact=True).fill("2")
    card.get_by_label("Expected output").fill("4")
    card.get_by_label("Reference solution").fill("print(3 * int(input()))")
    page.click("#check")
    expect(page.locator("#report")).to_contain_text("does not pass")

    page.get_by_role("tab", name="YAML").click()
    source = page.locator("#view-yaml textarea")
    expect(source).to_be_visible()
    source.fill(source.input_value().replace("3 * int", "2 * int"))
    page.click("#check")
    expect(page.locator("#report")).to_contain_text("passes every test")
    with page.expect_navigation():
        page.click("#save")
    exam = f"/exams/{page.url.rpartition('/')[2]}"
    school.teacher.api("POST", f"{exam}/open")

    page = visit(school.student, f"{exam}/sit")
    page.get_by_label("tuple").check()
    page.get_by_label("Blank 2").fill("def")
    expect(page.locator("#progress option")).to_have_text(
        ["2 of 3 answered", "Question 1", "Question 2", "Question 3 · Not answered"]
    )
    page.locator(".cm-content").focus()
    page.keyboard.type("if True:\nn = int(input())\n")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("print(2 * n)")
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("[data-findings] .ok")).to_be_visible()
    expect(page.locator("#saving")).to_have_text("Saved")
    page.reload()
    expect(page.get_by_label("tuple")).to_be_checked()
    expect(page.get_by_label("Blank 2")).to_have_value("def")
    expect(page.locator("[data-code]")).to_have_value("if True:\n    n = int(input())\n    print(2 * n)")

    page.get_by_text("Upload an answer sheet").click()
    sheet = "3. print(“4”)".encode()
    page.set_input_files("#upload input", {"name": "mine.txt", "mimeType": "text/plain", "buffer": sheet})
    expect(page.locator("#preview")).to_contain_text("Curly quotes were made straight")
    expect(page.get_by_role("button", name="Hand in")).to_have_text("Hand in these answers")  # and no other
    page.get_by_role("button", name="Hand in these answers").click()
    expect(page.locator("#handed-in dl")).to_contain_text('print("4")')


def test_a_save_keeps_every_field_and_a_checked_question_lets_the_exam_open(school, live, visit):
    doubt = {"cause": "unread_gap", "excerpt": "<b>{1:SA:=x}</b>"}
    tests = [{"code": "print(twice(4))\n", "output": "8\n"}, {"call": "ask()", "input": "1\n", "expect": "1"}]
    questions = [
        {"type": "blank", "text": "____ ____ ____", "answer": [["a"], ["3.14"], ["c"]], "to_check": [doubt]}
        | {"weights": [1, 2, 3], "tolerances": [0, 0.005, 0]},
        {"type": "code", "text": "    x = 1\nGo on.", "language": "python", "tests": tests},
        {"type": "single", "text": "Which?", "options": {"A": "  *\n ***", "B": "null"}, "answer": "A"},
        {"type": "blank", "text": "____ ____", "answer": [], "weights": [1, 2]},
    ]
    questions = [{"id": str(number), "points": 1} | one for number, one in enumerate(questions, 1)]
    made = school.teacher.api("POST", "/courses/py/exams", {"paper": {"title": "Q", "questions": questions}})
    live.start()
    page = visit(school.teacher, made["url"])
    expect(page.get_by_role("button", name="Open to students")).to_be_disabled()
    page.get_by_role("link", name="Question 1").click()
    card = page.locator("#question-1")
    expect(card).to_contain_text(doubt["excerpt"])
    expect(page.get_by_label("Code to run afterwards")).to_have_value("print(twice(4))\n")
    card.get_by_role("button", name="Remove").first.click()
    card.locator(".btn.small:not(.ghost)", has_text="Blank").click()
    card.get_by_label("Blank 3").fill("9")
    card.get_by_label("Tolerance").last.fill("0.5")
    card.get_by_role("button", name="I have checked this question").click()
    page.get_by_role("tab", name="YAML").click()
    expect(page.locator("#view-yaml textarea")).to_be_visible()
    page.locator("#view-yaml textarea").press_sequentially(" ")
    page.keyboard.press("Backspace")
    with page.expect_navigation():
        page.click("#save")
    expect(page.get_by_role("button", name="Open to students")).to_be_enabled()

    del questions[0]["to_check"]
    questions[0] |= {"answer": [["3.14"], ["c"], ["9"]], "weights": [2, 3, 1], "tolerances": [0.005, 0, 0.5]}
    saved = school.teacher.get(f"/api/v1{made['url']}/paper.yaml").text
    assert yaml.safe_load(saved)["questions"] == questions


def test_a_type_or_a_field_that_the_page_does_not_know_is_kept(school, live, visit):
    questions = [
        {"id": "1", "type": "matching", "text": "Pair them.", "points": 1, "pairs": [["a", "b"]]},
        {"id": "2", "type": "true_false", "text": "So?", "points": 1, "answer": True, "penalty": 0.5},
    ]
    live.start()
    page = visit(school.teacher, "/courses/py/exams/new")
    page.route(
        "**/papers/import", lambda route: route.fulfill(json={"paper": {"questions": questions}, "notes": []})
    )
    page.get_by_role("tab", name="Import a file").click()
    page.set_input_files("#view-import input", {"name": "quiz.md", "mimeType": "text/plain", "buffer": QUIZ})
    expect(page.locator("#question-1").get_by_label("Type")).to_have_value("matching")
    for question in questions:
        question["points"] = 3
        page.locator(f"#question-{question['id']}").get_by_role("spinbutton", name="Points").fill("3")
    page.get_by_role("tab", name="YAML").click()
    source = page.locator("#view-yaml textarea")
    expect(source).to_be_visible()
    assert yaml.safe_load(source.input_value())["questions"] == questions


def test_a_question_keeps_what_it_can_when_its_type_changes(school, live, visit):
    questions = [
        {"type": "single", "text": "Which?", "options": {"A": "x", "B": "y"}, "answer": "B", "points": 1},
        {"type": "short", "text": "Write it.", "reference": "print(1)", "points": 1},
    ]
    made = school.teacher.api("POST", "/courses/py/exams", {"paper": {"title": "Q", "questions": questions}})
    live.start()
    page = visit(school.teacher, f"{made['url']}/edit")
    page.locator("#question-1").get_by_label("Type").select_option("multiple")
    page.get_by_label("A is right").check()
    page.get_by_label("Part marks if some are missed").check()
    page.locator("#question-2").get_by_label("Type").select_option("code")
    with page.expect_navigation():
        page.click("#save")
    choice, program = yaml.safe_load(school.teacher.get(f"/api/v1{made['url']}/paper.yaml").text)["questions"]
    assert (choice["type"], choice["answer"], choice["partial_credit"]) == ("multiple", ["A", "B"], True)
    assert (program["type"], program["solution"]) == ("code", "print(1)")
