"""The code in an imported question: its listing, language, sample tests and solution."""

import re
from collections.abc import Iterator
from itertools import groupby

from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.program_tests import LANGUAGE_ALIASES, CodeLanguage
from studyhall.exams.papers.values import BLANK

ASKS_FOR_CODE = re.compile(
    r"编写.{0,12}(?:程序|函数|算法|方法|类)|编程|写一个.{0,8}(?:程序|函数)|补全|补充完整"
    r"|^(?:读入|输入).{1,60}输出|^read .{1,60} (?:print|output)\b"
    r"|\b(?:write|implement|complete) (?:an? |the |this )?(?:[\w+]+ ){0,2}"
    r"(?:program|function|method|class|code)\b",
    re.I,
)
_LISTING = re.compile(
    r"\s*(?:#\s*(?:include|define)|/[/*]|[{}]|(?:def|class|if|elif|else|for|while|try|except)\b.*:\s*$"
    r"|(?:import|from|return) [\w.*]+|[\w.\[\], ]+[-+*]?=[^=]|[A-Za-z_][\w.]*\(.*\)\s*$"
    r"|(?:if|for|while|else|do|switch|void|int|public|private|static)\b(?:.*[({]|\s*$)|[A-Za-z_].*[;{}]\s*(?:/[/*].*)?$)",
    re.A,
)
_ABOUT_THE_TASK = re.compile(r"提示|样例|注意|范围|要求|hint|note|constraint|sample", re.I)
_PROGRAM_START = re.compile(r"#\s*include|import |def |public class ")
_ONLY_C = r"c\s?语言|\bin c\b|\bc program|#include"
# The first that fits decides.
_LANGUAGE_SIGNS: tuple[tuple[CodeLanguage, str], ...] = (
    ("java", r"\bjava\b(?! ?script)|System\.out|public (?:class|interface)"),
    ("javascript", r"\bconsole\.log\(|\bfunction \w*\([\w, ]*\) ?\{|\b(?:const|let) \w+ = .{1,200};"),
    ("cpp", r"c\+\+|iostream|\bcout\b|std::"),
    ("c", rf"{_ONLY_C}|\bprintf\(|\bvoid \w+\("),
    ("javascript", r"\A(?!(?s:.*)python)(?s:.*)(?:java ?script|\bnode\.?js\b)"),
    ("c", r"\);"),
    ("python", r"python|\bdef |\bprint\(|input\(\)"),
)


def is_listing(text: str) -> bool:
    return bool(_LISTING.match(text[:300]))


def fenced_text(lines: list[Line]) -> str:
    """The lines as a question's text, with listings between ``` lines and tables as Markdown has them."""
    tables = dict(_table_texts(lines))
    is_code = [
        line.fence is not None or (row not in tables and is_listing(line.text))
        for row, line in enumerate(lines)
    ]
    rows = [row for row, code in enumerate(is_code) if code and (row or lines[0].fence is not None)]
    texts = [tables.get(row, line.text.rstrip().expandtabs(4)) for row, line in enumerate(lines)]
    position = 0
    while position < len(rows):
        end = position
        while end + 1 < len(rows) and _is_one_listing(lines[rows[end] : rows[end + 1] + 1]):
            end += 1
        first, last = rows[position], rows[end]
        if last > first or lines[first].fence is not None:
            texts[first] = f"```{lines[first].fence or ''}\n{texts[first]}"
            texts[last] += "\n```" if texts[last] else "```"
        position = end + 1
    return re.sub(r"\n{3,}", "\n\n", "\n".join(texts)).strip()


def _table_texts(lines: list[Line]) -> Iterator[tuple[int, str]]:
    """By row, the lines of each table that still has its heading and a row below it."""
    table = 0
    places = [(table := table + (line.opens_table or not line.table_row)) for line in lines]
    for _, group in groupby(range(len(lines)), places.__getitem__):
        rows = list(group)
        cells = [_cells(lines[row]) for row in rows]
        if len(rows) > 1 and lines[rows[0]].opens_table and all(cells):
            width = max(map(len, cells))
            texts = ["| " + " | ".join([*own, *[""] * (width - len(own))]) + " |" for own in cells]
            texts[0] = f"\n{texts[0]}\n|{' --- |' * width}"
            texts[-1] += "\n"
            yield from zip(rows, texts, strict=True)


def _cells(line: Line) -> list[str]:
    """From the line's text, out of which a key may have been taken."""
    is_whole = line.text == " | ".join(filter(None, line.table_row))
    texts = list(filter(None, line.table_row)) if is_whole else line.text.split(" | ")
    if len(texts) != sum(map(bool, line.table_row)):
        return []
    filled = iter(texts)
    return [next(filled).strip().replace("|", "\\|") if cell else "" for cell in line.table_row]


def _is_one_listing(lines: list[Line]) -> bool:
    """Whether the first and the last line, which are code, belong together."""
    between = lines[1:-1]
    if lines[-1].opens_block or (between and lines[0].fence is not None and lines[-1].fence is not None):
        return False
    if any(line.heading or line.table_row for line in between):
        return False
    return len(between) < 5 and all(not line.text[:1].strip() for line in between)


def language_in(text: str, likely: CodeLanguage | None = None) -> CodeLanguage | None:
    """`likely` holds unless the text shows another. What C shares with its relatives does not show C."""
    found = next((name for name, sign in _LANGUAGE_SIGNS if re.search(sign, text, re.I | re.A)), likely)
    is_shared = found == "c" and not re.search(_ONLY_C, text, re.I | re.A)
    return likely if is_shared and likely in {"cpp", "java", "javascript", "sql"} else found


def language_of_fence(lines: list[Line]) -> str | None:
    return next((LANGUAGE_ALIASES[line.fence] for line in lines if line.fence in LANGUAGE_ALIASES), None)


def unlabelled_solution(lines: list[Line], given_until: int = 0) -> int:
    """The row at which a whole program follows the task, or the number of lines if none does.

    What stands above `given_until` is known to be part of the task. A heading below that may open an account
    of the solution, which goes with it.
    """
    if given_until:
        blocks = (row for row in range(given_until, len(lines)) if lines[row].opens_block)
        if (row := next((row for row in blocks if lines[row].fence in LANGUAGE_ALIASES), None)) is not None:
            headings = (at for at in range(given_until, row) if lines[at].heading)
            return next((at for at in headings if not _ABOUT_THE_TASK.search(lines[at].text)), row)
        return given_until - 1 + unlabelled_solution([Line(), *lines[given_until:]])
    text = "\n".join(line.text for line in lines)
    if BLANK.search(text) or re.search(r"补[全充]|完善|下[面列]|以下|(?i:complete|following|below)", text):
        return len(lines)
    starts = (row for row, line in enumerate(lines) if row and _PROGRAM_START.match(line.text))
    return next((row for row in starts if len(lines) - row > 3), len(lines))
