"""The cases of JUnit files, read from their text: they do not compile until there is an answer."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from studyhall.diagnosis.nodes import text_of
from studyhall.exams.grading.code.java_text import package_of
from studyhall.exams.grading.code.suites.results import Census, Rows

_JAVA = Language(tree_sitter_java.language())
_TESTS = {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"}
_OFF = ("Disabled", "Ignore")

Span = tuple[int, int]
"""In bytes."""


@dataclass(frozen=True)
class JUnitMethod:
    name: str
    span: Span
    lines: range
    is_test: bool
    is_helper: bool
    """Nothing but a call can make it run."""
    is_off: bool
    rows: Rows


@dataclass
class JUnitClass:
    name: str
    """As the JVM knows it."""
    base: str
    is_abstract: bool
    has_parameters: bool
    methods: list[JUnitMethod] = field(default_factory=list)


@dataclass
class JUnitFile:
    text: bytes
    classes: list[JUnitClass] = field(default_factory=list)
    switches: list[Span] = field(default_factory=list)
    """Each `@Disabled` and `@Ignore`."""

    @property
    def methods(self) -> list[JUnitMethod]:
        return [method for one in self.classes for method in one.methods]

    def without(self, methods: Iterable[JUnitMethod]) -> bytes:
        """With nothing switched off, since the runner is told what to run. Lines keep their numbers."""
        text = bytearray(self.text)
        for start, end in [*self.switches, *(method.span for method in methods)]:
            text[start:end] = re.sub(rb"[^\n]", b" ", text[start:end])
        return bytes(text)


def read_junit(source: str) -> JUnitFile:
    file = JUnitFile(source.encode(errors="replace"))
    package = package_of(source)
    _read_classes(Parser(_JAVA).parse(file.text).root_node, package and f"{package}.", file, is_off=False)
    return file


def junit_census(files: Mapping[str, JUnitFile]) -> Census:
    """Cases that are switched off count only if most in their file are: those are to be switched on."""
    classes = {re.split(r"[.$]", one.name)[-1]: one for file in files.values() for one in file.classes}
    census = {}
    for name, file in files.items():
        tests = {
            f"{one.name}#{method.name}": (method, None if one.has_parameters else method.rows)
            for one in file.classes
            if not one.is_abstract
            for method in _with_inherited(one, classes)
            if method.is_test
        }
        all_count = 2 * sum(method.is_off for method, _ in tests.values()) > len(tests)
        census[name] = {key: rows for key, (method, rows) in tests.items() if all_count or not method.is_off}
    return census


def _with_inherited(one: JUnitClass, classes: Mapping[str, JUnitClass]) -> Iterator[JUnitMethod]:
    line = [one]
    while (base := classes.get(line[-1].base)) and base not in line:
        line.append(base)
    return (method for each in reversed(line) for method in each.methods)


def _read_classes(parent: Node, prefix: str, file: JUnitFile, *, is_off: bool) -> None:
    for node in parent.named_children:
        body = node.child_by_field_name("body")
        if node.type != "class_declaration" or body is None:
            continue
        marks, words = _modifiers(node, file)
        base = re.findall(r"\w+", text_of(node.child_by_field_name("superclass")).partition("<")[0])
        name = prefix + text_of(node.child_by_field_name("name"))
        has_parameters = "Parameterized" in text_of(marks.get("RunWith"))
        one = JUnitClass(name, "".join(base[-1:]), "abstract" in words, has_parameters)
        is_class_off = is_off or any(mark in marks for mark in _OFF)
        members = [member for member in body.named_children if member.type == "method_declaration"]
        one.methods = [_method(member, one, file, is_off=is_class_off) for member in members]
        file.classes.append(one)
        _read_classes(body, f"{name}$", file, is_off=is_class_off)


def _method(node: Node, owner: JUnitClass, file: JUnitFile, *, is_off: bool) -> JUnitMethod:
    marks, words = _modifiers(node, file)
    name = text_of(node.child_by_field_name("name"))
    is_old_test = owner.base == "TestCase" and name.startswith("test") and "public" in words
    return JUnitMethod(
        name,
        (node.start_byte, node.end_byte),
        range(node.start_point[0] + 1, node.end_point[0] + 2),
        is_test=is_old_test or bool(_TESTS & marks.keys()),
        is_helper=not marks and ("private" in words or "static" in words),
        is_off=is_off or any(mark in marks for mark in _OFF),
        rows=(0,) if is_old_test or "Test" in marks else _rows(marks),
    )


def _rows(marks: Mapping[str, Node]) -> Rows:
    """Where they are written out in the annotations."""
    if repeats := re.match(
        r"@[\w.]+\(\s*(?:value\s*=\s*)?(\d{1,3})\s*[,)]", text_of(marks.get("RepeatedTest"))
    ):
        return tuple(range(1, int(repeats[1]) + 1))
    count = 0
    for name, node in marks.items():
        if name in ("NullSource", "EmptySource", "NullAndEmptySource"):
            count += 2 if "And" in name else 1
        elif name in ("ValueSource", "CsvSource") and (values := _array_in(node)):
            count += sum("comment" not in value.type for value in values.named_children)
        elif name.endswith(("Source", "Sources")):
            return None
    return tuple(range(1, count + 1)) or None


def _array_in(annotation: Node) -> Node | None:
    arguments = annotation.child_by_field_name("arguments")
    for node in arguments.named_children if arguments else ():
        is_pair = (
            node.type == "element_value_pair" and text_of(node.child_by_field_name("key")) != "nullValues"
        )
        value = node.child_by_field_name("value") if is_pair else node
        if value and value.type == "element_value_array_initializer":
            return value
    return None


def _modifiers(node: Node, file: JUnitFile) -> tuple[dict[str, Node], set[str]]:
    """Its annotations by name, and its keywords."""
    parts = [part for child in node.children if child.type == "modifiers" for part in child.children]
    marks = {
        text_of(part.child_by_field_name("name")).rpartition(".")[2]: part
        for part in parts
        if part.type.endswith("annotation")
    }
    file.switches += [(marks[name].start_byte, marks[name].end_byte) for name in _OFF if name in marks]
    return marks, {part.type for part in parts}
