"""The teacher's program that decides whether an output is right, where several may be."""

from typing import Any, Literal

from pydantic import Field

from studyhall.exams.papers.program_files import FileName
from studyhall.exams.papers.values import PaperPart


class Checker(PaperPart):
    source: str = Field(min_length=1)
    language: Literal["python", "c", "cpp"] = "python"
    files: dict[FileName, str] = Field(default_factory=dict)
    arguments: tuple[str, ...] = ()


def respell_checker(value: Any) -> Any:
    return {"source": value} if isinstance(value, str) else value
