"""The model words a reaction. It is shown no key point, and the questions themselves are never reworded."""

from pathlib import Path

from pydantic import BaseModel, Field

from studyhall.llm import Prompt


class Reaction(BaseModel):
    text: str = Field(min_length=1, max_length=500)


REACTION = Prompt(Path(__file__).with_name("reaction.jinja"), output=Reaction)
