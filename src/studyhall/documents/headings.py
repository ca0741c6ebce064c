"""Which column of a table is which, by its heading."""

import re
from collections.abc import Collection, Mapping, Sequence

from studyhall.core.language import HAN
from studyhall.core.text import fold

_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】")
_NOISE = re.compile(r"[\s_\-*:.?/|,、\u200b\ufeff]")
# As forms and surveys ask: "1、请输入您的学号：", "What is your name?"
_ITEM = r"(?:\d{1,2}[.、)]|q\d{1,2}[._: ]|第\d{1,2}题:?) ?"
_ASKING = re.compile(
    rf"^(?:{_ITEM})?(?:请(?:输入|填写)(?:[你您]的)?|[你您]的|(?:what is |(?:please )?enter )?your )"
)
_PERSONAL = r"(?:学生|考生)?[学姓考] ?[号名]|student (?:id|number|no|name)|(?:full |first |last )?name"
_NUMBERED = re.compile(rf"^{_ITEM}(?=(?:{_PERSONAL})\W*$)")
_OF = re.compile(r"^(.{1,20}) of (?:the )?(\w+)\W*$")
_TWO_LANGUAGES = re.compile(rf"([{HAN}][^a-z\d]*)([a-z][^{HAN}\d]*)|([a-z][^{HAN}\d]*)([{HAN}][^a-z\d]*)")
_LONGEST = 80


class Headings:
    """Finds fields by their names. Case, spacing, remarks in brackets and a translation do not matter."""

    def __init__(self, columns: Mapping[str, Collection[str]]) -> None:
        self.fields = tuple(columns)
        self._ranks: dict[str, dict[str, int]] = {field: {} for field in columns}
        for field, aliases in columns.items():
            for rank, name in enumerate((field, *aliases)):
                self._ranks[field].setdefault(_plain(fold(name)), rank)

    def places(self, row: Sequence[str]) -> dict[str, int]:
        """Each field's column, if the row names it. A column goes to the first field that wants it."""
        readings = [_readings(cell) for cell in row]
        places: dict[str, int] = {}
        for field, ranks in self._ranks.items():
            fitting = [
                (ranks[reading], order, index)
                for index, found in enumerate(readings)
                for order, reading in enumerate(found)
                if reading in ranks and index not in places.values()
            ]
            if fitting:
                places[field] = min(fitting)[2]
        return places


def _readings(cell: str) -> list[str]:
    """The whole heading, then each language's half of one such as `学号 Student ID`."""
    text = " ".join(fold(cell).split())
    if len(text) > _LONGEST:
        return []
    bare = _REMARK.sub("", text).strip(" *")
    halves = _TWO_LANGUAGES.fullmatch(bare) or _TWO_LANGUAGES.fullmatch(re.sub(r"[()]", " ", text))
    return [_plain(part) for part in (bare, *(halves.groups() if halves else ())) if part]


def _plain(heading: str) -> str:
    heading = _NUMBERED.sub("", _ASKING.sub("", heading.strip()))
    return _NOISE.sub("", re.sub(r"['’]s\b", "", _OF.sub(r"\2 \1", heading)))
