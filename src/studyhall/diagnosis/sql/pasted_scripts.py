"""What is SQL in a pasted script, and which database it is meant for."""

import re

from studyhall.sql.statements import DIALECTS

_ROUTINE = re.compile(
    r"^[ \t]*(?:delimiter|declare|do|create\s(?:[^;(]{0,80}\s)?(?:procedure|proc|function|trigger|event))\b",
    re.IGNORECASE | re.MULTILINE,
)
_PARAMETER = re.compile(r"[#$]\{[\w.]+\}")
_CLIENT_COMMAND = re.compile(r"^(?:[.\\][a-z]+\b.*|go[ \t]*)$", re.IGNORECASE | re.MULTILINE)
_MARKS = {
    "mysql": r"auto_increment|engine\s*=|`|\bunsigned\b|\bcomment\s+'|^\s*use\s",
    "postgres": r"\b(?:big)?serial\s*(?:primary|not|,)|::|\bilike\b|\bas\s+identity\b",
    "sqlite": r"\bautoincrement\b|\bpragma\b",
}


def plain_script(source: str) -> tuple[str, bool]:
    """Without a client's own commands, and up to the first stored routine; and whether that is all of it."""
    script = source.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    script = _PARAMETER.sub("?", script)
    script = _CLIENT_COMMAND.sub(lambda found: ";" * (found[0][0] in "gG"), script).replace("\\G", ";")
    script = re.sub(r"\A(\s*)(?=where\b)", r"\1SELECT * FROM t ", script, flags=re.IGNORECASE)
    routine = _ROUTINE.search(script)
    return (script[: routine.start()], False) if routine else (script, True)


def likely_dialects(script: str) -> list[str]:
    """The one whose marks the script bears, or else those that would treat it differently."""
    flags = re.IGNORECASE | re.MULTILINE
    marked = [dialect for dialect, mark in _MARKS.items() if re.search(mark, script, flags)]
    counts_itself = re.search(r"\binteger\s+(?:not\s+null\s+)?primary\s+key", script, flags)
    return marked or list(DIALECTS if counts_itself else DIALECTS[:2])
