"""The ways to read a test's `expect`. YAML drops quotes, so `1` may have been typed as `"1"`."""

import ast
import json

import yaml

NO_VALUE = object()
_WORDS = {"true": True, "false": False, "null": None, "~": None}
_LONGEST_YAML = 10_000


def python_literal(text: str) -> object:
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return NO_VALUE


def value_spelled(text: str) -> object:
    """In Python's spelling, or else in JSON's or YAML's."""
    if (value := python_literal(text)) is not NO_VALUE:
        return value
    text = text.strip()
    if not text.startswith(("[", "{")):
        return _word(text)
    try:
        if len(text) > _LONGEST_YAML:
            return json.loads(text)
        has_aliases = "*" in text and "&" in text  # those of aliases multiply
        root = None if has_aliases else yaml.compose(text, yaml.BaseLoader)
        return NO_VALUE if root is None else _built(root)
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        return NO_VALUE


def may_be_text(expected: str) -> bool:
    """Whether it spells a value, and could also be a text that lost its quotes."""
    value = value_spelled(expected)
    return value is not NO_VALUE and not isinstance(value, str)


def _word(text: str) -> object:
    return _WORDS.get(text.lower(), NO_VALUE) if text in (text.lower(), text.upper(), "Null") else NO_VALUE


def _built(node: yaml.Node) -> object:
    if isinstance(node, yaml.SequenceNode):
        return [_built(item) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return {_built(key): _built(value) for key, value in node.value}
    if getattr(node, "style", None):
        return node.value
    readings = (python_literal(node.value), _word(node.value), node.value)
    return next(value for value in readings if value is not NO_VALUE)
