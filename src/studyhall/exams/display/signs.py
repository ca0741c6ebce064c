"""What tells Markdown from plain text, in which `*`, `_`, `#`, `$` and `\\` mean themselves.

A mark counts by itself only if no program or figure is likely to have it. The others count in a text that has
a table, a link, a formula or a subheading, since nobody types those by chance.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from studyhall.exams.display.fences import outside_fences

CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3})(?!`)(?P<code>.{1,500}?)(?<!`)(?P=ticks)(?!`)"
BOLD = (
    r"(?<![A-Za-z0-9)\]*/])\*\*(?![\s*/,)])(?P<bold>(?:[^*]|\*(?!\*)){1,500}?)(?<![\s*,(])\*\*"
    r"(?:(?<=[:：]\*\*)|(?![A-Za-z0-9*(/]))"
)
MATHS = r"(?<![A-Za-z0-9$\\])(?P<dollars>\$\$?)(?P<maths>(?:[^$\\`]|\\.){1,1000})(?P=dollars)(?![A-Za-z0-9$])"
ADDRESS = r"https?://(?:[^\s()<>]|\([^\s()<>]{0,200}\)){1,1000}"
LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,300}"
LINK = rf"(?P<picture>!)?\[(?P<label>{LABEL})\]\((?P<address>{ADDRESS})(?: \"(?P<title>[^\"]{{1,200}})\")?\)"
LETTER = re.compile(r"[^\W\d_]")
HEADING = re.compile(r"(?P<level>#{1,6}) (?=[^#]*[^\W_])(?P<title>[^#].{0,200})(?<! #)(?<!##)")
DEFINITION = re.compile(rf"\[(?P<name>[^\[\]^]{{1,100}})\]: +(?P<address>{ADDRESS})")
REFERENCE = rf"\[(?P<words>{LABEL})\](?:\[(?P<name>[^\[\]]{{0,100}})\])?"

_TEX = re.compile(r"\\[A-Za-z]{2}|[A-Za-z0-9][_^][A-Za-z0-9{]")
_WORD = re.compile(r"[A-Za-z]{3}|[^\x00-\u24ff]")
_RULE_CELL = re.compile(r":?-+:?")
_SET_APART = re.compile(f"{CODE_SPAN}|{LINK}|{MATHS}")
_MARK = re.compile(f"{CODE_SPAN}|{BOLD}")
_CODE = re.compile(
    r"(?:\w+ +){0,2}[$*]*[\w.\[\]$]+ *(?:[-+*/%:]?=(?!=)|<-)"  # an assignment
    r"|[\w.]+\(.*\)[;:]?$|[\w.$].*(?:\) ?[;{]|\] ?;)$|[{}]|.*\w \{$"
    r"|(?:def|class|for|while|if|elif|else|try|except|with)\b.*:$|(?:import|return|echo) "
    r"|(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|FROM|WHERE) |(?:select|insert|update|create) .*;$"
    r"|#include|#define|#!|/[/*]|>>> |\$ ",
    re.ASCII,
)


@dataclass(frozen=True)
class MarkupSigns:
    is_markdown: bool = False
    has_marks: bool = False
    """It has at least a code span or bold words."""
    has_loose_code: bool = False
    """It has code outside fences, or the `+` lines of a diff or a class diagram."""
    addresses: Mapping[str, str] | None = None
    """Of the links that are defined on a line of their own and used, by name."""


def is_code(line: str) -> bool:
    return bool(_CODE.match(_SET_APART.sub("…", line.strip()[:500])))


def is_formula(tex: str, *, in_markdown: bool) -> bool:
    """Whether what stands between two dollar signs is mathematics, and not prices or a shell's variables."""
    if _TEX.search(tex) and (tex == tex.strip() or "\\" in tex):
        return True
    if in_markdown:
        return tex == tex.strip() or not _WORD.search(tex)
    return tex == tex.strip() and not _WORD.search(tex) and tex[0].isalnum() and tex[-1] not in "-+*/,.=<>"


def cells(row: str) -> list[str]:
    parts = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", row.strip()))
    return [part.strip().replace("\\|", "|") for part in parts]


def opens_table(first: str, second: str) -> bool:
    if "|" not in first or "|" not in second or not all(map(_RULE_CELL.fullmatch, rule := cells(second))):
        return False
    return len(rule) == len(cells(first)) and any(character.isalnum() for character in first)


def signs_of(lines: Sequence[str]) -> MarkupSigns:
    outside = [line.rstrip() for line in outside_fences(lines)]
    prose = [line for line in outside if not is_code(line)]
    has_loose_code = len(prose) < len(outside) or any(line.lstrip().startswith("+") for line in prose)
    addresses = _addresses(prose)
    is_markdown = (
        bool(addresses)
        or any(
            opens_table(line, following) or _is_subheading(line, following, has_loose_code)
            for line, following in pairwise(outside)
        )
        or any(
            found["address"] or _is_tex(found["maths"] or "")
            for line in prose
            for found in _SET_APART.finditer(line)
        )
    )
    return MarkupSigns(is_markdown, is_markdown or any(map(_MARK.search, prose)), has_loose_code, addresses)


def _is_tex(tex: str) -> bool:
    return bool(_TEX.search(tex)) and is_formula(tex, in_markdown=False)


def _is_subheading(line: str, following: str, has_loose_code: bool) -> bool:
    if not (line.startswith("##") and HEADING.fullmatch(line)):
        return False
    may_comment = is_code(following) if line.startswith("###") else following and has_loose_code
    return not may_comment


def _addresses(prose: Sequence[str]) -> dict[str, str]:
    defined: dict[str, str] = {}
    used = set()
    for line in prose:
        if definition := DEFINITION.fullmatch(line):
            defined.setdefault(definition["name"].lower(), definition["address"])
        else:
            used |= {name.lower() for name in re.findall(r"\[([^\[\]]{1,100})\]", line)}
    return {name: address for name, address in defined.items() if name in used}
