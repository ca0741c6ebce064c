"""A passage's content, which keeps its structure so that it can be shown and quoted as it was written."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

PartKind = Literal["heading", "paragraph", "item", "code", "table"]
CELL_SEPARATOR = " | "


@dataclass(frozen=True)
class Part:
    kind: PartKind
    text: str
    """An item's starts with its number or bullet. A table's has a line per row and a tab between cells."""
    level: int = 0
    language: str = ""
    inline_code: tuple[tuple[int, int], ...] = ()
    """Where each stretch of code in prose starts and ends."""

    def cut(self, start: int, end: int) -> "Part":
        spans = ((max(first, start) - start, min(last, end) - start) for first, last in self.inline_code)
        return replace(self, text=self.text[start:end], inline_code=tuple(s for s in spans if s[0] < s[1]))

    def stripped(self) -> "Part":
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    @property
    def rows(self) -> list[list[str]]:
        return [line.split("\t") for line in self.text.split("\n")]

    @property
    def plain(self) -> str:
        return self.text.replace("\t", CELL_SEPARATOR) if self.kind == "table" else self.text


def plain_text(parts: Iterable[Part]) -> str:
    return "\n".join(part.plain for part in parts)


def dump_parts(parts: Iterable[Part]) -> list[dict[str, Any]]:
    return [{name: value for name, value in vars(part).items() if value} for part in parts]


def load_parts(stored: Iterable[dict[str, Any]]) -> list[Part]:
    parts = (Part(**fields) for fields in stored)
    return [
        replace(part, inline_code=tuple((start, end) for start, end in part.inline_code)) for part in parts
    ]
