"""What a student has typed, in the chat or an interview, outlives the page, the network and the login."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete

from studyhall.accounts.tables import Credential
from tests.support.chat import teach
from tests.support.cut import Line
from tests.support.live import wait_until
from tests.support.model_server import Reply
from tests.support.school import PASSWORD

ANSWER = "I am a student, and I write Python."
QUESTION = "Why do sea otters hold hands?"


@pytest.fixture
def line(no_encoder, school, live):
    teach(school, "otters.md", "# Otters\n\nSea otters hold hands so as not to drift apart.")
    with Line(live.start()) as line:
        yield line


@pytest.fixture
def page(line, school, browser):
    return browser.open(line.url, login=school.services.logins.start_login(school.student.actor))


def end_logins(school):
    with school.services.db.write(school.tenant_id) as session:
        session.execute(delete(Credential).where(Credential.kind == "login"))


def log_in_again(page):
    page.locator("#login-again input").fill(PASSWORD)
    page.keyboard.press("Enter")


def send_in_vain(page):
    page.locator("textarea").press("Enter")
    expect(page.locator(".notice.bad").last).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def test_an_interview_answer_is_never_lost_and_never_counts_twice(school, line, page):
    address = f"/interviews/{school.student.api('POST', '/interviews', {})['id']}"
    box, own, warning = page.locator("textarea"), page.locator(".speech.you"), page.locator("#earlier")

    def answers():
        return [turn["answer"] for turn in school.student.api("GET", address)["turns"][:-1]]

    def lose_the_reply_to(text):
        box.fill(text)
        line.loses_replies = True
        send_in_vain(page)
        line.loses_replies = False
        assert answers()[-1] == text

    page.goto(address)
    box.fill(ANSWER)
    line.is_cut = True
    send_in_vain(page)
    line.is_cut = False
    page.reload()
    expect(box).to_have_value(ANSWER)
    assert answers() == []

    end_logins(school)
    box.press("Enter")
    log_in_again(page)
    expect(box).to_have_value("")
    assert answers() == [ANSWER]

    lose_the_reply_to("Yes.")
    box.press("Enter")
    expect(box).to_have_value("")
    lose_the_reply_to("No.")
    page.reload()
    expect(own).to_have_count(3)
    expect(box).to_have_value("")

    lose_the_reply_to("Lists.")
    box.fill("Lists, and tuples.")
    page.reload()
    expect(warning).to_be_visible()
    expect(page.locator(".speech.interviewer").last).to_be_in_viewport()
    expect(box).to_have_value("Lists, and tuples.")
    assert answers() == [ANSWER, "Yes.", "No.", "Lists."]


def test_a_chat_message_is_kept_for_its_writer_alone(school, line, page):
    box = page.locator("textarea")

    def become(person):
        login = school.services.logins.start_login(person.actor)
        page.context.add_cookies([{"name": "studyhall_login", "value": login, "url": line.url}])
        page.goto("/chat")

    page.goto("/chat")
    box.fill(QUESTION)
    line.is_cut = True
    send_in_vain(page)
    line.is_cut = False
    become(school.add("classmate"))
    expect(box).to_have_value("")
    become(school.student)
    expect(box).to_have_value(QUESTION)

    end_logins(school)
    box.press("Enter")
    log_in_again(page)
    expect(page.locator("[data-turn]")).to_contain_text("drift")
    box.fill("And bea")
    page.reload()
    expect(box).to_have_value("And bea")
    page.goto("/chat")
    expect(box).to_have_value("")


def test_a_first_message_outlives_a_server_that_dies_answering_it(model, school, live, page):
    model.always(Reply("It begins like this, and goes on", pace=0.05, hang=True))
    box = page.locator("textarea")
    page.goto("/chat")

    def begin():
        box.press("Enter")
        expect(page.locator(".answer")).to_contain_text("It begins")

    box.fill(QUESTION)
    begin()
    live.restart()
    page.reload()
    expect(box).to_have_value(QUESTION)

    begin()
    address = page.url
    page.goto("/account")
    wait_until(lambda: school.student.api("GET", "/conversations"))
    page.goto(address)
    expect(page.locator(".said")).to_have_text(QUESTION)
    expect(box).to_have_value("")
