"""Replays the DDL of SQL scripts and versioned SQL migrations."""

import re

from studyhall.codedocs.analysis.facts import Choice, Column, Relation, Table
from studyhall.codedocs.analysis.schema.catalogue import (
    Catalogue,
    add_unique_key,
    drop_column,
    find_column,
    put_column,
    rename_column,
    set_primary_key,
)
from studyhall.codedocs.analysis.schema.tokens import Cursor, Statement, Token, statements, tokenize
from studyhall.codedocs.analysis.sources import SourceFile, SourceTree

_VERSIONED = re.compile(r"(?:^|/)V\d[\d._]*__[^/]*$|(?:^|/)migrations?/|[._]up\.sql$", re.IGNORECASE)
_UNDO_FILE = re.compile(r"(?:^|/)U\d[\d._]*__[^/]*$|(?:^|[/._-])(?:down|rollback|undo)\.sql$", re.IGNORECASE)
_UNDO_PART = re.compile(
    r"^-- ?(?:\+goose down|\+migrate down|migrate:down|//@undo)", re.IGNORECASE | re.MULTILINE
)
_DDL = re.compile(r"(?:create|alter|drop|rename|comment)\s", re.IGNORECASE)
_TYPE_ENDS = frozenset(
    {"not", "null", "default", "primary", "unique", "references", "comment", "check", "constraint", "collate"}
    | {"auto_increment", "autoincrement", "identity", "generated", "charset", "on", "as", "after", "first"}
    | {"using", ""}
)


def script_tables(tree: SourceTree) -> Catalogue:
    catalogue = Catalogue()
    scripts = [
        file
        for file in tree.ending(".sql")
        if not _UNDO_FILE.search(file.path) and b"table" in file.data.lower()
    ]
    enums: dict[str, tuple[Choice, ...]] = {}
    for file in sorted(scripts, key=_replay_order):
        script = Script(catalogue, file.path, versioned=bool(_VERSIONED.search(file.path)), enums=enums)
        script.run(_UNDO_PART.split(file.text, maxsplit=1)[0])
    return catalogue


def _replay_order(file: SourceFile) -> tuple[int, list[tuple[int, str]]]:
    """Whole schemas, then migrations by version (`V1` before `V1.1` before `V10`), then loose patches."""
    rank = 1 if _VERSIONED.search(file.path) else 0 if b"create table" in file.data.lower() else 2
    name = file.name.partition("__")[0] if "__" in file.name else file.path
    return rank, [(len(part) if part.isdigit() else 0, part) for part in re.findall(r"\d+|[^\W\d_]+", name)]


