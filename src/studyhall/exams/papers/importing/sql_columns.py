"""A row of a printed table of columns: the column's type, and the rules that its cells state."""

import re
from dataclasses import dataclass, field

from studyhall.exams.papers.importing.sql_statements import tidied

TYPE = re.compile(
    r"(?:(?P<number>(?:tiny|small|medium|big)?int(?:eger)?|decimal|numeric|float|double(?: precision)?"
    r"|real|bit|money)|(?P<date>date(?:time)?|timestamp)|(?P<text>n?(?:var)?char|n?(?:long|medium)?text)"
    r"|time|year|bool(?:ean)?|\w*blob)\b(?P<size>\s?[(（][\d,， ]+[)）])?",
    re.I,
)
_RULES = {
    "required": r"not[ _]?null|nn|required|mandatory|非空|必填|不(?:能|可以?|允许|得)?为?空值?",
    "optional": r"null(?:able)?|optional|(?:可以?|允许)为?空值?",
    "primary": r"primary(?: key)?|pk|pri|(?:联合|复合|组合)?主[键码](?:之一)?",
    "unique": r"unique(?: key)?|uni|uk|uq|唯一(?:键|约束)?|不(?:能|可|允许)?重复",
    "counted": r"auto[ _-]?increment|identity|自增长?|自动(?:增长|递增|编号)",
    "refers": r"(?:references?|参照|引用|关联|->|→|(?:foreign key|fk|外[键码])[ :：(（]*)\s*"
    r"(?P<table>\w+?)\s*(?:表[中的 ]*[(（]?|[.(（])\s*(?P<column>\w+)[)）]?",
    "foreign": r"foreign(?: key)?|fk|外[键码]",
    "default": r"(?:defaults?(?: value)?(?: is| to)?\b|(?:默认|缺省)值?[为是]?)[\s:：=]*"
    r"(?P<value>'(?:[^']|'')*'|[\"“‘][^\"“”‘’]*[\"”’]|[^\s,，;；。、()（）]+(?:\(\))?)",
}
_BETWEEN = r"\s,，;；。、/+()（）"
_CLAUSE = re.compile(
    "(?:"
    + "|".join(f"(?P<{name}>{_RULES[name]})" for name in _RULES)
    + rf")(?:[且和]|\.?(?![^{_BETWEEN}]))|"
    + rf"(?P<other>[^{_BETWEEN}](?:[^{_BETWEEN}]|(?<=[!-~]) (?=[!-~]))*)",
    re.I,
)
# The first that fits a heading decides.
_HEADINGS = {
    "default": r"默认|缺省|default",
    "required": _RULES["required"].replace("|nn|", "|^nn$|"),
    "optional": r"空|null|optional",
    "primary": r"主[键码]|primary|\bpk\b",
    "unique": r"唯一|unique",
    "counted": r"自增|自动增|increment|identity",
    "foreign": r"外[键码]|foreign|\bfk\b|references|参照",
    "size": r"长度|宽度|大小|length|size|width",
    "prose": r"说明|描述|[含意]义|备注|注释|名|序号|descri|comment|meaning|remark|note",
}
_MAY_RULE = re.compile(
    r"默认|缺省|[为非可许]空|唯一|重复|[主外][键码]|自[增动]|参照|引用|级联|取值|范围|只能|必须|不[能得可]|[<>≥≤=\d'\"“‘]"
    r"|\b(?:default|null|unique|key|auto|refer|cascad|must|only|cannot|check|between)",
    re.I,
)
_NOW = re.compile(r"current_(?:timestamp|date)(?:\(\))?|now\(\)|当前(?:时间|日期)")
_YES = {*"√✓✔是y", "yes", "true", "允许", "可以"}
_NO = {*"×✗✘否n", "no", "false", "不允许", "不可以"}
_NOTHING = {*"-–—/", "", "--"}


