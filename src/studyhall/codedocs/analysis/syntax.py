"""Parsing with tree-sitter, and the few things that every reader asks of a node."""

from collections.abc import Container, Iterator
from functools import cache, lru_cache
from importlib import import_module
from typing import Literal

from tree_sitter import Language, Node, Parser

Grammar = Literal["html", "java", "javascript", "python", "tsx", "typescript"]
# A function's body is followed once for each call, and the binding builds every answer afresh.
_remembered = lru_cache(maxsize=8192)


@cache
def language(grammar: Grammar) -> Language:
    if grammar in ("tsx", "typescript"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(import_module(f"tree_sitter_{grammar}").language())


def parse(grammar: Grammar, data: bytes) -> Node:
    """The root node. Broken source still gives a tree, with `ERROR` nodes where it could not be read."""
    return Parser(language(grammar)).parse(data).root_node


@_remembered
def text(node: Node | None) -> str:
    return "" if node is None else (node.text or b"").decode(errors="replace")


@_remembered
def field_text(node: Node, field: str) -> str:
    return text(node.child_by_field_name(field))


def line(node: Node) -> int:
    """Counted from 1."""
    return node.start_point[0] + 1


@_remembered
def parts(node: Node | None) -> list[Node]:
    """The named children, without comments. The list is shared, and must not be changed."""
    return [] if node is None else [child for child in node.named_children if not child.is_extra]


def descendants(node: Node, kinds: Container[str], *, skip: Container[str] = ()) -> Iterator[Node]:
    """The nodes of these kinds at or below `node` in source order, not looking inside the kinds in `skip`."""
    pending = [node]
    while pending:
        current = pending.pop()
        kind = current.type
        if kind in kinds:
            yield current
        if kind not in skip or current is node:
            pending.extend(reversed(current.named_children))
