from playwright.sync_api import expect

from studyhall.demo.resumes import SAMPLES


def upload(page, name):
    page.set_input_files("#upload input[type=file]", SAMPLES / name)
    with page.expect_navigation():
        page.click("#upload button")


def reply(page, act):
    spoken = page.locator(".speech.interviewer")
    before = spoken.count()
    act()
    expect(spoken).to_have_count(before + 1)


def test_from_the_chat_through_both_sides_of_the_gate_to_the_report(no_encoder, school, live, visit):
    live.start()
    page = visit(school.student, "/chat", language="zh")
    page.fill("textarea", "帮我准备求职")
    page.press("textarea", "Enter")
    page.locator("a[href='/prepare']").first.click()

    upload(page, "first-draft.md")
    expect(page.locator(".step[aria-current]")).to_contain_text("请先修改")
    expect(page.locator("#mend li")).to_have_count(3)
    expect(page.locator("#begin")).to_have_count(0)

    upload(page, "示例简历.md")
    page.click("#begin button")
    expect(page.locator("#talk")).to_contain_text("校园二手书平台")
    box = page.locator("textarea")
    box.fill("我学了一年 Java，做过<b>二手书</b>平台，希望做后端。")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(page.locator(".speech.you")).to_have_count(0)
    reply(page, lambda: box.press("Enter"))
    expect(page.locator(".speech.you")).to_contain_text("<b>二手书</b>")

    live.restart()
    page.goto("/prepare")
    page.get_by_role("link", name="继续面试").click()
    expect(page.locator(".stages [aria-current]")).to_have_text("技术问答")
    for action in ["repeat"] + ["skip"] * 6:
        reply(page, page.locator(f"[data-action={action}]").click)
    page.get_by_role("link", name="查看报告").click()
    expect(page.locator("article.review")).to_have_count(6)

    page.goto("/prepare")
    expect(page.locator(".step[aria-current]")).to_contain_text("查看报告")
