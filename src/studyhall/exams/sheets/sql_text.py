"""Tells SQL from the sentences, prompts and printed results around it, even where it has mistakes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal

from studyhall.core.language import HAN

SQL_COMMENT = r"(?:--|#(?!>)).*|/\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))"
# Only MySQL takes a backslash for an escape, and then the string must still end.
SQL_TEXT = re.compile(rf"""{SQL_COMMENT}|'(?>(?:\\.(?=.{{0,200}}')|[^'\n])*)'?|"[^"\n]*"?|`[^`\n]*`""")
_TABLES = r"(?:\w+ ){0,6}(?:table|view|index|trigger|procedure|function|database|schema|user|role|sequence)\b"
_STARTS = re.compile(
    r"[( ]*(?:select\b(?!$)|with +(?:recursive +)?\S+ *(?:\(|as\b|$)|(?:insert|replace) +(?:\w+ +){0,2}into\b"
    rf"|update +\S+(?: *$|.* set\b| *,| +\w+ *$|.* join\b)"
    r"|delete +(?:(?:\S+ +)?from\b|\w+(?:$| where ))"
    rf"|(?:create|alter|drop) {_TABLES}"
    r"|(?:select|insert|update|delete|create|alter|with|begin|commit|rollback) *;?$|(?:grant|revoke) .* on "
    r"|(?:insert|delete|truncate|use|set|show|desc|describe|explain|call|start|delimiter|pragma|rename)"
    r" .*;$)",
    re.I,
)
_NO_SENTENCE = re.compile(
    r"alter +table +\S+ +(?:add|drop|alter|modify|change|rename)\b"
    r"|(?:insert|replace) +(?:\w+ +){0,2}[^\s(]+ *(?:\([^()]*\) *)?(?:(?<!\w)values? *\(|set +\S+ *=)"
    r"|create +(?:or +replace +)?(?:(?:algorithm|definer) *=|sql +security\b)"
    r"|(?:begin|start +transaction|use +\S+|set +[^;=]{1,60}=[^;]*) *;",
    re.I,
)
"""Openings that only a statement has, whatever names follow."""
_STATUS = re.compile(
    r"[┌├└│╔║╚]|\(\d+ (?:rows?(?: affected)?|行记录|行受影响)\)|\d+ rows? (?:in set|\w+ed)"
    r"|Empty set|Query OK|Rows matched:|Records: \d|Database changed"
    r"|> (?:OK|时间|Time|Affected rows|查询时间)"
)
_BORDER = re.compile(r"(?m)^[ \t]*\+[-+=]{3,}[ \t]*$")
_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_PROMPT = re.compile(r"(?:mysql|sqlite|MariaDB \[[^]\n]*\]|\w+[=(-])(?:>|(?<=[=(-])#) ?")
_MORE_PROMPT = re.compile(r" *(?:->|\.\.\.>) ?")
_MAGIC = re.compile(
    r"%%sql\b(?: +\S*://\S*| +\w+ *<<| +--?\w+)*|%sql +(?:\S*://.*)?"
    r"|%(?:(?:re)?load_ext|config|pip) .*|!pip .*"
)
_LEADS_ON = re.compile(
    r"(?:[,(=<>+/|-]|\b(?:select|distinct|from|join|on|using|where|and|or|not|in|like|between|by|having|as|set"
    r"|into|values|update|table|limit|offset|union|all|except|intersect|case|when|then|else|begin|with))$",
    re.I,
)
_MORE_KEYWORDS = """add after before by call cascade change check declare delimiter do each elseif engine go
    key modify no primary foreign return returns unsigned while"""
_CONNECTING = re.compile(r"(?im)^[ \t]*(?:(?:use|set) [^;\n]*;?|go|\\c .*)[ \t]*$")
_WORDS_IN_A_SENTENCE = 3

Role = Literal["blank", "start", "more", "output", "other"]


@dataclass(frozen=True)
class SqlLine:
    role: Role
    is_due: bool
    """The statement above cannot end before it."""
    follows_end: bool
    """No statement is open above it."""


@cache
def _keywords() -> frozenset[str]:
    from sqlglot.dialects.mysql import MySQL  # slow to import

    phrases = " ".join([*MySQL.Tokenizer.KEYWORDS, _MORE_KEYWORDS])
    return frozenset(re.findall(r"[a-z_]+", phrases.lower()))


def bare_sql(code: str) -> str:
    def blanked(text: re.Match[str]) -> str:
        return text[0] if text["unclosed"] == "" else re.sub(r"[^\n]", '" '[text[0][0] in "#/-"], text[0])

    return SQL_TEXT.sub(blanked, code)


def comments_in(code: str) -> str:
    return "\n".join(found[0] for found in SQL_TEXT.finditer(code) if found[0][0] in "#/-")


def is_sentence(bare: str) -> bool:
    """SQL has at most two names in a row, a table's and its alias, and no full stop."""
    if bare.endswith((";", "；")) or _NO_SENTENCE.match(bare[:400]):
        return False
    words = re.findall(r"\w+|[^\w\s]", bare[:400])
    if re.search(rf"[{HAN}]", bare) and words[0].lower() not in _keywords():
        return not re.search(r"[=<>(),*]", bare)
    run = 0
    for word in words:
        run = run + 1 if word.isalpha() and not word.isupper() and word.lower() not in _keywords() else 0
        if run == _WORDS_IN_A_SENTENCE:
            return True
    return bool(re.search(r"[^\W\d][.?!:]$", bare))


