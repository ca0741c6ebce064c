import pytest
from playwright.sync_api import expect

from tests.support.live import LiveServer
from tests.support.sure_drafts import WITH_STAND_IN, ScriptedClass, answers


@pytest.fixture
def live(database, tmp_path):
    server = LiveServer(tmp_path / "server.log", program=WITH_STAND_IN)
    yield server
    server.kill()


def test_the_queue_reorders_below_a_half_typed_comment_and_a_withdrawal_is_told(
    no_encoder, school, live, visit, monkeypatch
):
    doubts = {text: 10 - place for place, text in enumerate(answers(6))}
    exam = ScriptedClass(
        school, monkeypatch, [*doubts, "Sure 0", "Sure 1", "Sure 2"], answers(9, "Other"), doubts=doubts
    )
    for text in answers(3, "Sure"):
        exam.give(text, 8)
    exam.agree("2")
    school.run_jobs()
    live.start()
    page = visit(school.teacher, f"/exams/{exam.id}/review")
    texts = page.locator("form.review .answer")
    expect(texts).to_have_text(answers(6))

    exam.doubt({text: place for place, text in enumerate(answers(6))})
    exam.give("Reason 3", 8)  # in another tab
    page.keyboard.type("\ncHalf typ")
    expect(texts).to_have_text([f"Reason {number}" for number in (0, 1, 5, 4, 2)])
    expect(page.locator("[data-count=uncertain]")).to_have_text("4")
    page.keyboard.type("ed\n")
    expect(page.locator("[data-status]").nth(1)).to_have_text("Saved")
    expect(page.locator("[name=score]").nth(2)).to_be_focused()
    assert [one["comment"] for one in exam.answers() if one["answer"] == "Reason 1"] == ["Half typed"]

    page = visit(school.teacher, f"/exams/{exam.id}/review?view=question&of=2", language="zh", phone=True)
    expect(page.locator("[data-status]")).to_have_text(["有把握"] * 6 + ["已评分"] * 3)
    page.get_by_role("button", name="零分").first.click()
    expect(page.locator("#toasts")).to_contain_text("第 2 题有把握的初评已退回复核")
    expect(page.locator("#checks")).to_contain_text("你核对了 7 个有把握的初评，改动了 1 个")
    expect(page.locator("[data-status]")).to_have_text(["已保存"] + ["待复核"] * 5 + ["已评分"] * 3)
    expect(page.locator("form.review .answer").nth(1)).to_be_in_viewport()
