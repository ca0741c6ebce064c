"""Takes the whole state of a `while` loop that only computes with plain data.

Such a loop reads no input, clock, address or random number, and calls nothing that could. What it does next
depends on the values of its names alone. Whatever is not known to be of that kind is refused.
"""

import _ast  # `ast` is slow to import
import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, FrameType
    from typing import Any

MOST_VALUES = 2000
PURE_SYNTAX = """
    While For If Assign AugAssign Delete Expr Pass Break Continue Return Global
    BoolOp BinOp UnaryOp IfExp Compare Call keyword Constant Name Attribute Subscript Slice Starred
    List Tuple Dict ListComp comprehension
"""
# Nothing here makes a set, whose order has a history, or a new object that prints or hashes by its address.
PURE_FUNCTIONS = "abs all any bin chr divmod isinstance len max min ord pow round sorted sum"
PURE_TYPES = (bool, dict, float, int, list, range, str, tuple)
PURE_METHODS = """
    append clear copy count endswith extend find get index insert isalpha isdigit join lower pop
    remove replace reverse sort split startswith strip upper values
"""
UNBOUND = object()


class Impure(Exception):
    pass


def nodes_in(node: "Any") -> "Iterator[Any]":
    yield node
    for field in node._fields:
        value = getattr(node, field, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, _ast.AST):
                yield from nodes_in(child)


def code_in(code: "CodeType") -> "Iterator[CodeType]":
    yield code
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            yield from code_in(constant)


def _may_be_global(name: str, code: "CodeType") -> bool:
    """A comprehension's variable can be a global's name too."""
    return name in code.co_names or name not in code.co_varnames


def _counters(loop: "Any") -> "set[str]":
    """The names that it only adds whole numbers to and never reads, whose values decide nothing."""
    nodes = list(nodes_in(loop))
    counted = {
        id(node.target)
        for node in nodes
        if isinstance(node, _ast.AugAssign)
        and isinstance(node.op, (_ast.Add, _ast.Sub))
        and type(getattr(node.value, "value", None)) is int
    }
    names = [node for node in nodes if isinstance(node, _ast.Name)]
    return {one.id for one in names} - {one.id for one in names if id(one) not in counted}


class LoopState:
    def __init__(self, loop: "Any", tree: "Any", codes: "list[CodeType]") -> None:
        self._tree, self._codes = tree, codes
        self._deletes = False
        self._has_dict = False
        self._names = self._read([loop.test, *loop.body])
        self._counters = _counters(loop)
        self._function_names: dict[int, list[str]] = {}

    def take(self, frame: "FrameType") -> "tuple[object, ...]":
        """Two are equal only if the loop cannot tell them apart, even by which lists are one and the same."""
        self._frame = frame
        self._parts: list[object] = []
        self._numbers: dict[int, int] = {}
        own = frame.f_locals
        for name in self._names:
            if name in self._counters and type(own.get(name)) is int:
                continue
            self._add(own.get(name, UNBOUND))
            if _may_be_global(name, frame.f_code):
                self._add_global(name)
        if self._has_dict and self._deletes:  # the gaps in a dict can change how it is iterated over
            raise Impure
        return tuple(self._parts)

    def _read(self, statements: "list[Any]") -> "list[str]":
        """The names that they use."""
        nodes = [node for statement in statements for node in nodes_in(statement)]
        called = {id(node.func) for node in nodes if isinstance(node, _ast.Call)}
        signs = (_ast.expr_context, _ast.operator, _ast.boolop, _ast.unaryop, _ast.cmpop)
        syntax, methods, names = PURE_SYNTAX.split(), PURE_METHODS.split(), set()
        for node in nodes:
            if not isinstance(node, signs) and type(node).__name__ not in syntax:
                raise Impure
            if isinstance(node, _ast.Name):
                names.add(node.id)
            elif isinstance(node, _ast.Attribute) and (id(node) not in called or node.attr not in methods):
                raise Impure
            elif isinstance(node, _ast.Compare):
                for number, sign in enumerate(node.ops):
                    other = getattr(node.comparators[number], "value", UNBOUND)
                    if isinstance(sign, (_ast.Is, _ast.IsNot)) and type(other) not in (bool, type(None)):
                        raise Impure
            self._deletes |= isinstance(node, _ast.Del) or getattr(node, "attr", "") in ("pop", "clear")
        if any(name.startswith("__") for name in names):  # in a class, it stands for another name
            raise Impure
        return sorted(names)

    def _add_global(self, name: str) -> None:
        frame = self._frame
        self._add(frame.f_globals[name] if name in frame.f_globals else frame.f_builtins.get(name, UNBOUND))

    def _add(self, value: "Any") -> None:
        kind, parts = type(value), self._parts
        if len(parts) > MOST_VALUES:
            raise Impure
        if kind in (int, bool, str, bytes, type(None)) or value is UNBOUND:
            parts.append((kind, value))
        elif kind is range or (kind is float and value == value):
            parts.append((kind, repr(value)))
        elif any(value is one for one in PURE_TYPES) or (
            kind is type(len) and value.__self__ is builtins and value.__name__ in PURE_FUNCTIONS.split()
        ):
            parts.append(value)
        elif id(value) in self._numbers:
            parts.append(self._numbers[id(value)])
        else:
            if kind is not tuple:
                self._numbers[id(value)] = len(parts)
            self._add_inside(value)

    def _add_inside(self, value: "Any") -> None:
        kind = type(value)
        if kind in (list, tuple, dict):
            self._has_dict |= kind is dict
            self._parts.append((kind, len(value)))
            for item in value.items() if kind is dict else value:
                self._add(item)
        elif kind is type(code_in):
            if value.__globals__ is not self._frame.f_globals or value.__closure__ or value.__kwdefaults__:
                raise Impure
            self._parts.append(value)
            self._add(value.__defaults__)
            for name in self._names_of(value.__code__):
                self._add_global(name)
        else:
            raise Impure

    def _names_of(self, code: "CodeType") -> "list[str]":
        """The global names that one of the program's own functions uses."""
        if id(code) not in self._function_names:
            found = [
                node
                for node in nodes_in(self._tree)
                if isinstance(node, _ast.FunctionDef)
                and (node.name, node.lineno) == (code.co_name, code.co_firstlineno)
            ]
            if not found or not any(code is one for one in self._codes):
                raise Impure
            self._function_names[id(code)] = [
                one for one in self._read(found[0].body) if _may_be_global(one, code)
            ]
        return self._function_names[id(code)]
