"""A key that goes through a question's letters, as in `a) 4  b) 6`."""

import re
from collections.abc import Mapping

from studyhall.core.text import fold
from studyhall.exams.papers.notation import read_letters

_LETTER = re.compile(r"(?<![^\s;；，,。])[(（]?([A-Za-z])(?:[)）．、:：]|\.(?![a-z]))")


def lettered_parts(key: str, options: Mapping[str, str]) -> dict[str, str]:
    """What it says under each letter, if it opens with one and they rise."""
    labels: list[re.Match[str]] = []
    for found in _LETTER.finditer(key):
        follows = (
            found[1].upper() > labels[-1][1].upper() if labels else not key[: found.start()].strip("-* ")
        )
        if (
            follows
            and found[1].upper() in options
            and (not labels or found[1].islower() == labels[0][1].islower())
        ):
            labels.append(found)
    ends = [*(label.start() for label in labels[1:]), len(key)]
    parts = {
        label[1].upper(): key[label.end() : end].strip() for label, end in zip(labels, ends, strict=False)
    }
    is_list = read_letters(key.split("\n")[0], "".join(options)) and len(key.split("\n")[0].strip()) > 3
    return parts if len(parts) > 1 and all(parts.values()) and not is_list else {}


def answers_parts(key: str, options: Mapping[str, str]) -> bool:
    """Whether the letters are the parts of an open question. A choice's key repeats what it picks."""
    pairs = [(_bare(said), _bare(options[letter])) for letter, said in lettered_parts(key, options).items()]
    if len(pairs) == len(options):
        return sum(said != asked for said, asked in pairs) > 1
    return bool(pairs) and not any(said.startswith(asked) or asked.startswith(said) for said, asked in pairs)


def repeated_options(key: str, options: Mapping[str, str]) -> frozenset[str]:
    """The letters, if the key is nothing but several options."""
    parts = lettered_parts(key, options)
    return frozenset(parts if all(_bare(said) == _bare(options[at]) for at, said in parts.items()) else ())


def _bare(text: str) -> str:
    return "".join(fold(text).split()).strip("。.,;、`")
