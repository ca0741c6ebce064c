import string
import tomllib
from pathlib import Path

from studyhall.demo.projects import SAMPLE
from studyhall.projects import questions
from studyhall.projects.questions import questions_about
from tests.support.backends import write_project

DJANGO = """
--- manage.py
--- shop/models.py
from django.db import models

class Basket(models.Model):
    total = models.IntegerField()
--- shop/urls.py
from django.urls import path
from shop.models import Basket

def empty(request):
    Basket.objects.all().delete()

urlpatterns = [path("empty", empty)]
"""

FLASK = """
--- app.py
from flask import Flask, abort
app = Flask(__name__)

@app.get("/a/<int:size>")
def plain(size):
    if size > 9:
        abort(400, "Too big")

@app.get("/b/<int:size>")
def negated(size):
    if size % 2:
        return "odd"
    else:
        abort(400, "Not odd")
"""


def test_the_missing_transaction_is_asked_first_and_only_where_it_is_missing():
    asked = questions_about(SAMPLE)

    first = asked["en"][0]
    assert first.text.startswith("Your `POST /loans` (`LoanController.java:25`) writes `book`, `loan`")
    assert "`book`, `loan`" in first.points[0].text
    assert [probe for probe in asked["en"] if "no transaction" in probe.text] == [first]
    assert "没有看到事务" in asked["zh"][0].text


def test_a_table_that_the_code_never_spells_is_called_by_its_class(tmp_path):
    [probe] = questions_about(write_project(tmp_path, DJANGO))["en"]
    assert probe.points[0].text == "It changes `Basket`."


def test_a_condition_is_quoted_only_as_the_student_wrote_it(tmp_path):
    asked = questions_about(write_project(tmp_path, FLASK))["en"]
    assert [probe.points[0].text for probe in asked] == ["It is refused when `size > 9` holds: `Too big`."]


def test_both_languages_of_a_question_name_the_same_things():
    def slots(entry):
        texts = [entry["text"], *(" ".join(point) for point in entry["points"])]
        return [{name for _, name, _, _ in string.Formatter().parse(text) if name} for text in texts]

    for kind in tomllib.loads(Path(questions.__file__).with_suffix(".toml").read_text("utf-8")).values():
        assert slots(kind["en"]) == slots(kind["zh"])
