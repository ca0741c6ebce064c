"""Nothing that a release offered is lost. With RECORD=1, what has been added since joins the records."""

import os
import re
from pathlib import Path

import pytest
from sqlalchemy import JSON

from studyhall.backup.copying import copied_tables
from studyhall.cli import known_settings
from studyhall.core.messages import PACKAGE_ROOT
from studyhall.db.migrate import MIGRATIONS
from tests.release import declared, observed, record, stored
from tests.support.school import shared_app

DOCS = Path(__file__).parents[2] / "docs"


def hold_to_record(name, today):
    recorded = record.read(name)
    broken = list(record.breaks(recorded, today))
    assert not broken, "\n".join(["This would break a released promise; see docs/upgrading.md.", *broken])
    if os.environ.get("RECORD"):
        record.write(name, today)
    else:
        assert recorded, f"the record {name} is missing"


def test_routes():
    hold_to_record("routes", declared.routes(shared_app().openapi()))


def test_commands():
    hold_to_record("commands", declared.commands())


def test_settings():
    hold_to_record("settings", declared.settings())


def test_exported_names():
    hold_to_record("python", declared.exported())


def test_what_commands_print(no_encoder, database, monkeypatch):
    monkeypatch.setenv("STUDYHALL_SANDBOX", "off")
    hold_to_record("outputs", observed.command_outputs(monkeypatch))


def test_events_and_agents(no_encoder, school):
    hold_to_record("assistant", observed.events(school) | observed.agent_results(school))


def test_mcp_tools(no_encoder, school):
    hold_to_record("mcp", observed.tools(school))


def test_metrics(no_encoder, school):
    hold_to_record("metrics", observed.metrics(school))


def test_what_is_stored(no_encoder, services):
    columns = {str(one) for table in copied_tables() for one in table.columns if isinstance(one.type, JSON)}
    assert columns == set(stored.JSON_COLUMNS)
    hold_to_record("stored", stored.shapes(services))


def test_stored_messages_and_error_codes():
    hold_to_record("messages", stored.messages(record.read("messages")))


def test_the_manual_lists_every_setting_and_command():
    sources = "".join(path.read_text(encoding="utf-8") for path in PACKAGE_ROOT.rglob("*.py"))
    groups = list(known_settings.groups())
    assert {group.__name__ for group in groups} == set(re.findall(r"class (\w+)\(EnvSettings\)", sources))
    manual = (DOCS / "interfaces.md").read_text(encoding="utf-8")
    settings = [name.upper() for group in groups for name in group.model_fields]
    commands = [name.removeprefix("studyhall").strip() for name in declared.commands()]
    assert [name for name in settings if f"`{name}`" not in manual] == []
    assert [name for name in commands if f"`{name}" not in manual] == []


def test_the_manual_gives_the_databases_version():
    head = max(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    assert f"`{head}`, in the table" in (DOCS / "upgrading.md").read_text(encoding="utf-8")


def body(required=(), **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


TEXT, NUMBER, WHOLE = {"type": "string"}, {"type": "number"}, {"type": "integer"}
AB, ABC = {"enum": ["a", "b"]}, {"enum": ["a", "b", "c"]}
OR_NULL = {"anyOf": [TEXT, {"type": "null"}]}


def each(item):
    return {"type": "array", "items": item}


@pytest.mark.parametrize(
    ("place", "old", "new", "said"),
    [
        ("takes", body(a=TEXT), body(a=TEXT, b=TEXT), None),
        ("takes", body(["a"], a=TEXT), body(a=OR_NULL), None),
        ("takes", body(a=AB, b=AB, c=WHOLE), body(a=ABC, b=TEXT, c=NUMBER), None),
        ("takes", body(a=TEXT | {"maxLength": 9}), body(a=TEXT | {"maxLength": 10}), None),
        ("takes", body(a=TEXT), body(a=TEXT, b=body(["c"], c=TEXT)), None),
        ("takes", body(a=TEXT), body(b=TEXT), "a is gone"),
        ("takes", body(a=TEXT), body(["a"], a=TEXT), "a is now required"),
        ("takes", body(a=each(body(b=TEXT))), body(a=each(body(["c"], b=TEXT, c=TEXT))), "c is now required"),
        ("takes", body(a=ABC), body(a=AB), "a was"),
        ("takes", body(a=OR_NULL), body(a=TEXT), "a was"),
        ("takes", body(a=TEXT), body(a=TEXT | {"maxLength": 10}), "a was"),
        ("takes", body(a=WHOLE | {"minimum": 0}), body(a=WHOLE | {"minimum": 1}), "a was"),
        ("takes", body(a=WHOLE | {"default": 5}), body(a=WHOLE | {"default": 9}), "a was"),
        ("gives", body(a=AB, b=OR_NULL), body(["c"], a=ABC, b=TEXT, c=TEXT), None),
        ("gives", each(body(a=TEXT, b=TEXT)), each(body(a=TEXT)), "b is gone"),
        ("gives", body(a=TEXT), body(a=OR_NULL), "a was"),
        ("gives", body(a=each(TEXT)), body(a=each(NUMBER)), "a was"),
        ("gives", body(a=ABC), body(a=AB), "a was"),
    ],
)
def test_losses_are_told_from_additions(place, old, new, said):
    found = list(record.breaks(*({"it": record.from_schema(place, schema)} for schema in (old, new))))
    assert [said in fault for fault in found] == [True] if said else found == []


def test_a_lost_entry_or_status_and_a_new_demand_are_breaks():
    old = {"GET /a": {"gives 200": {}}, "GET /b": {"gives 200": {}}}
    new = {"GET /b": {"gives 201": {}, "takes login": {"token": "required"}}, "GET /c": {}}
    assert list(record.breaks(old, new)) == [
        "GET /a is gone",
        "GET /b: gives 200 is gone",
        "GET /b: takes login: token is now required",
    ]
