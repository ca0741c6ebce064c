from playwright.sync_api import expect


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_a_teacher_uploads_replaces_and_opens_a_passage(school, no_encoder, live, visit):
    live.start()
    page = visit(school.teacher, "/courses/py/material")
    expect(page.get_by_text("No material yet")).to_be_visible()

    page.set_input_files("[name=files]", [file("notes.md", "# Notes\n\nOld words."), file("empty.txt", "")])
    expect(page.get_by_text("One file was not added")).to_be_visible()

    filler = "".join(f"## Part {n}\n\nNothing much.\n\n" for n in range(200))
    page.get_by_label("Replace with a new version: notes.md").click()
    page.set_input_files(
        "#replace [name=file]", file("book.md", f"# Book\n\n{filler}## End\n\nOtters float.")
    )
    expect(page.get_by_role("link", name="Book", exact=True)).to_be_visible()

    page.fill("[name=q]", "do otters float?")
    page.keyboard.press("Enter")
    page.locator(".hit").first.click()
    expect(page.locator("#cited")).to_contain_text("Otters float.")
    expect(page.locator("#cited")).to_be_in_viewport()