class Script:
    """One file's DDL. Only a versioned script may drop what another file made: the others are the same
    schema in another dialect, or clean-ups that are not part of setting it up."""

    def __init__(
        self, catalogue: Catalogue, file: str, *, versioned: bool, enums: dict[str, tuple[Choice, ...]]
    ) -> None:
        self._catalogue = catalogue
        self._file = file
        self._versioned = versioned
        self._enums = enums

    def run(self, sql: str, first_line: int = 1) -> None:
        for statement in statements(sql):
            if _DDL.match(statement.text):
                self._apply(statement, first_line + statement.line - 1)

    def _apply(self, statement: Statement, line: int) -> None:
        tokens = tokenize(statement.text, escapes=statement.escapes, comments=True)
        cursor = Cursor([token for token in tokens if token.kind != "comment"])
        verb = cursor.take().key
        cursor.skip("or", "replace", "unlogged", "cached", "memory")
        match verb, cursor.take().key:
            case "create", "table":
                self._create(cursor, line, _remarks(statement.text, tokens))
            case "create", "unique" if cursor.seek("on") and (table := self._catalogue.get(cursor.name())):
                if cursor.seek("("):
                    add_unique_key(table, tuple(item[0].text for item in cursor.items()))
            case "create", "type":
                name = cursor.name().lower()
                if cursor.accept("as", "enum"):
                    self._enums[name] = tuple(map(Choice, cursor.names()))
            case "alter", "table":
                cursor.skip("if", "exists", "only")
                if table := self._catalogue.get(cursor.name()):
                    for action in cursor.items():
                        self._alter(table, Cursor(action))
            case "drop", "table":
                self._drop(cursor)
            case "rename", "table":
                for pair in map(Cursor, cursor.items()):
                    old = pair.name()
                    if pair.accept("to"):
                        self._catalogue.rename(old, pair.name())
            case "comment", "on":
                self._comment(cursor)

    def _drop(self, cursor: Cursor) -> None:
        cursor.skip("if", "exists")
        for item in cursor.items():
            table = self._catalogue.get(Cursor(item).name())
            if table and (self._versioned or table.file == self._file):
                self._catalogue.drop(table.name)

    def _create(self, cursor: Cursor, line: int, remarks: dict[int, str]) -> None:
        cursor.accept("if", "not", "exists")
        table = Table(cursor.name(), self._file, line)
        if cursor.accept("like") and (original := self._catalogue.get(cursor.name())):
            table.columns = list(original.columns)
        for item in cursor.group():
            if column := self._define(table, Cursor(item)):
                column.comment = column.comment or remarks.get(item[-1].start, "")
        if cursor.seek("comment") and cursor.peek().key != "on":
            cursor.skip("=")
            table.comment = cursor.take().text.strip()
        if table.columns:
            self._catalogue.declare(table)

    def _define(self, table: Table, cursor: Cursor) -> Column | None:
        """One line of a table's definition: a key, an index or a column."""
        if cursor.accept("constraint") and cursor.peek().key not in ("primary", "foreign", "unique", "check"):
            cursor.take()
        if _is_index(cursor):
            return None
        if cursor.accept("primary", "key"):
            set_primary_key(table, _next_names(cursor))
        elif cursor.accept("foreign", "key"):
            columns = _next_names(cursor)
            if cursor.accept("references"):
                table.relations.append(_reference(columns, cursor))
        elif cursor.accept("unique"):
            add_unique_key(table, _next_names(cursor))
        elif cursor.accept("check"):
            _check(table, cursor)
        elif cursor.peek().kind in ("word", "name", "string"):
            return self._column(table, cursor)
        return None

    def _column(self, table: Table, cursor: Cursor) -> Column:
        column = Column(cursor.take().text)
        self._type(column, cursor)
        put_column(table, column)
        while cursor:
            match cursor.take().key:
                case "not" if cursor.accept("null"):
                    column.nullable = False
                case "primary":
                    column.primary_key = True
                case "unique":
                    column.unique = True
                case "default" if cursor.peek().key not in ("as", "on"):
                    column.default = _default(cursor)
                case "comment":
                    column.comment = cursor.take().text.strip()
                case "references":
                    table.relations.append(_reference((column.name,), cursor))
                case "check":
                    _check(table, cursor)
        return column

    def _type(self, column: Column, cursor: Cursor) -> None:
        words = [] if cursor.peek().key in _TYPE_ENDS and cursor.peek().kind != "name" else [cursor.name()]
        while cursor.peek().key not in _TYPE_ENDS and not cursor.accept("character", "set"):
            if cursor.peek().key != "(":
                word = cursor.take()
                words.append(word.text if word.kind == "mark" else " " + word.text)
            elif words and words[0].lower() in ("enum", "set"):
                column.choices = tuple(map(Choice, cursor.names()))
            else:
                words.append(f"({','.join(cursor.names())})")
        column.type = "".join(words)
        column.choices = column.choices or self._enums.get(column.type.lower(), ())

    def _alter(self, table: Table, cursor: Cursor) -> None:
        if cursor.accept("with"):
            cursor.take()
        verb = cursor.take().key
        named_column = cursor.accept("column")
        cursor.skip("if", "not", "exists")
        match verb:
            case "add" | "modify":
                for item in cursor.group() or [cursor.tokens[cursor.at :]]:
                    self._define(table, Cursor(item))
            case "change":
                rename_column(table, cursor.take().text, cursor.peek().text)
                self._column(table, cursor)
            case "drop" if named_column or cursor.peek().key not in ("index", "key", "constraint", "primary"):
                drop_column(table, cursor.take().text)
            case "rename" if named_column or cursor.peek(1).key == "to":
                rename_column(table, cursor.peek().text, cursor.peek(2).text)
            case "rename" if cursor.peek().key not in ("index", "key", "constraint"):
                cursor.skip("to", "as")
                self._catalogue.rename(table.name, cursor.name())
            case "alter" if column := find_column(table, cursor.take().text):
                if cursor.accept("type") or cursor.accept("set", "data", "type"):
                    self._type(column, cursor)
                elif cursor.accept("set", "default"):
                    column.default = _default(cursor)
                elif cursor.peek(1).key == "not":
                    column.nullable = cursor.peek().key == "drop"
            case "comment":
                table.comment = cursor.tokens[-1].text

    def _comment(self, cursor: Cursor) -> None:
        subject, names = cursor.take().key, cursor.dotted()
        comment = cursor.take().text if cursor.accept("is") and cursor.peek().kind == "string" else ""
        if subject == "table" and (table := self._catalogue.get(names[-1])):
            table.comment = comment or table.comment
        elif subject == "column" and len(names) > 1:
            table = self._catalogue.get(names[-2])
            if column := table and find_column(table, names[-1]):
                column.comment = comment or column.comment


