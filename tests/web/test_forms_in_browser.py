"""What the shared forms do for people: they lose nothing, and speak of what is on the page."""

from playwright.sync_api import expect

from tests.support.school import PASSWORD


def test_a_teacher_on_a_phone_loses_no_password_and_no_draft(no_encoder, school, live, visit):
    for question in ("第一问", "第二问"):
        school.services.questions.add(school.student.actor, school.course.id, question, "unhelpful", "")
    live.start()
    page = visit(school.teacher, "/courses/py/people", language="zh", phone=True)
    asked = []
    page.on("dialog", lambda dialog: asked.append(dialog.message))

    def enrol(*numbers):
        rows = "学号,姓名\n" + "".join(f"{number},示例学生\n" for number in numbers)
        roster = {"name": "a.csv", "mimeType": "text/csv", "buffer": rows.encode()}
        page.locator("input[type=file]").set_input_files(roster)
        expect(page.locator("#slips .slip")).to_have_count(len(numbers))

    def close_slips():
        with page.expect_event("load"):
            page.locator("#slips [data-closes]").click()

    enrol("2027010001", "2027010002")
    with page.expect_download() as saved:
        page.get_by_role("link", name="保存为文件").click()
    password = page.locator("[data-part=password]").last.inner_text()
    assert f"用户名: 2027010002\n密码: {password}" in saved.value.path().read_text(encoding="utf-8-sig")
    close_slips()
    assert asked == []
    enrol("2027010003", "2027010004")
    close_slips()
    assert len(asked) == 1 and "还没有打印或保存" in asked[0]

    assert page.locator(".card.flush").evaluate("table => table.scrollWidth <= table.clientWidth")
    page.get_by_role("searchbox").fill("nobody")
    expect(page.get_by_text("没有匹配的内容")).to_be_visible()

    page.goto("/courses/py/questions")
    expect(page.locator(".tabs [aria-current] .badge")).to_have_text("2")
    first, second = (page.locator("article", has_text=question) for question in ("第一问", "第二问"))
    first.locator("textarea").fill("写了一半")
    second.locator("textarea").fill("答完了")
    second.get_by_role("button", name="发送回复").click()
    expect(page.locator(".tabs [aria-current] .badge")).to_have_text("1")
    expect(first.locator("textarea")).to_have_value("写了一半")


def test_a_newcomer_reaches_the_page_they_wanted_and_errors_name_its_labels(
    no_encoder, school, live, browser
):
    slip = school.admin.api("POST", "/users", {"username": "new", "role": "admin"})
    live.start()
    page = browser.open(live.url, language="zh")
    page.goto("/usage")
    page.get_by_label("用户名").fill("new")
    page.get_by_label("密码").fill(slip["password"])
    page.keyboard.press("Enter")
    page.get_by_label("新密码").fill(PASSWORD)
    page.get_by_role("button", name="显示输入的内容").click()
    expect(page.get_by_label("新密码")).to_have_attribute("type", "text")
    page.get_by_role("button", name="保存").click()

    quota = page.get_by_label("每名学生的 token 数")
    quota.fill("9" * 14)
    page.get_by_role("button", name="保存").click()
    expect(page.get_by_role("alert")).to_contain_text("“每名学生的 token 数”太大")
    expect(quota).to_be_focused()
