"""The technologies and practices that a text names."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

EVERYDAY = frozenset({"Git", "SVN", "Linux", "HTTP", "Maven", "Gradle"})
"""Tools that nobody writes a project line about."""


@dataclass(frozen=True)
class Skill:
    name: str
    implies: tuple[str, ...] = ()
    since: int = 0
    chinese: str = ""


class Mention(NamedTuple):
    skill: Skill
    start: int
    end: int


@cache
def _vocabulary() -> tuple[dict[str, Skill], re.Pattern[str]]:
    skills, patterns = {}, {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        line, _, year = line.partition(" @ ")
        line, _, implied = line.partition(" > ")
        chinese = next((spelling[1:] for spelling in line.split(" | ") if spelling[0] == "*"), "")
        spellings = line.replace("*", "").split(" | ")
        skill = Skill(
            spellings[0].lstrip("="), tuple(filter(None, implied.split(", "))), int(year or 0), chinese
        )
        for spelling in spellings:
            skills[_key(spelling)] = skill
            patterns[spelling] = _pattern(spelling)
    longest_first = sorted(patterns, key=len, reverse=True)
    return skills, re.compile("|".join(patterns[spelling] for spelling in longest_first), re.IGNORECASE)


def _key(spelling: str) -> str:
    return re.sub(r"[\s=-]", "", spelling).casefold()


def _pattern(spelling: str) -> str:
    bare = spelling.lstrip("=")
    parts = re.split(r"[ -]|(?<=[A-Za-z])(?=[^ -~])|(?<=[^ -~])(?=[A-Za-z])", bare)
    body = r"[\s-]?".join(map(re.escape, parts))
    before = "(?<![a-z0-9])" if bare[0].isascii() else ""
    after = (
        "(?![a-z+#]|&|\\s?端|\\s?20\\d\\d|\\s?['’‘]\\d\\d)"
        if len(bare) < 3 or bare == "Spring"
        else "(?![a-z])"
    )
    return before + (f"(?-i:{body})" if bare != spelling else body) + (after if bare[-1].isascii() else "")


@lru_cache(maxsize=512)  # every rule asks about the same lines
def mentions(text: str) -> tuple[Mention, ...]:
    skills, pattern = _vocabulary()
    found = ((skills.get(_key(match[0])), match) for match in pattern.finditer(text))
    return tuple(Mention(skill, *match.span()) for skill, match in found if skill)


def named(text: str) -> list[str]:
    return list(dict.fromkeys(mention.skill.name for mention in mentions(text)))


def name_in(language: str, name: str) -> str:
    return (language == "zh" and _vocabulary()[0][_key(name)].chinese) or name


def is_list(text: str) -> bool:
    """Whether it is names in a row, rather than a sentence about them."""
    found = mentions(text)
    covered = sum(sum(map(str.isalnum, text[start:end])) for _, start, end in found)
    parts = [part for part in re.split(r"[,，、;；|/·]", text) if part.strip()]
    short_parts = len(parts) >= 6 and sum(len(part.split()) <= 2 for part in parts) > 0.8 * len(parts)
    share = covered / max(sum(map(str.isalnum, text)), 1)
    return (len(found) >= 2 and share > 0.8) or (len(found) >= 5 and share > (0.45 if short_parts else 0.6))
