from pathlib import Path

from pydantic import BaseModel, Field

from studyhall.llm import Prompt

NOT_COVERED = "NOT_COVERED"
"""A streamed answer cannot be JSON, so the model declines with this word."""


class Searches(BaseModel):
    texts: list[str] = Field(min_length=1)


class Standalone(BaseModel):
    question: str = Field(min_length=1)


_HERE = Path(__file__).parent
ANSWER = Prompt(_HERE / "answer.jinja")
WEB = Prompt(_HERE / "web.jinja")
GENERAL = Prompt(_HERE / "general.jinja")
RESOLVE = Prompt(_HERE / "resolve.jinja", output=Standalone)
WIDEN = Prompt(_HERE / "widen.jinja", output=Searches)
