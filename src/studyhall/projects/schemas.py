from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from studyhall.core.language import Language
from studyhall.interviews.schemas import Probe


class Summary(BaseModel):
    stacks: list[str]
    pages: int
    endpoints: int
    tables: int
    unresolved: int
    index: str
    dictionary: str
    """The paths of the two documents to start from."""


class Sighting(BaseModel):
    """Where a project shows a technology."""

    file: str
    line: int
    only_declared: bool = False
    """It is among the dependencies, and no code was seen to use it."""


@dataclass(frozen=True)
class Text:
    """For a course's knowledge."""

    title: str
    markdown: str


@dataclass(frozen=True)
class Analysis:
    summary: Summary
    documents: dict[str, str]
    texts: dict[str, Text]
    questions: dict[Language, list[Probe]]
    skills: dict[str, Sighting]


class Project(BaseModel):
    """A project as one caller may see it. Holding one is the proof of access."""

    id: str
    name: str
    course_id: str | None
    owner: str | None
    """A person's name. A project has a course or an owner, never both."""
    uploaded_at: datetime
    job_id: str | None
    """The job that is reading the last upload, or failed to. Only for those who may change the project."""
    summary: Summary | None
    """None until an upload has been read."""
    may_change: bool
    tenant_id: str = Field(exclude=True)


class Accepted(BaseModel):
    id: str
    job_id: str


class Claim(BaseModel):
    skill: str
    sighting: Sighting | None


class Comparison(BaseModel):
    """The technologies that a resume names, against one project."""

    project: Project
    shown: list[Claim]
    only_declared: list[Claim]
    not_shown: list[Claim]
