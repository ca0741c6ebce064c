"""Reading the head of a loop, a condition or a definition."""

import operator
import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from studyhall.diagnosis.nodes import text_of
from studyhall.exams.similarity.reading import grammar
from studyhall.exams.similarity.reading.expressions import ONE, words_of
from studyhall.exams.similarity.reading.outline import (
    EQUALS,
    CodeWord,
)

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
_WHOLE_NUMBER = re.compile(r"[0-9]{1,18}")


def range_loop(loop: Node) -> tuple[list[CodeWord], list[CodeWord], list[CodeWord]] | None:
    """The start, test and step of Python's `for i in range(...)`."""
    variable, source = loop.child_by_field_name("left"), loop.child_by_field_name("right")
    if not (variable and source and source.type == "call" and text_of(source.children[0]) == "range"):
        return None
    bounds = [words_of(one, []) for one in source.children[-1].named_children]
    if not 1 <= len(bounds) <= 3 or not all(bounds):
        return None
    start, end = bounds[:2] if len(bounds) > 1 else ([CodeWord("number", "0")], bounds[0])
    step = bounds[2] if len(bounds) == 3 else [ONE]
    name, less = CodeWord("name", text_of(variable)), CodeWord("sign", "<")
    if step[0].text == "-":
        return [name, EQUALS, *start], [*end, less, name], [name, EQUALS, name, *step]
    return [name, EQUALS, *start], [name, less, *end], [name, EQUALS, name, CodeWord("sign", "+"), *step]


def is_never_true(words: Sequence[CodeWord]) -> bool:
    match [word.text for word in words[:4] if word.kind != "string"]:
        case ["false" | "0" | "None" | "null"] | ["!", "true" | "1"]:
            return len(words) <= 2
        case ["false" | "0", "&&", *_]:
            return CodeWord("sign", "||") not in words
        case [left, sign, right] if sign in _COMPARISONS and all(map(_WHOLE_NUMBER.fullmatch, (left, right))):
            return not _COMPARISONS[sign](int(left), int(right))
    return False


def declared_name(node: Node) -> str:
    while inner := node.child_by_field_name("declarator") or node.child_by_field_name("name"):
        node = inner
    return text_of(node.named_children[0] if node.named_child_count else node)[:80]


def parameter_names(function: Node) -> list[str]:
    node: Node | None = function
    while node and not (listed := node.child_by_field_name("parameters")):
        node = node.child_by_field_name("declarator")
    given = listed.named_children if node and listed else []
    names = [declared_name(one) for one in given if one.type not in grammar.COMMENTS]
    return [name for name in names if name not in ("self", "void")]
