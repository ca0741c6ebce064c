"""Suspects a model answer that has no label, and so stayed in its question's text."""

import re
from collections.abc import Mapping
from typing import Any

from studyhall.core.text import sentence_spans
from studyhall.exams.papers.lines import text_parts
from studyhall.exams.papers.schema import BLANK

_ASKS = re.compile(
    r"[?？]|请|简述|阐述|叙述|解释|说明|比较|分析|列举|[写给画指求]出|计算(?!机)|试[用述求]|什么|如何|哪些|回答"
    r"|^\W*(?:\w\W+)?(?:explain|describe|give|list|name|state|show|compare|discuss|write|draw|define|find"
    r"|calculate|justify|prove|what|why|how|which)\b",
    re.I,
)
_GUIDES = re.compile(
    r"要求|提示|注意|注[:：]|假[设定]|已知|其中|例如|如下|以下|下[面列图表]|不[得能]使用|\byour?\b|\b(?:below|following)\b"
    r"|^\W*(?:hint|note|assume|suppose|use|do not|for example|include|answer in)\b",
    re.I,
)
_UNFINISHED = re.compile(r"\bpass\b|\.{3}|…|todo|your code|补[全充]|在此|填写|\{\s*\}", re.I)
_HAS_BODY = re.compile(r"\breturn\b|print|\bcout\b")
_MEND_IT = re.compile(r"错误|改正|修改|调用|\b(?:bugs?|errors?|fix|rewrite|modify|calls?|given)\b", re.I)


def suspected_answer(fields: Mapping[str, Any]) -> str:
    """The part of a keyless question's text that may be its answer, or nothing."""
    if fields["type"] == "short" and not fields["reference"]:
        return _statements_after_the_asking(fields["text"])
    if fields["type"] == "code" and not fields["solution"]:
        return _finished_listing(fields["text"])
    return ""


def _statements_after_the_asking(text: str) -> str:
    asked, statements = False, list[str]()
    prose = (part for language, part in text_parts(text) if language is None)
    for sentence in (part[start:end] for part in prose for start, end in sentence_spans(part)):
        if _ASKS.search(sentence):
            asked, statements = True, []
        elif asked and not _GUIDES.search(sentence):
            statements.append(sentence.strip())
    return "\n".join(statements)


def _finished_listing(text: str) -> str:
    parts = text_parts(text)
    if any(language is None and _MEND_IT.search(part) for language, part in parts):
        return ""
    listings = (part for language, part in parts if language is not None and _HAS_BODY.search(part))
    return next((code for code in listings if not _UNFINISHED.search(code) and not BLANK.search(code)), "")
