"""A program that looks for the teacher's file where it was on its author's computer."""

import re
from pathlib import PurePosixPath

from studyhall.core.messages import Message
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.kinds.code import CodeQuestion

_TEXT = re.compile(r"""(?=(["'`])([^"'`\n]{1,260})\1)""")
_ON_A_COMPUTER = re.compile(r"[A-Za-z]:[\\/]|~/|/(?:Users|home|content)/")


def doubt_of_path(question: CodeQuestion, source: str) -> Evidence | None:
    """It may catch the error, so that the run shows nothing of it."""
    paths = {name for name in (*question.files, question.reads, question.writes) if name}
    names = {PurePosixPath(path).name for path in paths}
    folded = {name.casefold() for name in names}
    for _, text in _TEXT.findall(source) if paths else ():
        if text.removeprefix(".").removeprefix("/") in paths or text in names:
            continue
        if _ON_A_COMPUTER.match(text) or re.split(r"[\\/]", text)[-1].casefold() in folded:
            return Evidence(outcome="warning", message=Message("exams.code_other_path", {"name": text}))
    return None
