import json

import pytest

from studyhall.core.errors import Refused
from studyhall.evals.codedocs import evaluate
from tests.support.backends import write_project

PROJECT = """
--- schema.sql
create table Note (id int, body text);
--- Notes.java
@RestController class Notes {
  JdbcTemplate jdbc;
  @DeleteMapping("/notes/{key}") void remove() { jdbc.update("delete from note"); }
  @RequestMapping("/ping") void ping() {}
}
--- web/src/views/Notes.vue
<template><button @click="remove">Remove</button></template>
<script>
import axios from "axios"
export default { methods: { remove() { axios.delete("/notes/" + this.id) } } }
</script>
"""
CHAIN = {"page": "web/src/views/Notes.vue", "method": "DELETE", "path": "/notes/{id}", "reads": []}
KEY = {
    "endpoints": [
        {"method": "DELETE", "path": "/notes/{id}/"},
        {"method": "GET", "path": "/ping"},
        {"method": "GET", "path": "/absent"},
    ],
    "tables": {"note": ["ID"]},
    "chains": [CHAIN | {"writes": ["note"], "optional": ["log"]}, CHAIN | {"writes": ["note", "log"]}],
}


def test_a_project_is_scored_against_its_key(tmp_path):
    (tmp_path / "notes.json").write_text(json.dumps(KEY))
    write_project(tmp_path / "notes", PROJECT)
    report = evaluate(tmp_path, None)
    assert report.figures == {
        "notes.endpoint_recall": 2 / 3,
        "notes.endpoint_precision": 1,
        "notes.table_recall": 1,
        "notes.table_precision": 1,
        "notes.column_recall": 1,
        "notes.column_precision": 0.5,
        "notes.chains": 0.5,
    }
    assert report.predictions == {"notes:1": 1, "notes:2": 0}


@pytest.mark.parametrize(("key", "said"), [(KEY, "no project to measure"), ([], "not an answer key")])
def test_an_unusable_set_is_explained(tmp_path, key, said):
    (tmp_path / "notes.json").write_text(json.dumps(key))
    with pytest.raises(Refused, match=said):
        evaluate(tmp_path, None)
