"""What a solution's text says about the data that would put it to the test."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from sqlglot import exp

from studyhall.exams.grading.sql.states import State
from studyhall.sql.catalog import NUMBERS
from studyhall.sql.statements import UNREADABLE
from studyhall.sql.steps import SqlScript
from studyhall.sql.translation.parsing import parse_as_spelt

Place = tuple[str, str]
"""A table and its column, in lower case."""
_TESTS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between, exp.In, exp.Like, exp.ILike)
_MOST_NODES = 600


class SolutionReading:
    def __init__(self, script: SqlScript, dialect: str, state: State) -> None:
        self.dialect, self._state = dialect, state
        self._texts = [step.statement.text for step in script.steps if step.statement]
        self.trees = [_tree(text, dialect) for text in self._texts]
        self.constants: dict[Place, list[tuple[str, exp.Expr]]] = defaultdict(list)
        """What each column is compared with, and through which function. LIKE counts as one."""
        self.equated: list[tuple[Place, Place]] = []
        self.compared: list[tuple[Place, Place]] = []
        """Two columns, for which is greater."""
        self.named: list[tuple[Place, exp.Expr]] = []
        """The values that a column is to equal, or not to."""
        self.counts: list[int] = []
        """What COUNT is compared with."""
        limits = (
            one for node in self.nodes(exp.Limit, exp.Offset, exp.Fetch) for one in node.find_all(exp.Literal)
        )
        self.limit = sum(int(one.name) for one in limits if one.is_int)
        """A result must have more rows than this for its limit to matter."""
        self.tables = {one.name.lower() for one in self.nodes(exp.Table)}
        self.inserted = {
            found[1].lower()
            for text in self._texts
            if (
                found := re.match(
                    r"""(?i)(?:insert|replace)\s+(?:(?:or|ignore|replace|into)\s+)*[`"]?(\w+)""", text
                )
            )
        }
        """The tables that it inserts into."""
        for test in self.nodes(*_TESTS):
            self._read_test(test)

    def nodes(self, *kinds: type[exp.Expr]) -> Iterator[exp.Expr]:
        return (node for tree in self.trees if tree for node in tree.find_all(*kinds))

    def calls(self, *names: str) -> list[exp.Expr]:
        return [one for one in self.nodes(exp.Anonymous) if one.name.upper() in names]

    def text_with(self, number: int, tree: exp.Expr) -> str:
        """The solution, with this in place of that statement."""
        texts = [*self._texts[:number], tree.sql(self.dialect, comments=False), *self._texts[number + 1 :]]
        return ";\n".join(texts)

    def places_in(self, node: exp.Expr) -> list[Place]:
        """A column of a subquery or a view is taken for the tables' columns of that name."""
        found = []
        for column in node.find_all(exp.Column):
            name = column.name.lower()
            owners = [
                one
                for one, table in self._state.items()
                if name in table.shape.names and not table.shape.is_view
            ]
            level: exp.Expr | None = column
            while level := level and level.find_ancestor(exp.Select, exp.Update, exp.Delete):
                near = [
                    table.name.lower()
                    for table in level.find_all(exp.Table)
                    if table.name.lower() in owners
                    and table.find_ancestor(exp.Select, exp.Update, exp.Delete) is level
                    and column.table.lower() in ("", table.alias_or_name.lower())
                ]
                if near:
                    owners = near
                    break
            found += [(one, name) for one in owners]
        return list(dict.fromkeys(found))

    def is_optional(self, column: exp.Column) -> bool:
        shapes = (self._state[table].shape.column(name) for table, name in self.places_in(column))
        return any(one and not one.is_required for one in shapes)

    def alike_columns(self, column: exp.Column) -> list[str]:
        """Others of its table that could be mistaken for it."""
        found = []
        for table, name in self.places_in(column)[:1]:
            columns = self._state[table].shape.columns
            kinds = {
                one.name.lower(): "number" if one.type.family in NUMBERS else one.type.family
                for one in columns
            }
            found += [
                one.name
                for one in columns
                if kinds[one.name.lower()] == kinds[name] and one.name.lower() != name
            ]
        return found[:6]

    def _read_test(self, test: exp.Expr) -> None:
        sides = [self._meant(one) for one in test.iter_expressions()]
        constants = [one for side in sides if not side.find(exp.Column, exp.Star) for one in _constants(side)]
        if len(sides) == 2 and all(isinstance(one, exp.Column) for one in sides):
            pairs = [(a, b) for a in self.places_in(sides[0]) for b in self.places_in(sides[1]) if a != b]
            self.equated += pairs * isinstance(test, exp.EQ | exp.In)
            self.compared += pairs * isinstance(test, exp.LT | exp.LTE | exp.GT | exp.GTE)
        for side in sides if constants else ():
            through = side.name.upper() if isinstance(side, exp.Anonymous | exp.Extract) else ""
            if through == "COUNT":
                self.counts += [
                    int(one.name) for one in constants if isinstance(one, exp.Literal) and one.is_int
                ]
                continue
            through = "LIKE" if isinstance(test, exp.Like | exp.ILike) else through
            for place in self.places_in(side):
                self.constants[place] += [(through, one) for one in constants]
                if isinstance(test, exp.EQ | exp.NEQ | exp.In) and isinstance(side, exp.Column):
                    self.named += [(place, one) for one in constants]

    def _meant(self, side: exp.Expr) -> exp.Expr:
        """What a subquery selects, or an alias stands for."""
        side = side.unnest()
        if isinstance(side, exp.Select) and len(side.expressions) == 1:
            selected: exp.Expr = side.expressions[0].unalias()
            return selected
        if isinstance(side, exp.Column) and not self.places_in(side):
            named = (one.this for one in self.nodes(exp.Alias) if one.alias.lower() == side.name.lower())
            return next(named, side)
        return side


def _constants(side: exp.Expr) -> list[exp.Expr]:
    if isinstance(side, exp.Neg) and side.this.is_number:
        return [exp.Literal(this=f"-{side.this.name}", is_string=False)]
    return list(side.find_all(exp.Literal, exp.National))


def _tree(text: str, dialect: str) -> exp.Expr | None:
    """Of a statement whose work depends on the data."""
    with suppress(*UNREADABLE):
        tree = parse_as_spelt(text, dialect)
        is_read = isinstance(tree, exp.Update | exp.Delete) or tree.find(exp.Select)
        if is_read and sum(1 for _ in tree.walk()) <= _MOST_NODES:
            return tree
    return None
