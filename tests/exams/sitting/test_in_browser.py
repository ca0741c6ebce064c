"""The exam page, through a lost network, an ended login, two tabs and a moving deadline."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.support.cut import Line
from tests.support.live import wait_until
from tests.support.school import PASSWORD
from tests.support.sitting import OpenExam, in_seconds

pytestmark = pytest.mark.usefixtures("no_encoder")


def essay(page):
    return page.locator("[data-question='3'] textarea")


def is_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def look_at(page):
    """As when the student turns to the tab, which saves waiting for its next poll."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def another_tab(page, path):
    tab = page.context.new_page()
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto(path)
    return tab


def log_in_as(page, person, services):
    login = services.logins.start_login(person.actor)
    page.context.add_cookies([{"name": "studyhall_login", "value": login, "url": urljoin(page.url, "/")}])


def test_answers_typed_with_no_network_outlive_the_page_and_are_nobody_elses(school, live, browser, visit):
    exam, services = OpenExam(school), school.services
    sit = f"{exam.url}/sit"
    with Line(live.start()) as line:
        page = browser.open(line.url, login=services.logins.start_login(school.student.actor))
        page.goto(sit)
        line.loses_replies = True
        essay(page).fill("Saved unheard")
        wait_until(lambda: exam.saved() == {"3": "Saved unheard"})
        line.is_cut, line.loses_replies = True, False
        essay(page).fill("Saved unheard, then typed offline")
        page.get_by_label("tuple").check()
        expect(page.locator("#saving")).to_contain_text("kept in this browser")
        log_in_as(page, exam.students[1], services)
        context = page.context
        page.close()

        line.is_cut = False
        page = context.new_page()
        page.goto(sit)
        page.get_by_label("list").check()
        is_saved(page)
        assert essay(page).input_value() == "" and exam.saved(1) == {"1": "A"}

        log_in_as(page, school.student, services)
        page.reload()
        expect(essay(page)).to_have_value("Saved unheard, then typed offline")
        is_saved(page)
        assert exam.saved() == {"1": "C", "3": "Saved unheard, then typed offline"}
        assert page.evaluate("localStorage.length") == 0

        line.is_cut = True
        essay(page).fill("Typed in the last minute")
        expect(page.locator("#saving")).to_contain_text("kept in this browser")
        page.close()
        exam.call("POST", "/close")
        line.is_cut = False
        page = context.new_page()
        page.goto("/exams")  # any page sends it
        expect(page.locator("#toasts")).to_contain_text("your teacher decides")
        page.goto(sit)
        expect(page.locator("#late")).to_contain_text("too late: 3")

    teacher = visit(school.teacher, exam.url)
    expect(teacher.locator("#late .answer")).to_have_text(
        ["Saved unheard, then typed offline", "Typed in the last minute"]
    )
    teacher.get_by_role("button", name="Accept the late answers").click()
    expect(teacher.locator("#late")).to_have_count(0)
    assert exam.handed_in() == {"1": "C", "3": "Typed in the last minute"}


def test_an_open_page_follows_the_opening_an_extension_an_ended_login_and_the_close(school, live, visit):
    exam = OpenExam(school, opens_at=in_seconds(3000), deadline=in_seconds(3600))
    live.start()
    page = visit(school.student, f"{exam.url}/sit")
    expect(page.get_by_text("has not opened yet")).to_be_visible()
    exam.call("PUT", "/schedule", {"deadline": in_seconds(3600)})
    expect(page.locator("#clock")).to_contain_text("00:59")  # by its own polling

    exam.call("PUT", f"/extensions/{school.student.actor.id}", {"deadline": in_seconds(7200)})
    look_at(page)
    expect(page.locator("#clock")).to_contain_text("01:59")
    expect(page.locator("#toasts")).to_contain_text("The deadline is now")

    page.context.clear_cookies()
    essay(page).fill("Typed while logged out")
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Not now").click()
    page.locator("#logged-out button").click()
    dialog.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    is_saved(page)
    expect(page.locator("#logged-out")).to_be_hidden()

    exam.call("PUT", "/paper", {"paper": exam.paper | {"instructions": "Read on."}, "revision": 1})
    look_at(page)
    page.get_by_role("button", name="Show the new paper").click()
    expect(page.get_by_text("Read on.")).to_be_visible()

    exam.call("POST", "/close")
    look_at(page)
    expect(page.locator("#handed-in")).to_contain_text("Typed while logged out")
    expect(page.locator("#answers")).to_have_count(0)


