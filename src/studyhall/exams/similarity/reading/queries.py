"""SQL as statements: each column, table and condition is one, under its clause. Aliases are left out."""

from collections.abc import Iterator

from pygments.lexers.sql import MySqlLexer
from pygments.token import Comment, Name, Number, String, is_token_subtype

from studyhall.exams.similarity.reading.outline import CodeWord, PlainProgram, PlainStatement

_CLAUSES = frozenset({
    "select", "from", "where", "group", "having", "order", "limit", "join", "on", "union", "intersect",
    "except", "set", "values", "insert", "update", "delete", "create", "alter", "with",
})  # fmt: skip
_BETWEEN_PARTS = frozenset({",", "and", "or"})
_OPTIONAL = frozenset({"inner", "outer", "asc", "by", "`"})
_SAME = {"<>": "!=", "&&": "and", "||": "or"}


def query_outline(text: str) -> PlainProgram:
    outline = PlainProgram()
    found = list(_words(text, outline))
    clauses: list[PlainStatement | None] = [None]
    part: PlainStatement | None = None
    for word, row in _without_aliases(found, outline):
        sign = word.text if word.kind == "sign" else ""
        if sign in _CLAUSES:
            outer = clauses[-2] if len(clauses) > 1 else None
            clauses[-1], part = PlainStatement([word], (row, row), outer), None
            outline.statements += filter(None, clauses[-1:])
        elif sign == "(":
            clauses.append(clauses[-1])
        elif sign == ")":
            del clauses[max(len(clauses) - 1, 1) :]
        elif sign in _BETWEEN_PARTS or sign == ";":
            part = None
        elif part is None:
            part = PlainStatement([word], (row, row), clauses[-1])
            outline.statements.append(part)
        else:
            part.words.append(word)
            part.lines = (part.lines[0], row)
    return outline


def _words(text: str, outline: PlainProgram) -> Iterator[tuple[CodeWord, int]]:
    row = 0
    for _, kind, piece in MySqlLexer().get_tokens_unprocessed(text + "\n"):
        folded = _SAME.get(piece, piece.strip().lower())
        if is_token_subtype(kind, Comment):
            outline.comments.append((piece, (row, row + piece.rstrip().count("\n"))))
        elif is_token_subtype(kind, String):
            yield from [(CodeWord("string", piece), row)] if piece not in ("'", '"') else []
        elif folded and folded not in _OPTIONAL:
            is_name = (
                is_token_subtype(kind, Name)
                and not is_token_subtype(kind, Name.Function)
                and not is_token_subtype(kind, Name.Constant)
            )
            yield (
                CodeWord(
                    "number" if is_token_subtype(kind, Number) else "member" if is_name else "sign", folded
                ),
                row,
            )
        row += piece.count("\n")


def _without_aliases(
    found: list[tuple[CodeWord, int]], outline: PlainProgram
) -> Iterator[tuple[CodeWord, int]]:
    words = [CodeWord("sign", ";"), *(word for word, _ in found), CodeWord("sign", ";")]
    for (word, row), before, after in zip(found, words, words[2:], strict=False):
        if word.kind == "member" and (before.text in ("as", ")") or before.kind == "member"):
            outline.declared.add(word.text)
            outline.members.add(word.text)
        elif word.text not in (".", "as") and after.text != ".":
            yield word, row
