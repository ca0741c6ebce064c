import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.sandbox.java_source import JavaSource, read_java

MAIN = "public static void main(String[] args) {}"


@pytest.mark.parametrize(
    ("source", "public_class", "main_class"),
    [
        (f"public final class Sum {{ {MAIN} }}", "Sum", "Sum"),
        (f"class Node {{}} class Test {{ {MAIN} }}", None, "Test"),
        (f"package a.b; class Old {{ {MAIN} }} public class New {{ {MAIN} }}", "New", "a.b.New"),
        (f"public class Outer {{ public static class Inner {{ {MAIN} }} }}", "Outer", "Outer$Inner"),
        (
            f"/* public class No {{ */ class Yes {{ String s = \"}} class No {{\"; char c = '}}'; {MAIN} }}",
            None,
            "Yes",
        ),
        ("public class Shape { double area() { return 0; } }", "Shape", None),
    ],
)
def test_read_java(source, public_class, main_class):
    assert read_java(source) == JavaSource(public_class, main_class)


@given(
    st.lists(st.sampled_from(["public", "class", "package", "../x", "A", "{", "}", '"', "/*", "void main"]))
)
def test_any_text_gives_a_plain_file_name(tokens):
    name = read_java(" ".join(tokens)).public_class
    assert name is None or name.isidentifier()
