"""Keeps a paper from students while import's doubts about its questions stand."""

from studyhall.core.errors import Refused
from studyhall.exams.papers.schema import Paper


def refuse_unchecked(paper: Paper) -> None:
    """Every way of putting a paper before students calls this first."""
    if ids := paper.unchecked:
        raise Refused("exams.paper_unchecked", ids=", ".join(ids), count=len(ids))