def _starts(bare: str) -> bool:
    text = " ".join(bare[:2000].replace("；", ";").split())
    return bool(_NO_SENTENCE.match(text[:400]) or (_STARTS.match(text) and not is_sentence(bare)))


def looks_like_sql(text: str) -> bool:
    return any(_starts(line.strip()) for line in bare_sql(without_prompts(without_magics(text))).split("\n"))


def sql_lines(code: str) -> list[SqlLine]:
    drawn = _BORDER.sub("├", code)  # or its hyphens would be a comment
    return list(_lines(bare_sql(drawn).replace("；", ";").replace("，", ",").split("\n")))


def _lines(bares: list[str]) -> Iterator[SqlLine]:
    depth, is_open, hangs, in_output = 0, False, False, False
    for text in map(str.strip, bares):
        is_due = is_open and (hangs or depth > 0)
        opening = re.match(r"\w*", text.lower())
        is_keyword = bool(opening and opening[0] in _keywords()) and not is_sentence(text)
        goes_on = is_due or (
            is_open and (is_keyword or bool(re.match(r"[-+*/%,.;()=<>!]|\|\||\w+[(.]", text)))
        )
        is_row = bool(_PIPE.search(text) or "\t" in text) and not text.endswith(";")
        role: Role = "other"
        if not text:
            role = "blank"
        elif _STATUS.match(text) or (is_row and (in_output or text[0] == "|")):
            role = "output"
        elif _starts(text):
            role = "more" if is_due else "start"
        elif goes_on or text.endswith(";") or (is_keyword and not in_output):
            role = "more"
        elif is_row:
            role = "output"
        yield SqlLine(role, is_due, not is_open)
        if role == "output":
            depth, is_open, in_output = 0, False, True
        elif role in ("start", "more"):
            is_open, in_output, hangs = not text.endswith(";"), False, bool(_LEADS_ON.search(text[-20:]))
            depth = max(depth + text.count("(") - text.count(")"), 0) * is_open


def does_something(code: str) -> bool:
    """More than to choose a database or a setting."""
    return bool(_CONNECTING.sub("", bare_sql(code)).strip())


def statements_in(code: str) -> list[str]:
    """As they end at semicolons, or at empty lines where one may end."""
    lines, texts = sql_lines(code), code.split("\n")
    rows = [
        row
        for row, line in enumerate(lines)
        if line.role == "start" and (line.follows_end or lines[row - 1].role == "blank")
    ]
    parts = ("\n".join(texts[start:end]).strip() for start, end in pairwise([*rows, len(texts)]))
    return [part for part in parts if does_something(part)]


def foreign_sql(code: str) -> str | None:
    """The first line that is no part of a statement. A name amid a statement is one, comma or no comma."""
    lines, bares = sql_lines(code), bare_sql(code).split("\n")
    rows = [row for row, line in enumerate(lines) if line.role != "blank"]
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        is_amid = below is not None and lines[below].role == "more" and not lines[row].follows_end
        is_stray = lines[row].role == "other" and (is_sentence(bares[row].strip()) or not is_amid)
        remark = re.search(r";\W*(\w+)[^;]*$", bares[row][-200:])  # after the statement, on its line
        if is_stray or lines[row].role == "output" or (remark and remark[1].lower() not in _keywords()):
            return code.split("\n")[row]
    return None


def without_full_stop(code: str) -> str:
    """A Chinese one, where the last statement's semicolon belongs."""
    at = len(bare_sql(code).rstrip()) - 1
    if not bare_sql(code).startswith("。", max(at, 0)) or not looks_like_sql(code):
        return code
    return code[:at] + ";" * (not code[:at].endswith((";", "；"))) + code[at + 1 :]


def without_magics(code: str) -> str:
    """What makes a notebook's cell SQL, and what connects it to a database."""
    kept: list[str] = []
    for text in code.split("\n"):
        magic = _MAGIC.match(text)
        kept += [text] if not magic else filter(None, [text[magic.end() :].strip()])
    return "\n".join(kept)


def without_prompts(code: str) -> str:
    kept, is_prompted = [], False
    for text in code.split("\n"):
        prompt = _PROMPT.match(text) or (_MORE_PROMPT.match(text) if is_prompted else None)
        is_prompted = prompt is not None
        kept.append(text[prompt.end() :] if prompt else text)
    return "\n".join(kept)


def without_console(code: str) -> str:
    """Without a client's prompts, and the results that it printed."""
    code = without_prompts(code)
    lines, texts = sql_lines(code), code.split("\n")
    if not any(line.role == "start" for line in lines):
        return code
    left_out = {row for row, line in enumerate(lines) if line.role == "output"}
    last = max(row for row, line in enumerate(lines) if line.role in ("start", "more"))
    if any(row > last for row in left_out):  # with its heading and its rules
        left_out.update(range(last + 1, len(lines)))
    return "\n".join(text for row, text in enumerate(texts) if row not in left_out)


def without_sentences(code: str) -> str:
    """Those above the statements, and those below. Whatever follows the last semicolon is no statement."""
    lines, bares = sql_lines(code), [text.strip() for text in bare_sql(code).split("\n")]
    rows = [row for row, line in enumerate(lines) if line.role in ("start", "more")]
    if not any(line.role == "start" for line in lines):
        return code
    above = [row for row in range(rows[0]) if bares[row]]
    below = [row for row in range(rows[-1] + 1, len(lines)) if bares[row]]
    start = above[-1] + 1 if above and all(is_sentence(bares[row]) for row in above) else 0
    is_cut = below and (lines[below[0]].follows_end or is_sentence(bares[below[0]]))
    return "\n".join(code.split("\n")[start : rows[-1] + 1 if is_cut else None])
