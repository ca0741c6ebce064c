"""The code editor, as a student and a teacher use it."""

import base64
import random

import yaml
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from studyhall.core.messages import PACKAGE_ROOT
from studyhall.exams.papers.program_files import as_binary, files_in, is_file_name, joined_files
from tests.support.exams import SatExam

PEOPLE = "CREATE TABLE people (name TEXT, age INT); INSERT INTO people VALUES ('Al', 30), (NULL, 9);"
SERIOUS = """async () => (await axe.run({ preload: false })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => id + nodes[0].html)"""
BOTH_WAYS = """async ([address, texts]) => {
  const { filesIn, isFileName, joinedFiles } = await import(address);
  const pairs = (text) => filesIn(text).map((file) => [file.name, file.text]);
  const twice = (text) => joinedFiles([{ name: "2", text }, { name: "1", text }]);
  return texts.map((text) => [isFileName(text), pairs(text), twice(text)]);
}"""


def upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_the_page_and_the_server_agree_on_the_form_of_files(browser):
    pieces = [
        "==> a <==",
        "==> 图.py <==\n",
        "==> ",
        " <==",
        "=",
        "\n",
        "\n",
        "\r",
        "\u2028",
        "a" * 40,
        "𠀀" * 40,
    ]
    pieces += [*"/.-$ (+²é\u0301_*", "$&"]
    draw = random.Random(1)
    texts = ["".join(draw.choices(pieces, k=draw.randint(0, 7))) for _ in range(1500)]
    texts += [f"==> a <==\n{text}" for text in texts]
    script = (PACKAGE_ROOT / "exams/code_editor/static/program-files.js").read_bytes()
    address = f"data:text/javascript;base64,{base64.b64encode(script).decode()}"
    assert browser.open(None).evaluate(BOTH_WAYS, [address, texts]) == [
        [is_file_name(text), [*map(list, files_in(text).items())], joined_files({"2": text, "1": text})]
        for text in texts
    ]


