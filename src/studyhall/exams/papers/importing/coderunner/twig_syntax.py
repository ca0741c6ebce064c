"""Parses the part of Twig that questions and their templates use. Jinja differs in scope and precedence."""

import re
from collections.abc import Generator, Iterator
from typing import Any

Node = tuple[Any, ...]
"""Its kind, and then its parts."""

_TAG = re.compile(r"\{([{%#])(-?)")
_TOKEN = re.compile(
    r"""\s*(?:(?P<end>-?[}%]\})|(?P<number>\d{1,15}(?:\.\d+)?)|(?P<name>[A-Za-z_]\w*)"""
    r"""|(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?P<sign>\.\.|//|\?\?|[=!<>]=|[-+*/%~<>=|.,:?()\[\]{}]))""",
    re.S,
)
_POWERS = {"or": 10, "and": 15, "..": 25, "+": 30, "-": 30, "~": 40, "is": 100, "??": 300}
_POWERS |= dict.fromkeys(("==", "!=", "<", ">", "<=", ">=", "in", "not"), 20)
_POWERS |= dict.fromkeys(("*", "/", "//", "%"), 60)
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}


class TwigUnread(Exception):
    """The text is no Twig, or uses more of it than is known here."""


def parse_twig(source: str) -> list[Node]:
    parser = _Parser(list(_tokens(source)))
    return parser.body("")


def _tokens(source: str) -> Iterator[tuple[str, str]]:
    position = 0
    while tag := _TAG.search(source, position):
        text = source[position : tag.start()]
        yield "data", text.rstrip() if tag[2] else text
        if tag[1] == "#":
            position = source.find("#}", tag.end()) + 2
            if position == 1:
                raise TwigUnread
            yield from (("open", "{"), ("text", "''"), ("end", "}}"))  # a comment prints nothing
        else:
            yield "open", tag[1]
            position = yield from _tag_tokens(source, tag.end())
        if source[position - 3] == "-":
            while source[position : position + 1].isspace():
                position += 1
        elif tag[1] != "{" and source.startswith("\n", position):
            position += 1
    yield "data", source[position:]


def _tag_tokens(source: str, position: int) -> Generator[tuple[str, str], None, int]:
    """Returns the position after the tag."""
    depth = 0
    while token := _TOKEN.match(source, position):
        kind, position = token.lastgroup or "", token.end()
        value = token[kind]
        if kind == "end" and depth and value == "}}":
            kind, value, position = "sign", "}", position - 1
        yield kind, value
        if kind == "end":
            return position
        depth += (value == "{") - (value == "}")
    raise TwigUnread


class _Parser:
    def __init__(self, tokens: list[tuple[str, str]]) -> None:
        self.tokens, self.at = [*tokens, ("stop", ""), ("stop", "")], 0
        self.closed_by = ""

    def next(self, *kinds: str) -> str:
        kind, value = self.tokens[self.at]
        if kind not in kinds:
            raise TwigUnread
        self.at += 1
        return value

    def takes(self, word: str) -> bool:
        fits = self.tokens[self.at] in {("sign", word), ("name", word)}
        self.at += fits
        return fits

    def needs(self, word: str) -> None:
        if not self.takes(word):
            raise TwigUnread

    def body(self, *endings: str) -> list[Node]:
        """Up to a tag that begins with one of these words. The empty one stands for the end of the text."""
        nodes: list[Node] = []
        while True:
            nodes.append(("print", ("value", self.next("data"))))
            if self.tokens[self.at][0] != "stop" and self.next("open") == "{":
                nodes.append(("print", self.closing_expression()))
                continue
            word = "" if self.tokens[self.at][0] == "stop" else self.next("name")
            if word in endings:
                self.closed_by = word
                return nodes
            nodes.append(self.statement(word))

    def statement(self, word: str) -> Node:
        if word == "if":
            test, then = self.closing_expression(), self.body("elseif", "else", "endif")
            if self.closed_by == "elseif":
                return "if", test, then, [self.statement("if")]
            otherwise = self.block("endif") if self.closed_by == "else" else []
            self.next("end")
            return "if", test, then, otherwise
        if word not in {"set", "for"}:
            raise TwigUnread
        name = self.next("name")
        self.needs("=" if word == "set" else "in")
        if word == "set":
            return "set", name, self.closing_expression()
        loop = "for", name, self.expression(), self.block("endfor")
        self.next("end")
        return loop

    def block(self, ending: str) -> list[Node]:
        self.next("end")
        return self.body(ending)

    def closing_expression(self) -> Node:
        node = self.expression()
        self.next("end")
        return node

    def expression(self, least: int = 0) -> Node:
        left = self.operand()
        while (sign := self.tokens[self.at][1]) in _POWERS and _POWERS[sign] >= least:
            self.next("sign", "name")
            if sign == "is":
                is_denied = self.takes("not")
                left = "is", self.next("name"), left
                left = ("not", left) if is_denied else left
            elif sign == "not":
                self.needs("in")
                left = "not", ("binary", "in", left, self.expression(_POWERS[sign] + 1))
            else:
                left = "binary", sign, left, self.expression(_POWERS[sign] + 1)
        if not least and self.takes("?"):
            then = self.expression()
            return "choice", left, then, self.expression() if self.takes(":") else ("value", "")
        return left

    def operand(self) -> Node:
        if self.takes("not"):
            return "not", self.expression(50)
        if self.takes("-"):
            return "binary", "-", ("value", 0), self.expression(500)
        node = self.atom()
        while True:
            if self.takes("."):
                node = "item", node, ("value", self.next("name", "number"))
            elif self.takes("["):
                node = "item", node, self.expression()
                self.needs("]")
            elif self.takes("|"):
                node = "call", self.next("name"), [node, *(self.listed(")") if self.takes("(") else ())]
            else:
                return node

    def atom(self) -> Node:
        kind = self.tokens[self.at][0]
        value = self.next("number", "text", "name", "sign")
        if kind == "number":
            return "value", float(value) if "." in value else int(value)
        if kind == "text" and not (value[0] == '"' and "#{" in value):
            escapes = {"n": "\n", "t": "\t"}
            return "value", re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), value[1:-1])
        if kind == "name" and value.lower() in _CONSTANTS:
            return "value", _CONSTANTS[value.lower()]
        if kind == "name":
            return ("call", value, self.listed(")")) if self.takes("(") else ("name", value)
        if value in {"[", "{"}:
            return ("list", self.listed("]")) if value == "[" else ("map", self.listed("}"))
        if value == "(" and len(inside := self.listed(")")) == 1:
            return inside[0]
        raise TwigUnread

    def listed(self, closing: str) -> list[Node]:
        nodes: list[Node] = []
        while not self.takes(closing):
            node = self.expression()
            if closing == "}":
                self.needs(":")
                node = ("value", node[1]) if node[0] == "name" else node, self.expression()
            nodes.append(node)
            self.takes(",")
        return nodes
