"""Counts the interview questions that name something absent from a project's code.

    python -m benchmarks.projects.questions REPO...

The names in each question, key point and follow-up, in both languages, are looked up in the raw files, with
no help from the analysis. An endpoint's fixed segments must all be there, and a place must be a file's line.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from studyhall.documents import collect
from studyhall.interviews.schemas import Probe
from studyhall.projects.questions import questions_about

_ENDPOINT = re.compile(r"(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY) (/\S*)")
_PLACE = re.compile(r"([^\s:]+\.\w+):(\d+)")
_CODE = (".java", ".py", ".xml", ".sql", ".js", ".jsx", ".ts", ".tsx", ".vue", ".yml", ".yaml", ".properties")


def _comparable(text: str) -> str:
    return " ".join(text.replace("`", "'").split()).casefold()


class Source:
    def __init__(self, repo: Path) -> None:
        entries = [entry for entry in collect([repo]) if entry.name.endswith(_CODE)]
        self._files = [(entry.name, entry.read().decode(errors="replace")) for entry in entries]
        self._text = _comparable("\n".join(text for _, text in self._files))

    def has(self, name: str) -> bool:
        if endpoint := _ENDPOINT.fullmatch(name):
            return all(map(self._has_words, re.findall(r"[\w-]+", re.sub(r"\{[^/]*\}", "", endpoint[1]))))
        if place := _PLACE.fullmatch(name):
            return any(
                file == place[1] and text.count("\n") >= int(place[2]) - 1 for file, text in self._files
            )
        return self._has_words(name)

    def _has_words(self, words: str) -> bool:
        return any(
            not re.match(r"\w", self._text[found.start() - 1], re.ASCII)
            for found in re.finditer(rf"{re.escape(_comparable(words))}(?!\w)", self._text, re.ASCII)
        )

    def absent(self, *probes: Probe) -> set[str]:
        said = [probe.text for probe in probes]
        said += [f"{point.text} {point.follow_up}" for probe in probes for point in probe.points]
        return {name for name in set(re.findall("`([^`]+)`", " ".join(said))) if not self.has(name)}


def main(repos: list[Path]) -> None:
    for repo in repos:
        source, asked = Source(repo), questions_about(repo)
        absent = [source.absent(*twins) for twins in zip(*asked.values(), strict=True)]
        concepts = Counter(probe.concept for probe in asked["en"])
        print(
            f"{repo.name}: {sum(map(bool, absent))} in {len(absent)}", *set().union(*absent), dict(concepts)
        )


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
