"""A hint, and the form in which a student gets it."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from studyhall.core.language import Language
from studyhall.core.messages import Message, translate

Stage = Literal["what", "where", "idea"]


@dataclass(frozen=True)
class HintStep:
    stage: Stage
    sentences: tuple[Message, ...]
    """Their only parameters are counts, numbers, and names from the answer or from what students may see."""

    def render(self, language: Language) -> str:
        return (" " if language == "en" else "").join(one.render(language) for one in self.sentences)


@dataclass(frozen=True)
class CodeHint:
    steps: tuple[HintStep, ...]
    lines: tuple[int, ...] = ()
    """The suspect lines, counted from 1, likeliest first."""
    basis: str | None = None
    """Why the first is suspected."""
    is_failing: bool = True
    lines_above: int = 0
    """In an answer of several files, those above the file that holds the suspect lines."""


class HintStepView(BaseModel):
    stage: Stage
    title: str
    text: str
    listing: str
    """The student's own suspect lines, with their numbers."""


class HintView(BaseModel):
    lines: list[int]
    steps: list[HintStepView]


def hint_view(hint: CodeHint, source: str, language: Language) -> HintView:
    written = source.split("\n")
    listing = "\n".join(
        f"{line - hint.lines_above:>3} | {written[line - 1].rstrip()[:200]}" for line in sorted(hint.lines)
    )
    steps = [
        HintStepView(
            stage=step.stage,
            title=translate(f"exams.hint_{step.stage}", language),
            text=step.render(language),
            listing=listing if step.stage == "where" else "",
        )
        for step in hint.steps
    ]
    return HintView(lines=list(hint.lines), steps=steps)
