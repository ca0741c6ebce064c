"""ALTER TABLE, and indexes. SQLite alters little, so the table is built anew and its rows are copied."""

from collections.abc import Callable
from dataclasses import replace

from studyhall.sql.catalog import (
    NUMBERS,
    ColumnShape,
    ReferenceShape,
    TableShape,
    literal,
    quoted,
    with_options,
)
from studyhall.sql.translation.changes import filled
from studyhall.sql.translation.column_types import read_type
from studyhall.sql.translation.definitions import register, table_options, table_sql, unchecked
from studyhall.sql.translation.queries import QueryWriter
from studyhall.sql.translation.scopes import QueryScope
from studyhall.sql.translation.table_parts import TablePartReader
from studyhall.sql.translation.typed import Typed
from studyhall.sql.translation.words import WordReader

_NEW = "table being built"


class TableAlteration(TablePartReader):
    def __init__(self, words: WordReader, queries: QueryWriter, name: str) -> None:
        super().__init__(words, queries, words.context.shape_of(name, words.last_span))
        if self.shape.is_view:
            self.context.give_up("ALTER VIEW")
        self._old, self._write = self.shape, queries.writers(QueryScope())[0]
        self._copied = {one.name.lower(): quoted(one.name) for one in self.shape.columns}
        self._children: dict[str, TableShape] = {}
        self._start: int | None = None

    def actions(self) -> None:
        words, is_mysql = self.words, self.context.is_mysql
        while True:
            if options := table_options(words):
                self._options(options)
            elif not words.take("DISABLE KEYS", "ENABLE KEYS", "OWNER TO") or (
                not is_mysql and not words.name()
            ):
                action = words.take("ADD", "DROP", "RENAME", "ALTER", *("MODIFY", "CHANGE") * is_mysql)
                rules: dict[str, Callable[[], None]] = {"ADD": self._added, "DROP": self._dropped}
                rules |= {"RENAME": self.renamed, "ALTER": self._altered}
                if action is None:
                    words.stumble(is_sure=words.next in ("MODIFY", "CHANGE", "DELETE", "UPDATE", "INSERT"))
                rules[action]() if action in rules else self._redefined(has_old_name=action == "CHANGE")
            if not words.take(","):
                return

    def statements(self) -> list[str]:
        self.words.end()
        context, shape = self.context, self.finished()
        del context.catalog[self._old.name.lower()]
        if shape.name.lower() in context.catalog:
            context.refuse("already_exists", shape.name)
        sql = self._rebuilt(self._old, register(context, shape), [self._copied[name] for name in shape.names])
        for child in self._children.values():
            sql += self._rebuilt(child, register(context, child), [quoted(one.name) for one in child.columns])
        for one in shape.columns:
            if one.counter and self._start is not None:  # never below a number that is in use
                last = f"max({self._start - 1}, coalesce(max({quoted(one.name)}), 0))"
                sql.append(f"SELECT count_from({literal(one.counter)}, {last}) FROM {quoted(shape.name)}")
        return unchecked(context, ["PRAGMA legacy_alter_table = 1", *sql])

    def renamed(self) -> None:
        words = self.words
        if words.next in ("INDEX", "KEY", "CONSTRAINT"):
            words.stumble()
        is_column = words.take("COLUMN") or not (words.take("TO", "AS") or self.context.is_mysql)
        if is_column:
            old = self._existing()
            words.expect("TO")
            self._replace(old, replace(old, name=words.name()))
            return
        old_name, name = self.shape.name.lower(), words.name()
        self._rewire(lambda one: replace(one, parent=name.lower()) if one.parent == old_name else one)
        self.shape = replace(self.shape, name=name)

    def drop_named(self, name: str, kind: str = "CONSTRAINT") -> None:
        shape, table = self.shape, self.shape.name.lower()

        def without(parts: tuple, ending: str) -> tuple:  # type: ignore[type-arg]
            """One with no name has the server's."""
            kept = []
            for number, one in enumerate(parts, 1):
                first = getattr(one, "columns", ("",))[0]
                usual = (
                    f"{table}_{first}_{ending}",
                    f"{table}_{'ibfk' if ending == 'fkey' else 'chk'}_{number}",
                )
                if name.lower() not in (
                    [one.name.lower()] if one.name else [*usual, first * (ending == "key")]
                ):
                    kept.append(one)
            return tuple(kept)

        self.shape = replace(
            shape,
            key=() if name.lower() in ("primary", f"{table}_pkey") else shape.key,
            indexes=shape.indexes if kind == "FOREIGN KEY" else without(shape.indexes, "key"),
            references=shape.references if kind in ("INDEX", "KEY") else without(shape.references, "fkey"),
            checks=without(shape.checks, "check"),
        )
        if self.shape == shape:
            self.context.refuse("unknown_constraint", name, is_sure=False)

    def _rebuilt(self, old: TableShape, new: TableShape, values: list[str]) -> list[str]:
        return [
            table_sql(self.context, new, _NEW),
            f"INSERT INTO {quoted(_NEW)} SELECT {', '.join(values)} FROM {quoted(old.name)}",
            f"DROP TABLE {quoted(old.name)}",
            f"ALTER TABLE {quoted(_NEW)} RENAME TO {quoted(new.name)}",
        ]

    def _options(self, options: dict[str, str]) -> None:
        self.shape = replace(self.shape, options=with_options(self.shape.options, options))
        if options.get("AUTO_INCREMENT", "").isdecimal():
            self._start = int(options["AUTO_INCREMENT"])

    def _existing(self) -> ColumnShape:
        name = self.words.name()
        return self.shape.column(name) or self.context.refuse("unknown_column", name, self.words.last_span)

    def _added(self) -> None:
        if self.sees_constraint:
            self.constraint()
            return
        self.words.take("COLUMN")
        is_list = self.context.is_mysql and self.words.take("(")
        while True:
            column = self.column()
            if self.shape.column(column.name):
                self.context.refuse("already_exists", column.name)
            sql = filled(self._write, column, None)
            if sql == "NULL" and column.is_required and self.context.is_mysql:
                sql = "0" if column.type.family in NUMBERS else literal(next(iter(column.type.choices), ""))
            self._copied[column.name.lower()] = sql
            self._place(column, len(self.shape.columns))
            if not (is_list and self.words.expect(",", ")") == ","):
                return

    def _place(self, column: ColumnShape, at: int) -> None:
        if self.context.is_mysql and (where := self.words.take("FIRST", "AFTER")):
            at = 0 if where == "FIRST" else self.shape.columns.index(self._existing()) + 1
        self.shape = replace(self.shape, columns=(*self.shape.columns[:at], column, *self.shape.columns[at:]))

    def _dropped(self) -> None:
        words = self.words
        if words.take("PRIMARY KEY"):
            self.drop_named("primary")
        elif kind := words.take(
            "FOREIGN KEY", "CONSTRAINT", "CHECK", *("INDEX", "KEY") * self.context.is_mysql
        ):
            words.take("IF EXISTS")
            self.drop_named(words.name(), kind)
        else:
            words.take("COLUMN")
            words.take("IF EXISTS")
            old, shape = self._existing(), self.shape
            name = old.name.lower()
            referring = [
                one
                for other in self.context.catalog.values()
                for one in other.references
                if one.parent == shape.name.lower()
            ]
            is_referred_to = any(name in (one.parent_columns or shape.key) for one in referring)
            if is_referred_to or (
                self.context.is_mysql and any(name in one.columns for one in shape.references)
            ):
                self.context.may_be_refused(f"DROP {old.name}")
            self.shape = replace(
                shape,
                columns=tuple(one for one in shape.columns if one is not old),
                key=tuple(one for one in shape.key if one != name),
                indexes=tuple(one for one in shape.indexes if name not in one.columns),
                references=tuple(one for one in shape.references if name not in one.columns),
                checks=tuple(one for one in shape.checks if quoted(old.name) not in one.condition),
            )
        words.take("CASCADE", "RESTRICT")

    def _redefined(self, has_old_name: bool) -> None:
        self.words.take("COLUMN")
        old = self._existing() if has_old_name else None
        column = self.column()
        old = old or self.shape.column(column.name) or self.context.refuse("unknown_column", column.name)
        self._replace(old, column)
        at = self.shape.columns.index(column)
        self.shape = replace(
            self.shape, columns=tuple(one for one in self.shape.columns if one is not column)
        )
        self._place(column, at)

    def _altered(self) -> None:
        words = self.words
        words.take("COLUMN")
        column = old = self._existing()
        others = ("SET NOT NULL", "DROP NOT NULL", "SET DATA TYPE", "TYPE") * (not self.context.is_mysql)
        change = words.take("SET DEFAULT", "DROP DEFAULT", *others) or words.stumble(
            words.next in ("INT", "CHAR", "VARCHAR")
        )
        if change.endswith("DEFAULT"):
            column = self.with_default(old) if change == "SET DEFAULT" else replace(old, default=None)
        elif change.endswith("NULL"):
            column = replace(old, is_required=change == "SET NOT NULL")
        else:
            column = replace(old, type=read_type(words))
            if words.take("USING"):
                words.expression()
                self.context.may_differ("USING")
        self._replace(old, column)

    def _replace(self, old: ColumnShape, new: ColumnShape) -> None:
        before, after, table = old.name.lower(), new.name.lower(), self.shape.name.lower()
        sql = self._copied.pop(before)
        if (old.type, old.counter) != (new.type, new.counter):
            sql = filled(self._write, new, Typed(sql, old.type, is_open=old.type.family == "text"))
        self._copied[after] = sql

        def names(listed: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(after if one == before else one for one in listed)

        self._rewire(
            lambda one: replace(one, parent_columns=names(one.parent_columns)) if one.parent == table else one
        )
        shape = self.shape
        self.shape = replace(
            shape,
            columns=tuple(new if one is old else one for one in shape.columns),
            key=names(shape.key),
            indexes=tuple(replace(one, columns=names(one.columns)) for one in shape.indexes),
            references=tuple(replace(one, columns=names(one.columns)) for one in shape.references),
            checks=tuple(
                replace(one, condition=one.condition.replace(quoted(old.name), quoted(new.name)))
                for one in shape.checks
            ),
        )

    def _rewire(self, change: Callable[[ReferenceShape], ReferenceShape]) -> None:
        """Every foreign key, this table's and the others'."""
        self.shape = replace(self.shape, references=tuple(map(change, self.shape.references)))
        for name, other in (self.context.catalog | self._children).items():
            references = tuple(map(change, other.references))
            if references != other.references and name != self._old.name.lower():
                self._children[name] = replace(other, references=references)
