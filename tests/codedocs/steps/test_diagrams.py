from studyhall.codedocs.pipeline import document
from tests.support.backends import write_project

PROJECT = """
--- schema.sql
CREATE TABLE class (pk INT PRIMARY KEY);
CREATE TABLE `2024账单` (`1st` INT PRIMARY KEY, class_pk INT REFERENCES class (pk));
--- src/views/A.vue
<template><button @click="$http.post('/a')">Pay "$$5$$" {now} &lt;b&gt;</button></template>
"""


def test_awkward_names_stay_text_in_diagrams(tmp_path):
    assert not document(write_project(tmp_path, PROJECT)).failures
    dictionary = (tmp_path / "doc/数据字典.md").read_text(encoding="utf-8")
    for line in ('"class" ||--o{ "2024账单"', " _pk PK", " _1st PK"):
        assert line in dictionary
    [chains] = (tmp_path / "doc/chains").iterdir()
    assert '"Pay #34;#36;#36;5#36;#36;#34; {now} #60;b#62;<br/>' in chains.read_text(encoding="utf-8")
