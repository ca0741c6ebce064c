"""Shapes of message that are plainly for Q&A: pasted code, a traceback, a short follow-up."""

import re

from studyhall.core.text import fold

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_FAILURE = re.compile(
    r"Traceback \(most recent call last\)|\b[A-Z]\w{0,40}(?:Error|Exception)\b *[:：]|Exception in thread"
    r"|\bFile \"[^\"]{1,200}\", line \d|\bat [\w.$<>]{1,200} ?\([^()]{1,200}:\d+\)|:\d+: (?:fatal )?error\b"
    r"|Segmentation fault|npm ERR!|undefined reference to"
)
_CODE = re.compile(
    r"\b(?:def|function|func|fn) \w+ ?\(|\bclass \w+ ?(?:\(\w*\))?(?::$| ?\{)|#include ?[<\"]"
    r"|^(?:from [\w.]+ )?import [\w.*]+(?: as \w+)?;?$|\b(?:public|private) (?:static|class|void)\b"
    r"|\b(?:for|while|if) ?\([^()]{0,80}[;<>=]|^(?:for \w+ in|while|if|elif) .{1,100}:$|\) ?[{;]$|^[{}];?$"
    r"|^(?:(?:const|let|var|int) )?[A-Za-z_][\w.\[\]]{0,40} ?[-+*]?= ?[\w\[{(\"']|^(?:print|console\.log)\("
    r"|^SELECT .{1,200} FROM \w|^</?[a-z]+[^<>]{0,200}>"
)
_FOLLOW_UP = re.compile(
    r"(?:(?:but|and|so|then) )?(?:why(?: not| is that)?|how(?: so| come)?|(?:what|how) about .+|what if .+)"
    r"|(?:for |an |another )?example|(?:tell me |explain )?more|go on|continue|elaborate"
    r"|那.+呢|那?(?:为什么|为啥)呢?|(?:然后|还有|所以)呢|继续|举个例子|再?(?:详细|具体|简单)一?点"
)
_LONGEST_FOLLOW_UP = 40


def without_code(message: str) -> str | None:
    """The prose around pasted code or a traceback, or None if the message has neither."""
    unfenced, fences = _FENCED.subn("\n", message)
    lines = [line.strip() for line in unfenced.splitlines()]
    code = [number for number, line in enumerate(lines) if _FAILURE.search(line) or _CODE.search(line)]
    if not code:
        return unfenced.strip() if fences else None
    # Not every line of a program can be recognised, but those that follow are indented.
    after = [line for line in unfenced.splitlines()[code[-1] + 1 :] if not line[:1].isspace()]
    return "\n".join(lines[: code[0]] + after).strip()


def is_follow_up(message: str) -> bool:
    bare = fold(message).strip(" ?!.。")
    return len(bare) <= _LONGEST_FOLLOW_UP and bool(_FOLLOW_UP.fullmatch(bare))
