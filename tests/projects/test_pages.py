from playwright.sync_api import expect

from tests.support.files import zip_of
from tests.support.projects import sample_files


def test_a_teacher_uploads_a_project_and_browses_its_documents(no_encoder, school, live, visit):
    teacher = school.teacher
    live.start()
    page = visit(teacher, "/courses/py/projects", language="zh")

    zipped = {"name": "library.zip", "mimeType": "application/zip", "buffer": zip_of(sample_files())}
    page.locator("input[type=file]").set_input_files(zipped)
    expect(page.get_by_text("3 张表")).to_be_visible(timeout=90_000)

    page.get_by_role("link", name="library").click()
    expect(page.frame_locator("iframe").locator("#contents")).to_contain_text("借阅管理")
    page.get_by_role("link", name="文档", exact=True).click()
    page.get_by_role("link", name="流通").click()
    expect(page.locator("article")).to_contain_text("该读者已被停借")
