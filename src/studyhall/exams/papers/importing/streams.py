"""Whether a sample is bare standard input and output, and what it stands for if that is plain."""

import re

_PROMPT = re.compile(
    r"\s*(?:(?:please )?(?:enter|input|type|give)\b[^:：?\n]{0,60}[:：?]|请?输入[^:：\n]{0,30}[:：]"
    r"|(?:what|how|which|who)\b[^?\n]{0,60}\?)\s*",
    re.I,
)
_NAMED_NUMBER = re.compile(r"([A-Za-z_]\w*) = (-?\d+(?:\.\d+)?)")
_QUOTED = re.compile(r"\"([^\"\\\n]+)\"|'([^'\\\n]+)'|“([^“”\\\n]+)”|‘([^‘’\\\n]+)’|「([^「」\n]+)」")
_ABOUT_QUOTES = re.compile(r"quot|json|literal|eval|引号", re.I)
_NO_INPUT = re.compile(r"[(（]?(?:本题)?(?:无|无输入|没有输入|no input|n/a)[)）]?[。.]?|\(none\)", re.I)
_READS = re.compile(r"\b(?:reads?|asks?|inputs?|enters?|given)\b|输入|读入|读取|给定", re.I)
_VARIES = re.compile(r"\brandom|any order|current (?:date|time)|随机|任意顺序|当前(?:日期|时间)", re.I)
_AUTHORS_OWN = re.compile(
    r"\.\.|\. \. \.|[…⋮⋯]|。{3}|·{3}|\betc\b|and so on|以此类推|省略"  # cut short
    r"|^\W*[略无]\W*$|[见如][下上]?图|^<[\w ]+>$"  # a stand-in
    r"|^\W*(?:please |enter |请)|^\*+\w[^*]*\*+$|^[-•] \S"  # a prompt with no colon, or markup
    r"|[↙↵⏎␣□←`]|<-|\\[nt]|[<\[(（](?:enter|cr|space|回车|空格|换行)"  # a sign for what cannot be printed
    r"|[(（][^()（）]{0,60}[一-鿿]|(?:^|\s)\([a-z]{2}[^()]{0,60}\)|\s(?://|#) ?[^\W\d]"  # a remark
    r"|^[\"'“‘「].*[\"'”’」][.。]?$|^[-\d. ]*\d[.。]$|\d ?(?:or|或者?) ?-?\d"
    r"|^(?:an?|one|two|three|the) (?:\w+ )?(?:integer|number|line|string)s?\b(?! (?:is|are|was)\b)"
    r"|^the \w+ of\b\D*$|[一两二三干n][个行][^\d\s]{0,3}[数串符]|第[一二]行",  # a description
    re.I,
)
_DRESSED_INPUT = re.compile(
    r"[^\W\d]\]?\s?(?:=|：|:(?!//)|\?\s*\S)|\d ?(?:and|和|与) ?-?\d|[为是] ?-?\d|^>>>"
)
_DRAWING = re.compile(r"[.#*\s]*[#*][.#*\s]*")


def bare_streams(task: str, given: str, printed: str) -> tuple[str, str]:
    """Without the prompts, the variable's name or the quotes that are plainly the author's."""
    typed, shown = given.splitlines(), printed.splitlines()
    if _NO_INPUT.fullmatch(given.strip()):
        return "", printed
    values = [_after_prompt(line) for line in typed]
    if typed and all(values):
        typed = values
    named = _NAMED_NUMBER.fullmatch(given.strip())
    if named and "=" not in task and re.search(rf"\b{named[1]}\b", task, re.A):
        typed = [named[2]]
    if (inside := _unquoted(given)) and not _ABOUT_QUOTES.search(task):
        typed, shown = [inside], [word] if (word := _unquoted(printed)) else shown
    echoes = [_after_prompt(line) for line in shown if _PROMPT.match(line)]
    results = [line for line in shown if not _PROMPT.match(line)]
    if echoes == [line.strip() for line in typed] and results and results[0].strip():
        shown = results
    return "".join(f"{line}\n" for line in typed), "".join(f"{line}\n" for line in shown)


def varies(task: str) -> bool:
    """Whether right programs may print different things."""
    return bool(_VARIES.search(task))


def doubt_in(task: str, given: str, printed: str) -> str:
    """A line that a right program may not read or print as it stands."""
    typed, shown = ([line.strip() for line in text.split("\n") if line.strip()] for text in (given, printed))
    if varies(task) or (not typed and _READS.search(task)):
        return shown[0]
    worded = [*typed, *shown]
    if any(_DRAWING.fullmatch(line[:200]) for line in worded):
        worded = [line for line in worded if line.strip(".#* ")]
    doubts = [line for line in worded if _AUTHORS_OWN.search(line[:500])]
    doubts += [line for line in typed if _DRESSED_INPUT.search(line[:500])]
    doubts += [line for line in shown if _PROMPT.match(line)]
    return next(iter(doubts), "") or _echo(typed, shown)


def _after_prompt(line: str) -> str:
    return line[prompt.end() :].strip() if (prompt := _PROMPT.match(line)) else ""


def _unquoted(text: str) -> str:
    return quoted[quoted.lastindex or 0] if (quoted := _QUOTED.fullmatch(text.strip())) else ""


def _echo(typed: list[str], shown: list[str]) -> str:
    """`Name: Ann` above the result may be a prompt and what was typed at it."""
    ends = {
        re.split(r"[:：?？>=]\s*", line)[-1]: line for line in shown[:-1] if re.search("[:：?？>=]", line)
    }
    if typed and all(line in ends for line in typed):
        return ends[typed[0]]
    words = " ".join(typed).split()
    return ends[words[0]] if words and all(word in ends for word in words) else ""