def test_a_teacher_sets_files_and_a_student_answers_in_several(school, live, visit):
    long = "1 " * 200_000
    tests = [{"input": long, "output": "x", "hidden": True}]
    tests += [{"input": str(number), "output": str(2 * number)} for number in range(24)]
    checker = {"source": "print()", "arguments": ["kept"]}
    question = {"type": "code", "text": "Double.", "language": "python", "points": 1, "checker": checker}
    query = {"type": "code", "text": "Adults.", "language": "sql", "points": 1, "setup": PEOPLE}
    query["solution"] = "SELECT name FROM people WHERE age >= 18"
    paper = {"title": "Q", "questions": [question | {"tests": tests}, query]}
    exam = school.teacher.api("POST", "/courses/py/exams", {"paper": paper})["url"]
    live.start()
    page = visit(school.teacher, f"{exam}/edit")
    expect(page.locator(".paper-test")).to_have_count(10)
    expect(page.locator("textarea[readonly] + small")).to_contain_text("400 kB")
    page.get_by_role("button", name="Later tests").click()
    page.get_by_label("Expected output").first.fill("18\n")
    page.get_by_text("Test files and support files").click()
    given = page.locator(".field", has_text="Files that the program needs")
    given.locator("[type=file]").set_input_files([upload("a.bin", b"\0\xff"), upload("b.txt", b"two\r\n")])
    expect(given.get_by_role("tab")).to_have_text(["a.bin", "b.txt"])
    page.get_by_text("Knowledge points and more").first.click()
    page.get_by_label("Compare the output").select_option("tokens")
    page.get_by_label("The checker's code").fill("print(1)")
    page.evaluate(AXE_SCRIPT)
    assert page.evaluate(SERIOUS) == []
    with page.expect_navigation():
        page.click("#save")
    saved, _ = yaml.safe_load(school.teacher.get(f"/api/v1{exam}/paper.yaml").text)["questions"]
    tests[10]["output"] = "18\n"
    assert (saved["tests"], saved["compare"]) == (tests, "tokens")
    assert saved["checker"] == checker | {"source": "print(1)"}
    assert saved["files"] == {"a.bin": as_binary(b"\0\xff"), "b.txt": "two\r\n"}

    school.teacher.api("POST", f"{exam}/open")
    page = visit(school.student, f"{exam}/sit", phone=True)
    code, sitting = page.locator(".cm-content").first, f"{exam}/sitting"

    def answer():
        expect(page.locator("#saving")).to_have_text("Saved")
        return school.student.api("GET", sitting)["saved"]["1"]

    code.click()
    page.keyboard.type("import twice # ")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "jia", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send("Input.insertText", {"text": "加"})
    page.locator(".code-keys").get_by_role("button", name=":").click()
    first = "import twice # 加:"
    expect(code.locator(".tok-keyword")).to_have_text("import")
    assert answer() == first

    page.get_by_role("button", name="Add a file").click()
    for name, fault in (("../x", "cannot name a file"), ("b.txt", "already")):
        page.get_by_label("File name").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".code-naming")).to_contain_text(fault)
    page.get_by_label("File name").fill("twice.py")
    page.keyboard.press("Enter")
    second = f"print(2 * int(input()))\nprint(nothing)  # {'long ' * 30}"
    page.keyboard.insert_text(second)
    page.get_by_role("tab", name="b.txt").click()
    code.press("x")
    expect(code).to_have_text("two")
    page.get_by_text("Run with your own input").click()
    page.get_by_label("What the program reads").fill("21")
    page.get_by_role("button", name="Run", exact=True).first.click()
    expect(page.locator("[data-findings] pre").first).to_have_text("42", timeout=60_000)
    expect(page.locator(".code-error-line")).to_contain_text("print(nothing)")
    expect(page.locator(".code-error-note")).to_contain_text("NameError")
    assert answer() == joined_files({"main.py": first, "twice.py": second})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert code.evaluate("box => getComputedStyle(box).fontSize") == "16px"
    page.evaluate(AXE_SCRIPT)
    assert page.evaluate(SERIOUS) == []

    code.press("Control+Home")
    code.press("Enter")
    expect(page.locator(".cm-line").nth(2)).to_contain_class("code-error-line")
    code.press("Control+End")
    code.press("x")
    expect(page.locator(".code-error-line, .code-error-note")).to_have_count(0)
    page.get_by_role("button", name="Delete this file").click()
    assert answer() == first

    card = page.locator("[data-question='2']")
    expect(card.locator(".row-tables td")).to_have_text(["Al", "30", "NULL", "9"])
    card.locator(".cm-content").fill("SELECT name FROM people")
    card.get_by_role("button", name="Run", exact=True).click()
    expect(card.locator("[data-findings] .null")).to_have_count(1, timeout=60_000)
    card.get_by_role("button", name="Run the tests").click()
    expect(card.locator(".differs td")).to_have_text(["≠", "NULL"], timeout=60_000)
    card.locator(".cm-content").fill("SELECT name\nFROM nobody")
    card.get_by_role("button", name="Run", exact=True).click()
    expect(card.locator(".code-error-place")).to_have_text("nobody", timeout=60_000)

    elsewhere = joined_files({"b.py": "1", "a.py": "2"})
    school.student.api("PUT", f"{sitting}/answer", {"question_id": "1", "text": elsewhere})
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_role("tab")).to_have_text(["b.py", "a.py", "a.bin", "b.txt"])

    page.route("**/codemirror.js", lambda route: route.abort())
    page.reload()
    page.locator("[data-code]").first.fill("print(1)")
    assert answer() == "print(1)"


def test_a_retry_keeps_its_typing_and_a_wide_table_is_shown_whole(school, live, visit):
    columns = ", ".join(f"column_number_{number} INT" for number in range(4))
    query = {"id": "1", "type": "sql", "text": "Adults.", "points": 1, "solution": "SELECT age FROM people"}
    query["setup"] = f"{PEOPLE} CREATE TABLE wide ({columns});"
    assert school.student
    exam = SatExam(school, [query], {"001": ["SELECT name FROM people"]})
    exam.mark(school.student, "1", 0)
    exam.publish()
    live.start()
    page = visit(school.student, f"/notebook/{exam.id}?question_id=1")
    clipped = "boxes => boxes.map((box) => box.scrollWidth > box.clientWidth)"
    assert page.locator(".row-tables figure > div").evaluate_all(clipped) == [False, False]
    page.locator(".cm-content").fill("SELECT age")
    page.reload()
    expect(page.locator(".cm-content")).to_have_text("SELECT age")
