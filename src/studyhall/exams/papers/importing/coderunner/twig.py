"""Renders Twig over plain data. An upload's template reaches nothing else, and its work is capped."""

import json
import operator
import re
from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from studyhall.exams.papers.importing.coderunner.twig_syntax import Node, TwigUnread, parse_twig

ANSWER, ESCAPED = "\ufdd1", "\ufdd2"
"""Noncharacters. They hold the answer's place in a template, and show that it stands in a string there."""
_STEP = 20
"""What evaluating a node costs, beside one for each character or item that it gives."""
_BUDGET = 300_000
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "//": operator.floordiv,
    "%": lambda left, right: abs(int(left)) % abs(int(right)) * (-1 if left < 0 else 1),
}  # fmt: skip
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le,
    ">=": operator.ge, "in": lambda item, whole: item in whole,
}  # fmt: skip
_FAILURES = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class Twig:
    """For one question, whose texts share the random draws and the allowance of work."""

    def __init__(self, size: int) -> None:
        """`size` is that of the question's source, in characters."""
        self._random = Random(0)
        self._left = _BUDGET + 20 * size
        self._parsed: dict[str, list[Node]] = {}
        self.has_drawn = False

    def render(self, source: str, names: Mapping[str, Any]) -> str:
        """Raises `TwigUnread` also where it prints what has no value here, such as a student's name."""
        try:
            if source not in self._parsed:
                self._parsed[source] = parse_twig(source)
            return self._run(self._parsed[source], dict(names))
        except _FAILURES:
            raise TwigUnread from None

    def _spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise TwigUnread

    def _run(self, nodes: list[Node], names: dict[str, Any]) -> str:
        parts = []
        for node in nodes:
            match node:
                case "print", value:
                    parts.append(_text(self._value(value, names)))
                case "set", name, value:
                    names[name] = self._value(value, names)
                case "if", test, then, otherwise:
                    parts.append(self._run(then if self._value(test, names) else otherwise, names))
                case "for", name, value, body:
                    parts += self._loop(name, self._value(value, names) or [], body, names)
        return "".join(parts)

    def _loop(self, name: str, items: Any, body: list[Node], names: dict[str, Any]) -> list[str]:
        """What it sets outlives it only if that was set before."""
        items, inner, parts = list(items.values() if isinstance(items, dict) else items), dict(names), []
        self._spend(len(names))
        for at, item in enumerate(items):
            loop = {"index": at + 1, "index0": at, "first": not at, "last": at + 1 == len(items)}
            inner |= {name: item, "loop": loop | {"length": len(items)}}
            parts.append(self._run(body, inner))
        names |= {known: inner[known] for known in names if known not in {name, "loop"}}
        return parts

    def _value(self, node: Node, names: dict[str, Any]) -> Any:
        value = self._evaluated(node, names)
        if node[0] in {"list", "map", "call"}:  # a list of lists may hold far more than its length
            self._weigh(value)
        self._spend(_STEP + (len(value) if isinstance(value, str | list) else 0))
        return value

    def _weigh(self, value: Any) -> None:
        self._spend(1 + (len(value) if isinstance(value, str) else 0))
        for part in [*value, *value.values()] if isinstance(value, dict) else _items(value):
            self._weigh(part)

    def _evaluated(self, node: Node, names: dict[str, Any]) -> Any:
        def of(part: Node) -> Any:
            return self._value(part, names)

        match node:
            case "value", value:
                return value
            case "name", name:
                return names.get(name)
            case "list", parts:
                return list(map(of, parts))
            case "map", pairs:
                return {_text(of(key)): of(value) for key, value in pairs}
            case "item", whole, key:
                found, place = of(whole), of(key)
                return found[int(place)] if isinstance(found, list) else (found or {}).get(_text(place))
            case "not", part:
                return not of(part)
            case "choice", test, then, otherwise:
                return of(then if of(test) else otherwise)
            case "is", test, part:
                value = of(part)
                is_empty = value is None or value in ("", [], {})
                return {"defined": value is not None, "null": value is None, "empty": is_empty}[test]
            case "binary", "and" | "or" as sign, left, right:
                return bool(of(left) and of(right) if sign == "and" else of(left) or of(right))
            case "binary", sign, left, right:
                return self._binary(sign, of(left), of(right))
        return self._call(node[1], list(map(of, node[2])))

    def _binary(self, sign: str, left: Any, right: Any) -> Any:
        if sign == "..":
            return self._call("range", [left, right])
        if sign in {"~", "??"}:
            return _text(left) + _text(right) if sign == "~" else right if left is None else left
        if sign in _COMPARISONS:
            return _COMPARISONS[sign](left, right)
        if not all(isinstance(side, int | float) and abs(side) < 2**63 for side in (left, right)):
            raise TwigUnread
        return _OPERATORS[sign](left, right)

    def _call(self, name: str, arguments: list[Any]) -> Any:
        self.has_drawn |= name == "random"
        match name, *arguments:
            case "random", int(most):
                return self._random.randint(*sorted((0, most)))
            case "random", int(least), int(most):
                return self._random.randint(least, most)
            case "random", list(choices) | str(choices):
                return self._random.choice(choices)
            case "range", int(first), int(last):
                self._spend(abs(last - first))
                return list(range(first, last + 1) if first <= last else range(first, last - 1, -1))
            case "e" | "escape", value, "py" | "python" | "c" | "java":
                return _text(value).replace("\\", "\\\\").replace('"', '\\"') + ESCAPED * (value == ANSWER)
            case "join", list(items), *between:
                self._spend(len(items) * len(_text(*between or [""])))
                return _text(*between or [""]).join(map(_text, items))
            case "replace", str(text), dict(pairs) if all(pairs):
                self._spend(len(text) * (len(pairs) + max(len(_text(new)) for new in pairs.values())))
                olds = "|".join(map(re.escape, sorted(pairs, key=len, reverse=True)))
                return re.sub(olds, lambda old: _text(pairs[old[0]]), text)
            case "slice", list(whole) | str(whole), int(start), int(length) if length >= 0:
                return whole[start:][:length]
            case "merge", list(first), list(second):
                return first + second
            case "default", value, otherwise:
                return otherwise if value is None or value in ("", [], {}) else value
            case _, value if name in _FILTERS:
                return _FILTERS[name](value)
        raise TwigUnread


_FILTERS: dict[str, Callable[[Any], Any]] = {
    "raw": lambda value: value, "length": len, "abs": abs, "first": lambda items: items[0],
    "last": lambda items: items[-1], "upper": str.upper, "lower": str.lower, "trim": str.strip,
    "capitalize": str.capitalize, "json_encode": lambda value: json.dumps(value, separators=(",", ":")),
}  # fmt: skip


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str:
    """As PHP prints it."""
    if isinstance(value, bool):
        return "1" * value
    if isinstance(value, float):
        return f"{value:.14g}"
    if not isinstance(value, str | int):
        raise TwigUnread
    return str(value)
