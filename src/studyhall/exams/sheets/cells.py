"""One question's program from Python cells that share their names with other questions' cells.

Of the other cells it takes only the statements that it needs, so that another question's `input()`, output
or mistake is not run with it.
"""

import ast
import builtins
import re
import sys
import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from studyhall.exams.kinds.code import CodeQuestion

_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%{1,2}[A-Za-z]|![A-Za-z./{]|\?{1,2}\w|[\w.]+\?{1,2}$).*")
_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_TALKS = {"print", "input", "display", "stdin", "stdout"}
_EVERYTHING = "*"
_ARGUMENTS = "()"
_INTERPRETER = "sys.setrecursionlimit"


@dataclass(frozen=True)
class NotebookProgram:
    text: str
    is_guess: bool
    """Other statements might have been meant, so a failure need not be the student's."""
    cells: frozenset[int]
    """The cells that it draws on."""


@dataclass(frozen=True)
class _Statement:
    cell: int
    text: str
    node: ast.stmt
    binds: frozenset[str]
    changes: frozenset[str]
    """Names whose value it may alter in place."""
    reads: frozenset[str]
    reads_later: frozenset[str]
    """What its functions read when they are called."""
    changes_later: frozenset[str]
    """What they alter then, with `_ARGUMENTS` for whatever they are given."""

    @property
    def replaces(self) -> bool:
        """Whether what the names held before no longer matters."""
        return isinstance(self.node, _DEFINITIONS | ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom)

    @property
    def talks(self) -> bool:
        return bool(_TALKS & self.reads)