def test_a_page_left_open_shows_nothing_of_the_next_person_to_log_in(school, live, visit):
    exam = OpenExam(school)
    exam.save("3", "The classmate's own", by=1)
    live.start()
    page = visit(school.student, f"{exam.url}/sit")
    log_in_as(page, exam.students[1], school.services)
    look_at(page)
    expect(page.get_by_role("dialog")).to_contain_text("Log in again as student")
    assert essay(page).input_value() == ""
    log_in_as(page, school.student, school.services)
    look_at(page)
    expect(page.get_by_role("dialog")).to_have_count(0)
    essay(page).fill("Mine")
    is_saved(page)
    assert (exam.saved(0), exam.saved(1)) == ({"3": "Mine"}, {"3": "The classmate's own"})


def test_with_two_tabs_what_is_handed_in_is_what_is_on_the_screen(school, live, visit):
    exam = OpenExam(school)
    exam.send_file("1. 选Ｂ\n2. len, def\n3. From the file")
    live.start()
    page = visit(school.student, f"{exam.url}/sit")
    expect(page.get_by_label("set")).to_be_checked()
    expect(page.get_by_label("Blank 2")).to_have_value("def")

    page.route("**/news", lambda route: route.abort())  # so that it does not hear of the other tab too soon
    other = another_tab(page, f"{exam.url}/sit")
    essay(other).fill("From the other tab")
    other.get_by_label("tuple").check()
    is_saved(other)
    essay(page).fill("From this tab")
    expect(page.locator("#saving")).to_contain_text("Choose between")
    page.unroute("**/news")
    look_at(page)
    expect(page.locator("[data-dispute]")).to_contain_text("From the other tab")
    expect(page.get_by_label("tuple")).to_be_checked()
    page.locator("#hand-in").click()
    expect(page.locator("#toasts")).to_contain_text("Choose between")
    page.get_by_role("button", name="Keep the answer above").click()
    is_saved(page)

    page.route("**/hand-in*", lambda route: (exam.save("1", "D"), route.continue_()), times=1)
    page.locator("#hand-in").click()
    expect(page.locator("#toasts")).to_contain_text("Nothing was handed in")
    expect(page.get_by_label("dict")).to_be_checked()
    with page.expect_navigation():
        page.locator("#hand-in").click()
    assert exam.handed_in() == {"1": "D", "2": "len, def", "3": "From this tab"}


def test_the_editor_keeps_letters_and_numbers_that_students_have_seen(school, live, visit):
    exam = OpenExam(school)
    exam.hand_in("C", "", "Plates in a pile.")
    live.start()
    page = visit(school.teacher, f"{exam.url}/edit")
    choice = page.locator("#question-1")
    choice.get_by_role("button", name="Remove").first.click()
    choice.get_by_role("button", name="Option").click()
    expect(choice.locator("fieldset b")).to_have_text(["B", "C", "D", "E"])
    choice.locator("fieldset textarea").last.fill("bytearray")
    page.locator("#question-2").get_by_label("Text", exact=True).fill(
        "Count with ____; a function needs ____."
    )
    page.locator("#question-3").get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Short answer", exact=True).click()
    card = page.locator("#question-4")
    card.get_by_label("Text", exact=True).fill("What is a stack?!")
    card.get_by_label("Number").fill("3")
    page.click("#save")
    expect(page.locator("#report")).to_contain_text("belongs to the question that you deleted")
    card.get_by_label("Number").fill("4")
    asked = []
    page.on("dialog", lambda dialog: asked.append(dialog.message))
    with page.expect_navigation():
        page.click("#save")
    assert len(asked) == 1 and asked[0].startswith("Question 2 has changed")
    assert wait_until(lambda: exam.answers("1")[0]["draft"])["score"] == 2
    assert exam.handed_in() == {"1": "C"}
