"""A stored review as the API gives it."""

from datetime import datetime

from pydantic import BaseModel

from studyhall.resumes.schemas import Dimension, Direction, Flag, Method, Need, NeedStatus


class QuotedLine(BaseModel):
    line: int
    quote: str


class ItemView(BaseModel):
    item: str
    points: int
    earned: float
    evidence: list[QuotedLine]


class RequirementView(BaseModel):
    name: str
    need: Need
    status: NeedStatus
    line: int | None
    quote: str


class DimensionView(BaseModel):
    score: float | None
    weight: int
    judged_by: Method
    cause: str | None
    items: list[ItemView]
    requirements: list[RequirementView] = []
    """Only `tech_match` has any."""


class IssueView(BaseModel):
    line: int | None
    quote: str
    gain: float
    dimensions: list[Dimension]
    advice: list[str]
    rewrite: str


class ScoreChange(BaseModel):
    since: str
    """The id of the review that it is compared with."""
    weighted_score: float
    dimensions: dict[str, float]


class ReviewView(BaseModel):
    id: str
    created_at: datetime
    source: str
    weighted_score: float
    judged_by: Method
    fallback_used: bool
    direction: Direction
    summary: str
    dimensions: dict[Dimension, DimensionView]
    flags: list[Flag]
    issues: list[IssueView]
    lines: list[str]
    change: ScoreChange | None
