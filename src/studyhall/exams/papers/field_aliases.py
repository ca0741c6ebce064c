"""A paper as a teacher typed it, with its fields under the model's names. Each kind respells its own."""

import re
from collections.abc import Mapping
from typing import Any

from studyhall.exams.kinds.registry import KINDS
from studyhall.exams.papers.respelling import (
    NO_KEY,
    aliases,
    as_amount,
    as_name,
    as_text,
    converted,
    each,
    renamed,
)

_PAPER_FIELDS = aliases(title="name 标题", questions="题目", instructions="description 说明")
_QUESTION_FIELDS = aliases(
    id="number 题号",
    type="类型 题型",
    text="question stem 题干 题目",
    points="point score marks mark 分值 分数",
    answer="answers key 答案",
    tags="tag 知识点",
    pictures="picture images image",
)
_CLEARED: tuple[object, ...] = (*NO_KEY, False, "false", "no")


def respell_paper(data: Mapping[str, Any]) -> dict[str, Any]:
    paper = renamed(data, _PAPER_FIELDS)
    shared = {name: paper.pop(name) for kind in KINDS.values() for name in kind.paper_wide if name in paper}
    if isinstance(paper.get("questions"), list):
        paper["questions"] = [
            _question(item, position, shared) if isinstance(item, dict) else item
            for position, item in enumerate(paper["questions"], 1)
        ]
    return converted(paper, title=as_text, instructions=as_text)


def _question(data: Mapping[str, Any], position: int, shared: Mapping[str, Any]) -> dict[str, Any]:
    typed = renamed(data, _QUESTION_FIELDS)
    type_name = as_name(typed.get("type", ""))
    kind = next((kind for kind in KINDS.values() if kind.is_called(type_name, typed)), None)
    if kind is None:
        return {"id": as_text(typed.get("id") or position), "type": type_name}
    question = {name: shared[name] for name in kind.paper_wide if name in shared} | {"id": str(position)}
    question |= kind.implied(type_name)
    question |= renamed(data, {**_QUESTION_FIELDS, **kind.field_aliases}) | {"type": kind.name}
    question = converted(
        {name: value for name, value in question.items() if name == "answer" or value not in (None, "")},
        id=as_text,
        text=as_text,
        points=as_amount,
        tags=lambda tags: each(as_text)(_parts(tags)),
        pictures=lambda pictures: [pictures] if isinstance(pictures, str) else pictures,
        to_check=lambda doubts: [] if doubts in _CLEARED else doubts,
    )
    return kind.respell(question)


def _parts(value: Any) -> Any:
    return (
        [part for part in re.split("[,，、;；]", value) if part.strip()] if isinstance(value, str) else value
    )
