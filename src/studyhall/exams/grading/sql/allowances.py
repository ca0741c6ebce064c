"""What is not held against SQL: its wrapping, a client's prompts, and a Chinese keyboard's punctuation."""

import re

from studyhall.core.messages import Message
from studyhall.exams.grading.code.allowances import Unwrapped, unwrap
from studyhall.sql.slips import run_together
from studyhall.sql.statements import split_script

TIGHT_COMMENT = Message("exams.sql_tight_comment")
_PROMPT = re.compile(r"[ \t]*(?:mysql>|MariaDB \[[^\]\n]{0,64}\]>|sqlite>|\w{1,64}=[#>](?= ))", re.IGNORECASE)
_LABEL = re.compile(
    r"\A\s*\w{1,10}[:：](?=\s*(?:select|with|insert|update|delete|create|alter|drop)\b)", re.I
)
_MORE = re.compile(r"[ \t]*(?:[-'\"`]>|\.\.\.>|\w{1,64}[-(][#>](?= ))")
_PART = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)|`[^`]*`|(?P<quoted>(?P<open>['"])[^'"‘’“”\n]*[’”‘“](?=[\s,，;；)）]*(?:\n|\Z))"""
    r"""|[‘’＇][^'‘’＇\n]*['‘’＇]|[“”＂][^"“”＂\n]*["“”＂])|'[^']*'|"[^"]*"|"""
    r"""(?P<mark>[！-／：-＠、]|。(?=[ \t\r]*(?:\n|\Z))|\\[Gg])""",
    re.DOTALL,
)
_CLIENT_COMMAND = re.compile(
    r"^[ \t]*(?:\.(?:mode|headers?|width)\b|\\(?:c|connect|(?:un)?restrict)\b).*", re.M
)
_TIGHT_COMMENT = re.compile(
    r"""'(?:\\.|[^'\\])*'?|"[^"]*"|`[^`]*`|--\s[^\n]*|(?<![\w)])(--(?![\d(])\S[^\n]*)"""
)


def as_typed_by_a_teacher(text: str, dialect: str) -> str:
    """Without a client's commands, or comments that lack MySQL's space. Each character keeps its place."""
    text = _without_commands(text)
    if dialect != "mysql" or not re.search(r"--\S", text):
        return text
    return _TIGHT_COMMENT.sub(lambda found: " " * len(found[0]) if found[1] else found[0], text)


def _without_commands(text: str) -> str:
    return _CLIENT_COMMAND.sub(lambda found: " " * len(found[0]), text.replace("\ufeff", " "))


def tidied(answer: str, dialect: str) -> Unwrapped | None:
    """The statements within an answer, if anything is round them or mistyped in one of these ways."""
    unwrapped = unwrap(answer, "sql") or Unwrapped(answer, (), False, True)
    unprompted, has_cut = _without_prompts(unwrapped.source)
    unlabelled = _LABEL.sub(lambda found: re.sub(r"\S", " ", found[0]), unprompted)
    bare, plain = _without_commands(unlabelled), as_typed_by_a_teacher(unlabelled, dialect)
    narrow = _PART.sub(_half_width, plain)
    source = _with_semicolons(narrow, dialect)
    steps = {
        "exams.sql_no_prompts": bare != unwrapped.source,
        TIGHT_COMMENT.key: plain != bare,
        "exams.sql_half_width": narrow != plain,
        "exams.sql_semicolons": source != narrow,
    }
    notes = (*unwrapped.notes, *(Message(key) for key, was_taken in steps.items() if was_taken))
    keeps_places = unwrapped.keeps_places and len(source) == len(answer)
    return Unwrapped(source, notes, unwrapped.may_have_cut or has_cut, keeps_places) if notes else None


def _without_prompts(text: str) -> tuple[str, bool]:
    """What the client printed goes too; and whether there was any of that."""
    lines = text.split("\n")
    if not any(map(_PROMPT.match, lines)):
        return text, False
    kept, is_open, has_cut = [], False, False
    for line in lines:
        prompt = _PROMPT.match(line) or _MORE.match(line)
        is_typed = bool(prompt) or is_open
        start = prompt.end() if prompt else 0 if is_typed else len(line)
        has_cut |= not is_typed and bool(re.search(r"(?i)\b(?:select|insert|update|delete|create)\b", line))
        kept.append(" " * start + line[start:])
        is_open = is_typed and not line.rstrip().endswith((";", "；", "\\G"))
    return "\n".join(kept), has_cut


def _half_width(part: re.Match[str]) -> str:
    if part["quoted"]:
        quote = part["open"] or ("'" if part[0][0] in "‘’＇" else '"')
        return quote + part[0][1:-1] + quote
    if not part["mark"]:
        return part[0]
    return "; " if len(part[0]) == 2 else {"、": ",", "。": ";"}.get(part[0]) or chr(ord(part[0]) - 0xFEE0)


def _with_semicolons(text: str, dialect: str) -> str:
    statements = split_script(text, [dialect]) or []
    ends = [part.span[1] for one in statements for part in run_together(one)[:-1]]
    return ";".join(text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True))
