"""A syntax tree as a list of statements. Every loop is a `while`, and a declaration is an assignment."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tree_sitter import Node

from studyhall.diagnosis.nodes import text_of
from studyhall.exams.similarity.reading import grammar
from studyhall.exams.similarity.reading.expressions import words_of
from studyhall.exams.similarity.reading.heads import declared_name, is_never_true, parameter_names, range_loop
from studyhall.exams.similarity.reading.outline import (
    EQUALS,
    LOOP,
    CodeWord,
    Lines,
    PlainProgram,
    PlainStatement,
)
from studyhall.exams.similarity.reading.python_text import with_brackets_closed, within_parser_limits

_Inside = Iterator[tuple[Node, PlainStatement | None, bool]]
"""Nodes still to be read, each with its parent and whether it is unreachable."""
_RESPELLED = {"elif": CodeWord("sign", "if"), "do": None, "else": None}


def outline_of(text: str, language: str) -> PlainProgram:
    text = within_parser_limits(text) if language == "python" else text
    reader, root = _Reader(), grammar.syntax_tree(text, language)
    reader.outline.is_broken = root.has_error
    if root.has_error and language == "python":
        root = grammar.syntax_tree(with_brackets_closed(text), language)
    # A stack and no recursion, since a program may nest as deep as it likes.
    waiting = [reader.read(root, None, False)]
    while waiting:
        if found := next(waiting[-1], None):
            waiting.append(reader.read(*found))
        else:
            waiting.pop()
    return reader.outline


class _Reader:
    def __init__(self) -> None:
        self.outline = PlainProgram()

    def read(self, node: Node, parent: PlainStatement | None, dead: bool) -> _Inside:
        kind = node.type
        if kind in grammar.COMMENTS or _is_docstring(node):
            self.outline.comments.append((text_of(node), _lines(node)))
        elif kind == "ERROR":
            yield from self._broken(node, parent, dead)
        elif kind in grammar.BLOCKS:
            has_left = False
            for child in node.named_children:
                has_left &= child.type != "labeled_statement" and child.type not in grammar.FUNCTIONS
                yield child, parent, dead or has_left
                has_left |= child.type in grammar.JUMPS
        elif kind in grammar.FUNCTIONS or kind in grammar.CLASSES:
            yield from self._definition(node, declared_name(node), parent, dead)
        elif kind in grammar.DECLARATIONS:
            yield from self._declaration(node, parent, dead)
        elif kind == "for_statement":
            yield from self._for(node, parent, dead)
        elif kind not in grammar.IGNORED:
            yield from self._plain(node, parent, dead)

    def _add(
        self, words: list[CodeWord], lines: Lines, parent: PlainStatement | None, dead: bool
    ) -> PlainStatement:
        statement = PlainStatement(words, lines, parent, is_dead=dead)
        self.outline.statements.append(statement)
        if target := statement.target:
            self._declare(target, parent)
        return statement

    def _declare(self, name: str, parent: PlainStatement | None) -> None:
        self.outline.declared.add(name)
        if parent and (parent.is_class or parent.defines in ("__init__", "constructor")):
            self.outline.members.add(name)

    def _plain(self, node: Node, parent: PlainStatement | None, dead: bool) -> _Inside:
        inner: list[Node] = []
        words = words_of(node, inner)
        if words and words[0].kind == "sign" and words[0].text in _RESPELLED:
            words[:1] = filter(None, [_RESPELLED[words[0].text]])
        never = node.type in grammar.CONDITIONALS and is_never_true(words[1:])
        condition = node.child_by_field_name("condition")
        head = self._add(
            words, _lines(condition) if condition else _head_lines(node, inner), parent, dead or never
        )
        otherwise = node.children_by_field_name("alternative")
        for child in inner:
            yield (child, parent, dead) if never and child in otherwise else (child, head, dead or never)

    def _broken(self, node: Node, parent: PlainStatement | None, dead: bool) -> _Inside:
        """What the parser could not place is read a line at a time."""
        for row, group in groupby(node.children, _loose_row):
            children, inner = list(group), list[Node]()
            if row is None:
                inner = children
            elif words := [word for child in children for word in words_of(child, inner)]:
                self._add(words, (row, children[-1].end_point[0]), parent, dead)
            yield from ((child, parent, dead) for child in inner)

    def _definition(self, node: Node, name: str, parent: PlainStatement | None, dead: bool) -> _Inside:
        self.outline.declared.add(name)
        self.outline.members.add(name)
        body = node.child_by_field_name("body")
        if body is None:
            return
        parameters = parameter_names(node)
        self.outline.declared.update(parameters)
        words = [CodeWord("sign", "def"), *(CodeWord("name", one) for one in parameters)]
        head = self._add(words, _head_lines(node, [body]), parent, dead)
        head.defines, head.is_class = name, node.type in grammar.CLASSES
        yield from ((child, head, dead) for child in node.children if child.type in grammar.COMMENTS)
        yield body, head, dead

    def _declaration(self, node: Node, parent: PlainStatement | None, dead: bool) -> _Inside:
        declarators = node.children_by_field_name("declarator")
        for child in node.named_children:
            if child.type in grammar.COMMENTS or child.type in grammar.CLASSES:
                yield child, parent, dead
            elif child.type == "variable_declarator" and not declarators:
                yield from self._declarator(child, parent, dead)
        for child in declarators:
            yield from self._declarator(child, parent, dead)
        if value := node.child_by_field_name("default_value"):
            self._add(
                [CodeWord("name", declared_name(node)), EQUALS, *words_of(value, [])],
                _lines(node),
                parent,
                dead,
            )

    def _declarator(self, node: Node, parent: PlainStatement | None, dead: bool) -> _Inside:
        name = declared_name(node)
        self._declare(name, parent)
        value = node.child_by_field_name("value") or node.child_by_field_name("size")
        if value and value.type in grammar.LAMBDAS:
            yield from self._definition(value, name, parent, dead)
        elif value:
            inner: list[Node] = []
            words = [CodeWord("name", name), EQUALS, *words_of(value, inner)]
            head = self._add(words, _head_lines(node, inner), parent, dead)
            yield from ((child, head, dead) for child in inner)

    def _for(self, node: Node, parent: PlainStatement | None, dead: bool) -> _Inside:
        field, fields = node.child_by_field_name, node.children_by_field_name
        body, condition = field("body"), field("condition")
        lines = _head_lines(node, [body] if body else [])
        counting = range_loop(node)
        if field("left") and not counting:
            yield from self._plain(node, parent, dead)
            return
        yield from (
            (start, parent, dead) for start in (*fields("init"), *fields("initializer")) if start.is_named
        )
        if counting:
            self._add(counting[0], lines, parent, dead)
        test = (
            counting[1] if counting else words_of(condition, []) if condition else [CodeWord("sign", "true")]
        )
        dead = dead or is_never_true(test)
        head = self._add([LOOP, *test], lines, parent, dead)
        comments = [child for child in node.children if child.type in grammar.COMMENTS]
        for child in (*comments, *fields("body"), *fields("update"), *fields("increment")):
            yield child, head, dead
        if counting:
            self._add(counting[2], lines, head, dead)
        yield from ((child, parent, dead) for child in fields("alternative"))


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and node.children[0].type == "string"


def _loose_row(node: Node) -> int | None:
    return None if node.type in grammar.STATEMENTS or node.type in grammar.COMMENTS else node.start_point[0]


def _lines(node: Node) -> Lines:
    first, (last, column) = node.start_point[0], node.end_point
    return first, max(first, last - (not column))


def _head_lines(node: Node, inner: Sequence[Node]) -> Lines:
    first, last = _lines(node)
    starts = [child.start_point[0] for child in inner if child.type not in grammar.COMMENTS]
    return first, max(first, starts[0] - 1) if starts else last