def _is_index(cursor: Cursor) -> bool:
    """`key` and `index` are also column names where they are not reserved: `key varchar(20)`."""
    if cursor.peek().key not in ("key", "index", "fulltext", "spatial", "exclude", "like"):
        return False
    bracket = next((ahead for ahead in range(1, 5) if cursor.peek(ahead).key == "("), 0)
    return cursor.peek().key == "like" or (bracket > 0 and not cursor.peek(bracket + 1).text.isdigit())


def _next_names(cursor: Cursor) -> tuple[str, ...]:
    return tuple(item[0].text for item in cursor.items()) if cursor.seek("(") else ()


def _reference(columns: tuple[str, ...], cursor: Cursor) -> Relation:
    table, targets, on_delete = cursor.name(), cursor.names(), ""
    while cursor.accept("on"):
        event, action = cursor.take().key, cursor.take().key
        if action in ("set", "no"):
            action += " " + cursor.take().key
        on_delete = action.upper() if event == "delete" else on_delete
    return Relation(columns, table, targets, on_delete)


def _default(cursor: Cursor) -> str | None:
    if cursor.peek().key == "(":
        return "".join(token.text for item in cursor.group() for token in item)
    token = cursor.take()
    if token.key in ("-", "b"):
        return token.key.strip("b") + cursor.take().text
    if token.kind == "word" and cursor.peek().key == "(":
        return f"{token.text}({','.join(cursor.names())})"
    return None if token.key == "null" else token.text


def _check(table: Table, cursor: Cursor) -> None:
    """`CHECK (state IN ('new', 'paid'))` is an enumeration."""
    for condition in map(Cursor, cursor.group()):
        column = find_column(table, condition.take().text)
        if column and condition.accept("in"):
            column.choices = tuple(map(Choice, condition.names()))


def _remarks(sql: str, tokens: list[Token]) -> dict[int, str]:
    """Comments that end a line, by where the last token of that line's definition starts."""
    remarks, last = {}, 0
    for token in tokens:
        if token.kind == "comment":
            if sql.find("\n", last, token.start) < 0:
                remarks[last] = token.text.strip("-#/* \t")
        elif token.key != ",":
            last = token.start
    return remarks