def parsed(code: str) -> ast.Module | None:
    """The tree of Python code in which IPython's `%magic` and `!command` lines count as empty."""
    for text in (code, _MAGIC.sub(r"\1pass", code)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def tested_names(question: CodeQuestion) -> set[str]:
    """The names that the question's tests expect a Python program to define."""
    if question.language != "python":
        return set()
    tests = Cells([text for test in question.tests for text in (test.code, (test.call or "").strip())])
    given = {PurePosixPath(name).stem for name in question.files} | {"pytest", *sys.stdlib_module_names}
    imported = {
        alias.name
        for tree in filter(None, map(parsed, question.test_files.values()))
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and given.isdisjoint((node.module or "").split("."))
        for alias in node.names
    }
    return (tests.undefined() | imported - {_EVERYTHING}) - Cells([question.setup]).defined()


class Cells:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        trees = [parsed(text) for text in texts]
        self._broken = {cell for cell, tree in enumerate(trees) if tree is None}
        self._statements = [
            statement
            for cell, tree in enumerate(trees)
            for statement in (_statements(cell, texts[cell], tree) if tree else ())
        ]
        self._touching: dict[str, list[int]] = defaultdict(list)
        effects: dict[str, frozenset[str]] = {}
        for at, statement in enumerate(self._statements):
            changes = statement.changes.union(*(effects.get(name, ()) for name in statement.reads))
            changes |= statement.reads - effects.keys() if _ARGUMENTS in changes else set()
            if isinstance(statement.node, ast.FunctionDef):
                effects[statement.node.name] = statement.changes_later
            for name in statement.binds | changes:
                self._touching[name].append(at)

    def defined(self) -> set[str]:
        return {name for statement in self._statements for name in statement.binds}

    def undefined(self) -> set[str]:
        read = {name for statement in self._statements for name in statement.reads | statement.reads_later}
        return read - self.defined() - set(dir(builtins))

    def defining(self, names: Collection[str]) -> set[int]:
        """The cells with a function or class of one of these names."""
        return {s.cell for s in self._statements if isinstance(s.node, _DEFINITIONS) and s.node.name in names}

    def only_prepares(self, cell: int) -> bool:
        """Whether it holds nothing but imports, magics and comments."""
        tree = parsed(self.texts[cell])
        return bool(tree and all(isinstance(n, ast.Import | ast.ImportFrom | ast.Pass) for n in tree.body))

    def program(self, own: Collection[int], tested: Collection[str]) -> NotebookProgram:
        """`own` are the cells under the question. With `tested` names, cells that only try them are left."""
        sound = set(own) - self._broken
        mine = [at for at, statement in enumerate(self._statements) if statement.cell in sound]
        if not any(not isinstance(self._statements[at].node, ast.Pass) for at in mine):
            return NotebookProgram(self._joined(own), len(own) > 1, frozenset(own))
        end = mine[-1] + 1
        is_called = any(self._statements[at].binds & set(tested) for at in mine)
        needs = _Needs(self._statements, self._touching, end)
        needs.follow([] if is_called else mine, tested)
        needs.follow([at for at in self._touching.get(_INTERPRETER, []) if at < end], ())
        whole = {self._statements[at].cell for at in needs.taken} & sound
        needs.follow([at for at in mine if self._statements[at].cell in whole], ())

        taken = [self._statements[at] for at in sorted(needs.taken)]
        borrowed = [statement for statement in taken if statement.cell not in whole]
        pieces = {cell: self.texts[cell] for cell in whole}
        for statement in borrowed:
            pieces[statement.cell] = f"{pieces.get(statement.cell, '')}\n{statement.text}".lstrip("\n")
        last = max(whole)
        order = sorted(pieces, key=lambda cell: cell if cell <= last else min(whole) - 1 / cell)
        mentioned = (set(re.findall(r"\w+", self.texts[cell])) for cell in self._broken)
        is_guess = (
            needs.is_guess
            or bool(self._broken & set(own))
            or any(words & needs.missing for words in mentioned)
            or not all(isinstance(s.node, _DEFINITIONS | ast.Import | ast.ImportFrom) for s in borrowed)
            or (not is_called and _output_is_unclear(taken))
            or (is_called and any(s.talks or isinstance(s.node, ast.Expr | ast.Assert) for s in taken))
        )
        return NotebookProgram("\n\n".join(pieces[cell] for cell in order), is_guess, frozenset(pieces))

    def _joined(self, cells: Iterable[int]) -> str:
        return "\n\n".join(self.texts[cell] for cell in sorted(cells))


def _output_is_unclear(statements: Sequence[_Statement]) -> bool:
    """A second cell that prints may be a trial, and a notebook shows a cell's last value unasked."""
    acting = {s.cell for s in statements if s.talks or isinstance(s.node, ast.Expr | ast.Assert)}
    prints = any({"print", "stdout"} & (s.reads | s.reads_later) for s in statements)
    return len(acting) > 1 or (not prints and isinstance(statements[-1].node, ast.Expr))


class _Needs:
    """The statements on which some others depend."""

    def __init__(self, statements: list[_Statement], touching: dict[str, list[int]], end: int) -> None:
        self._statements, self._touching, self._end = statements, touching, end
        self._asked: set[tuple[str, int]] = set()
        self.taken: set[int] = set()
        self.missing: set[str] = set()
        self.is_guess = False

    def follow(self, places: Iterable[int], names: Iterable[str]) -> None:
        waiting = [*places, *(at for name in names for at in self._giving(name, self._end))]
        while waiting:
            if (at := waiting.pop()) not in self.taken:
                self.taken.add(at)
                statement = self._statements[at]
                for name in statement.reads:
                    waiting += self._giving(name, at)
                for name in statement.reads_later:  # called here, or by a test after the last cell
                    waiting += self._giving(name, self._end)

    def _giving(self, name: str, before: int) -> list[int]:
        """The statements that give the name the value that it has at this place."""
        places, found = self._touching.get(name, []), list[int]()
        for position in reversed(range(bisect_left(places, before))):
            at = places[position]
            if (name, at) in self._asked:
                return found
            self._asked.add((name, at))
            statement = self._statements[at]
            if name in statement.binds or not statement.talks:
                found.append(at)
            self.is_guess |= (
                name not in statement.binds and statement.cell != self._statements[before - 1].cell
            )
            if name in statement.binds and statement.replaces:
                return found
        if any(name in self._statements[at].binds for at in found) or name == _EVERYTHING:
            return found
        if hasattr(builtins, name):
            return []
        self.missing.add(name)
        # Cells may have been run in another order than they stand in.
        later = [at for at in places if at >= self._end and name in self._statements[at].binds][:1]
        self.is_guess |= bool(later)
        return [*found, *later, *self._giving(_EVERYTHING, self._end)]


def _statements(cell: int, text: str, tree: ast.Module) -> Iterator[_Statement]:
    lines = text.encode().split(b"\n")  # the tree counts columns in bytes
    for node in tree.body:
        if isinstance(node, ast.Import):  # `import math, numpy` must not cost a question that needs math
            singles = [ast.Import([alias]) for alias in node.names]
            yield from (_statement(cell, ast.unparse(single), single) for single in singles)
            continue
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        own = lines[first - 1 : node.end_lineno]
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.ImportFrom) and len(own) == 1:
            own = [own[0][node.col_offset : node.end_col_offset]]  # one of several between semicolons
        yield _statement(cell, b"\n".join(own).decode(), node)


