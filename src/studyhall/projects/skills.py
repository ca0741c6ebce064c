"""The technologies that a project shows, by the names that the resume review uses.

Only code that uses a thing counts. A README's words are claims too, so they are never read.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from studyhall.core.language import Language
from studyhall.projects.schemas import Claim, Comparison, Project, Sighting
from studyhall.resumes.skills import EVERYDAY, Skill, mentions, name_in, named

_JAVA_IMPORT = re.compile(r"^import (?:static )?((?:[a-z]\w*\.)+)")
_JAVA_PACKAGE = re.compile(r"^package (\w+(?:\.\w+)?)", re.MULTILINE)
_PYTHON_IMPORT = re.compile(r"^\s*(?:from (\w+)[\w.]* import |import (\w+))")
_SCRIPT_IMPORT = re.compile(r"""(?:\bfrom |^import |\brequire\()["'](@?[a-z][\w.-]*)""")
_DEPENDENCY = re.compile(
    r"""<artifactId>([\w.-]+)|^\s*(?:image: *|"|implementation\W+[\w.-]+:)?(@?[A-Za-z][\w.-]*)"""
    r"""(?:\[|[=<>~]=|": *"[\^~\d]|:\w|["',]*\s*$)"""
)
_LONGEST_LINE = 300


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def is_telling(path: str) -> bool:
    """Whether `sightings` wants the file."""
    name = PurePosixPath(path)
    kinds = (*_rules()["languages"], *_rules()["settings"])
    return not re.search(_rules()["foreign"], path) and (
        name.suffix in kinds or _is_manifest(path) or bool(_by_name(path))
    )


def sightings(sources: Mapping[str, str]) -> dict[str, Sighting]:
    """The first place that shows each skill, from the text of each file by its path."""
    own_packages = tuple({package[1] for text in sources.values() if (package := _JAVA_PACKAGE.search(text))})
    direct: dict[str, tuple[Skill, Sighting]] = {}
    for path, text in sources.items():
        for skill, sighting in _in_file(path, text, own_packages):
            if skill.name not in direct or direct[skill.name][1].only_declared > sighting.only_declared:
                direct[skill.name] = skill, sighting
    found = {name: sighting for name, (_, sighting) in direct.items()}
    for skill, sighting in direct.values():
        for name in skill.implies:
            if name not in found or found[name].only_declared > sighting.only_declared:
                found[name] = sighting
    return found


def compare(
    resume_text: str, project: Project, found: Mapping[str, Sighting], language: Language
) -> Comparison:
    claims = [
        Claim(skill=name_in(language, name), sighting=found.get(name))
        for name in named(resume_text)
        if name in found or name not in EVERYDAY.union(_rules()["unseen"])
    ]
    return Comparison(
        project=project,
        shown=[claim for claim in claims if claim.sighting and not claim.sighting.only_declared],
        only_declared=[claim for claim in claims if claim.sighting and claim.sighting.only_declared],
        not_shown=[claim for claim in claims if not claim.sighting],
    )


def _in_file(path: str, text: str, own_packages: tuple[str, ...]) -> Iterator[tuple[Skill, Sighting]]:
    suffix, is_manifest = PurePosixPath(path).suffix, _is_manifest(path)
    for skill in _skills([*_by_name(path), _rules()["languages"].get(suffix, "")]):
        yield skill, Sighting(file=path, line=1)
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE or line.lstrip().startswith(("#", "//", "/*", "*", "--", "<!--")):
            continue
        if is_manifest:
            skills = _libraries(_DEPENDENCY.search(line))
        else:
            signs = [name for name, sign in _signs().items() if sign.search(line)]
            skills = _skills(signs) + _libraries(_import(suffix, line, own_packages))
        for skill in skills:
            yield skill, Sighting(file=path, line=number, only_declared=is_manifest)


def _import(suffix: str, line: str, own_packages: tuple[str, ...]) -> re.Match[str] | None:
    if suffix in (".java", ".kt"):
        found = _JAVA_IMPORT.search(line)
        return None if found and found[1].startswith(own_packages) else found
    return (_PYTHON_IMPORT if suffix == ".py" else _SCRIPT_IMPORT).search(line)


def _libraries(found: re.Match[str] | None) -> list[Skill]:
    """A practice, such as caching, is also an ordinary word in a package's name, and is left out."""
    if not found:
        return []
    words = re.findall(r"[a-z0-9]+", found[found.lastindex or 0].lower())
    name = " ".join(_rules()["packages"].get(word, word) for word in words)
    return [skill for skill in _skills([name]) if not skill.chinese]


def _skills(names: Iterable[str]) -> list[Skill]:
    return [mention.skill for name in names if name for mention in mentions(name)]


@cache
def _signs() -> dict[str, re.Pattern[str]]:
    return {name: re.compile(sign) for name, sign in _rules()["signs"].items()}


def _by_name(path: str) -> list[str]:
    return [name for name, pattern in _rules()["files"].items() if re.search(pattern, path)]


def _is_manifest(path: str) -> bool:
    return bool(re.search(_rules()["manifests"], path))
