"""Every registered kind has all its parts, and no other type is taken."""

import tomllib
from pathlib import Path

import pytest
from jinja2 import Environment, nodes
from pydantic import ValidationError

from studyhall.core.errors import Refused
from studyhall.core.messages import PACKAGE_ROOT
from studyhall.exams.kinds import Kind
from studyhall.exams.kinds.registry import KINDS
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.papers.schema import Paper

FOLDER = PACKAGE_ROOT / "exams" / "kinds"
MANUAL = Path(__file__).parents[3] / "docs" / "papers.md"
MACROS = {
    "form": ["question", "name", "saved"],
    "key": ["question"],
    "details": ["question"],
    "answer": ["question", "pieces", "marked"],
    "for_teachers": ["question"],
}
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


@each_kind
def test_a_kind_is_a_module_with_every_part(kind):
    assert type(kind).__module__ == kind.model.__module__ == f"studyhall.exams.kinds.{kind.name}"
    assert [part for part in Kind.__annotations__ if not hasattr(kind, part)] == []
    assert not kind.model.__abstractmethods__
    assert f"`{kind.name}`" in MANUAL.read_text(encoding="utf-8")


@each_kind
def test_a_kind_has_its_template(kind):
    template = Environment().parse((FOLDER / "templates" / f"{kind.name}.html").read_text(encoding="utf-8"))
    public = (macro for macro in template.find_all(nodes.Macro) if not macro.name.startswith("_"))
    macros = {macro.name: [arg.name for arg in macro.args] for macro in public}
    assert {"form", "key"} <= macros.keys()
    assert macros.items() <= MACROS.items()


@each_kind
def test_a_kind_has_its_messages(kind):
    messages = tomllib.loads((FOLDER / f"{kind.name}_messages.toml").read_text(encoding="utf-8"))
    labels = [field.label for field in kind.editor.fields]
    for key in filter(None, [f"exams.kind_{kind.name}", kind.writing.hint, *labels]):
        assert {"en", "zh"} <= messages[key.removeprefix("exams.")].keys()


@each_kind
def test_a_kind_has_a_form_and_names_only_its_own_fields(kind):
    form = kind.editor
    assert (FOLDER / "static" / form.script).is_file() if form.script else form.fields
    edited = {*form.fresh, *(field.name for field in form.fields), form.model_answer} - {None}
    named = {*kind.field_aliases.values(), *kind.paper_wide, *kind.key_fields, *kind.unmarked_fields}
    assert edited | named <= {*kind.model.model_fields, "exact"}  # which is short for a `compare`


def test_each_kind_has_a_chinese_name_and_no_name_means_two():
    names = [name for kind in KINDS.values() for name in (kind.name, *kind.names)]
    assert len(names) == len(set(names))
    assert all(not all(map(str.isascii, kind.names)) for kind in KINDS.values())


def test_an_unknown_type_is_refused_by_name():
    question = {"id": "1", "type": "matching", "text": "Pair them.", "points": 1, "answer": "A"}
    with pytest.raises(Refused) as refusal:
        paper_from_data("Quiz", [question])
    assert f'The type "matching" is not one of {", ".join(KINDS)}.' in refusal.value.message.render("en")
    with pytest.raises(ValidationError, match="matching"):  # as a stored paper is read
        Paper.model_validate({"title": "Quiz", "questions": [question]})
