import pytest

from studyhall.encoder import check_entailer, load_entailer
from tests.support.judging import entailer


@pytest.mark.parametrize(
    ("premise", "claim", "kind"),
    [
        ("The function returns a new sorted list.", "The function returns a list.", "follows"),
        ("The function returns a new sorted list.", "The function returns nothing.", "contradicts"),
        ("这个函数返回一个排好序的新列表。", "这个函数返回一个列表。", "follows"),
        ("这个函数返回一个排好序的新列表。", "The function returns nothing.", "contradicts"),
    ],
)
def test_the_converted_model_reads_both_languages(premise, claim, kind):
    assert getattr(entailer().read(premise, claim), kind) > 0.8


@pytest.mark.parametrize("text", ["", "\ud800\x00", "[SEP] [CLS]", "word " * 5000], ids=range(4))
def test_any_text_gives_chances(text):
    read = entailer().read(text, "A list can be changed.")
    assert read.follows > 0 and read.contradicts > 0 and read.follows + read.contradicts <= 1


@pytest.mark.parametrize("name", ["STUDYHALL_ENTAILMENT", "STUDYHALL_ENCODER"])
def test_switched_off(name, monkeypatch):
    monkeypatch.setenv(name, "off")
    assert (load_entailer(), check_entailer().state) == (None, "limited")


def test_a_model_of_another_kind_is_refused_by_name(tiny, monkeypatch):
    monkeypatch.delenv("STUDYHALL_ENTAILMENT")
    monkeypatch.setenv("STUDYHALL_ENTAILMENT_MODEL", str(tiny.folder))
    assert load_entailer() is None
    assert "DeBERTa-v3" in check_entailer().detail.render("en")