@dataclass
class PrintedColumn:
    name: str
    kind: re.Match[str]
    size: str = ""
    rules: set[str] = field(default_factory=set)
    default: str = ""
    parent: tuple[str, str] | None = None
    """The table and the column that it refers to."""
    unread: list[str] = field(default_factory=list)
    """What may be a rule, and was not understood."""
    remarks: list[str] = field(default_factory=list)

    def definition(self, dialect: str) -> str:
        kind = tidied(self.kind[0]) + self.size
        if "counted" in self.rules:  # SQLite numbers a key of just this type
            kind = {"mysql": f"{kind} AUTO_INCREMENT", "postgresql": "SERIAL"}.get(dialect, "INTEGER")
        default = self.default.replace("\\", "\\\\") if dialect == "mysql" else self.default
        parts = (
            "NOT NULL" * ("required" in self.rules),
            default and f"DEFAULT {default}",
            "UNIQUE" * ("unique" in self.rules and "primary" not in self.rules),
        )
        return " ".join(filter(None, (self.name, kind, *parts)))


def printed_column(name: str, heading: list[str], row: list[str], named: int, typed: int) -> PrintedColumn:
    """`named` and `typed` are the places of the cells with its name and its type."""
    kind = TYPE.match(row[typed])
    assert kind
    column = PrintedColumn(name, kind)
    _take_clauses(column, row[typed][kind.end() :], is_prose=False)
    for at, (title, cell) in enumerate(zip(heading, row, strict=True)):
        role = next((role for role, sign in _HEADINGS.items() if re.search(sign, title, re.I)), "")
        if at == named:
            _take_clauses(column, cell.replace(name, " ", 1), is_prose=True)
        elif at != typed and cell not in _NOTHING and not (at < named and cell.isdigit()):
            known = len(column.unread)
            _take_cell(column, role, cell, follows_type=at == typed + 1)
            column.unread[known:] = [f"{title}: {cell}"] if column.unread[known:] else []
    if "foreign" in column.rules and not column.parent:
        column.unread.append("FOREIGN KEY")
    return column


def _take_cell(column: PrintedColumn, role: str, cell: str, *, follows_type: bool) -> None:
    word = cell.lower()
    if role == "default":
        _take_default(column, cell)
    elif (role == "size" or follows_type) and re.fullmatch(r"\d+(?:, ?\d+)?", cell):
        is_sized = not column.kind["size"] and re.search("char|decimal|numeric", column.kind[0], re.I)
        column.size = f"({cell})" if is_sized else ""
    elif role in _RULES and word in _YES | _NO:
        column.rules |= {role} if word in _YES else {"required"} if role == "optional" else set()
    elif role == "foreign" and (target := re.fullmatch(_RULES["refers"], f"→{cell}")):
        column.parent = target["table"], target["column"]
    elif word != "无":
        _take_clauses(column, cell, is_prose=role == "prose")


def _take_clauses(column: PrintedColumn, text: str, *, is_prose: bool) -> None:
    """A rule counts only as a clause of its own, so `not unique` and `非主键` state none."""
    for clause in _CLAUSE.finditer(text[:1000]):
        if clause["default"]:
            _take_default(column, clause["value"])
        elif clause["refers"]:
            column.parent = clause["table"], clause["column"]
        elif not clause["other"]:
            column.rules.add(clause.lastgroup or "")
        elif is_prose and not _MAY_RULE.search(clause[0]):
            column.remarks.append(clause[0])
        else:
            column.unread.append(clause[0])


def _take_default(column: PrintedColumn, value: str) -> None:
    quoted = re.fullmatch(r"'((?:[^']|'')*)'|[\"“‘](.*)[\"”’]", value)
    kind, word = column.kind, value.lower()
    if quoted:
        text = quoted[2] if quoted[1] is None else quoted[1].replace("''", "'")
        column.default = "'" + text.replace("'", "''") + "'"
    elif word in {"null", "(null)"} or (word in {"无", "空", "none"} and not kind["text"]):
        return
    elif kind["date"] and _NOW.fullmatch(word):
        column.default = "(CURRENT_DATE)" if kind[0].lower() == "date" else "CURRENT_TIMESTAMP"
    elif kind["date"] and re.fullmatch(r"\d{4}-\d\d-\d\d(?: [\d:]{8})?", word):
        column.default = f"'{value}'"
    elif not (kind["text"] or kind["date"]) and re.fullmatch(r"-?\d+(?:\.\d+)?|true|false", word):
        column.default = value
    elif kind["text"] and word not in {"无", "空", "none", "no", "empty"}:
        column.default = "'" + value.replace("'", "''") + "'"
        if not re.fullmatch(r"[A-Za-z\d.-]+|\w", value):  # it may describe the value
            column.unread.append(f"DEFAULT {value}")
    else:
        column.unread.append(f"DEFAULT {value}")
