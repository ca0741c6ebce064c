import shutil

from playwright.sync_api import expect, sync_playwright

from studyhall.codedocs.pipeline import document
from tests.support.programs import require

LABEL = "</script><img src=x>"


def test_the_view_searches_draws_and_keeps_text_as_text(repo, out):
    require("chromium")
    page_file = repo / "web/src/views/Loans.vue"
    escaped = LABEL.replace("<", "&lt;")
    page_file.write_text(page_file.read_text("utf-8").replace(">归还<", f">{escaped}<"), encoding="utf-8")
    assert not document(repo, out).failures
    assert "\\<img" in next(out.glob("business/desk-*")).read_text("utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((out / "index.html").as_uri())
        page.get_by_role("searchbox").fill("应还日期")
        page.locator("main").get_by_role("link", name="loan", exact=True).click()
        expect(page.locator("main table").first).to_contain_text(LABEL)
        page.get_by_role("link", name="借出").click()
        expect(page.locator("svg")).to_contain_text("LoanService.lend")
        assert page.locator("img").count() == 0
