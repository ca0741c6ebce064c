import pytest

from studyhall.codedocs.analysis import sources
from studyhall.codedocs.analysis.sources import SourceTree
from tests.support.backends import Analysed, write_project


def test_only_the_project_s_own_source_is_listed(tmp_path):
    kept = ["app/build/Page.java", "pom.xml"]
    left = ["target/A.java", "src/test/A.java", "node_modules/a.js", ".git/a", "doc/a.md", "env/pyvenv.cfg"]
    write_project(tmp_path, "".join(f"--- {name}\n" for name in kept + left))
    (tmp_path / "link.java").symlink_to(tmp_path / kept[0])
    (tmp_path / "loop").symlink_to(tmp_path)
    assert list(SourceTree(tmp_path, exclude=[tmp_path / "doc"]).files) == kept


def test_a_file_past_the_limit_is_reported(tmp_path):
    (tmp_path / "Big.java").write_bytes(b" " * (sources.MAX_FILE_BYTES + 1))
    assert Analysed(tmp_path).gaps == {("file_too_large", None)}


@pytest.mark.parametrize(
    ("label", "encoding"), [("删除 新增", "gbk"), ("结账", "utf-16"), ("Créer un café", "cp1252")]
)
def test_a_few_words_in_another_encoding_are_read(tmp_path, label, encoding):
    source = f"""<template><button @click="visits.act(v.id,'check-out')">{label}</button></template>\n"""
    (tmp_path / "V.vue").write_bytes(source.replace("\n", "\r\n").encode(encoding))
    assert SourceTree(tmp_path).files["V.vue"].text == source