def _statement(cell: int, text: str, root: ast.stmt) -> _Statement:
    binds, changes, reads, later = set[str](), set[str](), set[str](), set[str]()
    effects = {name for node in ast.walk(root) if isinstance(node, ast.Global) for name in node.names}
    given = {node.arg for node in ast.walk(root) if isinstance(node, ast.arg)}
    waiting: list[tuple[ast.AST, frozenset[str], bool]] = [(root, frozenset(), False)]
    while waiting:
        node, local, deferred = waiting.pop()
        if not deferred:
            binds |= _bound_by(node) - local
            changes |= _changed_by(node) - local
        else:
            effects |= _changed_by(node) - local | ({_ARGUMENTS} if _changed_by(node) & given else set())
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in local:
            (later if deferred else reads).add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            (later if deferred else reads).update({node.target.id} - local)
        elif isinstance(node, ast.Attribute) and node.attr in _TALKS:
            (later if deferred else reads).update({node.attr} & {"stdin", "stdout"})
        if not isinstance(node, _FUNCTIONS | _COMPREHENSIONS | ast.ClassDef):
            waiting += [(child, local, deferred) for child in ast.iter_child_nodes(node)]
            continue
        inner = local | _locals_of(node)
        for child in ast.iter_child_nodes(node):
            # Decorators and defaults are read where the function is defined.
            at_once = child in getattr(node, "decorator_list", ()) or isinstance(child, ast.arguments)
            in_body = isinstance(node, _FUNCTIONS) and not at_once
            waiting.append((child, local if at_once else inner, deferred or in_body))
    if isinstance(root, ast.For):
        reads -= {name for node in ast.walk(root.target) for name in _bound_by(node)}
    return _Statement(cell, text, root, *map(frozenset, (binds, changes, reads, later, effects)))


def _bound_by(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return {node.id}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    return {node.name} if isinstance(node, _DEFINITIONS | ast.ExceptHandler) and node.name else set()


def _changed_by(node: ast.AST) -> set[str]:
    """The `a` of `a[0] = 1`, and of a call such as `a.append(1)` whose value is not used."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        target = node.value.func
    elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        target = node
    else:
        return set()
    if isinstance(target, ast.Name):
        return set()
    if isinstance(target, ast.Attribute) and target.attr == "setrecursionlimit":
        return {_INTERPRETER}
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return {target.id} if isinstance(target, ast.Name) else set()


def _locals_of(scope: ast.AST) -> set[str]:
    names, shared, waiting = set[str](), set[str](), list(ast.iter_child_nodes(scope))
    while waiting:
        node = waiting.pop()
        names |= {node.arg} if isinstance(node, ast.arg) else _bound_by(node)
        shared.update(node.names if isinstance(node, ast.Global) else ())
        if not isinstance(node, _FUNCTIONS | _COMPREHENSIONS | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)
    return names - shared
