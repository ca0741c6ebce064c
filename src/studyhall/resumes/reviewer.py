"""From a file to its review. It stores nothing but the model's replies."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from studyhall.core.errors import Refused
from studyhall.documents import decode_text, read_document, read_in_child, suffix_of
from studyhall.documents.limits import MB, check_file
from studyhall.llm import Caller, Gateway
from studyhall.resumes.assessing import ResumeCase, is_resume
from studyhall.resumes.checklists import weighted_score
from studyhall.resumes.matching import nearest_direction
from studyhall.resumes.model.assessor import ModelAssessor, ReplyMemory
from studyhall.resumes.offline.assessor import OfflineAssessor
from studyhall.resumes.reading.dates import month_of
from studyhall.resumes.reading.parsing import parse_resume
from studyhall.resumes.review import Review
from studyhall.resumes.schemas import DIMENSIONS, RESUME_CHARACTERS, Resume, Target, Weights

FILE_BYTES = 20 * MB
PASTED = "resume.md"
"""The name that pasted text goes by."""
SUFFIXES = (".pdf", ".docx", ".md", ".markdown", ".txt", ".html", ".htm")


class Reviewer:
    def __init__(self, gateway: Gateway | None, memory_of: Callable[[Caller], ReplyMemory]) -> None:
        self._gateway = gateway
        self._memory_of = memory_of

    async def review_file(
        self, name: str, data: bytes, target: Target, caller: Caller, weights: Weights | None = None
    ) -> Review:
        resume, weights = await asyncio.to_thread(read_resume, name, data, target.job), weights or Weights()
        direction = await asyncio.to_thread(nearest_direction, resume, target)
        model = None
        if self._gateway and self._gateway.model_for("grading"):
            model = ModelAssessor(
                self._gateway, await asyncio.to_thread(self._memory_of, caller), caller, resume
            )
        month = month_of(datetime.now(UTC))
        case = ResumeCase(resume, target, direction, weights, month, OfflineAssessor(resume, month), model)
        if not await is_resume(case):
            raise Refused("resumes.not_a_resume", name=name)
        graph = await asyncio.to_thread(_graph)
        state = await graph.ainvoke({}, context=case)
        assessments = {dimension: state["assessments"][dimension] for dimension in DIMENSIONS}
        return Review(
            source=name,
            resume=resume,
            target=target,
            direction=direction,
            weights=weights,
            weighted_score=weighted_score(assessments, weights),
            assessments=assessments,
            issues=state["advice"].issues,
            summary=state["advice"].summary,
            digests=tuple(sorted(model.digests)) if model else (),
        )


def _graph() -> Any:
    from studyhall.resumes.graph import review_graph  # LangGraph takes a second to import

    return review_graph()


def read_resume(name: str, data: bytes, job: str = "") -> Resume:
    suffix = suffix_of(name)
    if suffix not in (*SUFFIXES, ".doc"):  # the reader's advice on .doc is more to the point
        raise Refused("resumes.unsupported", name=name)
    check_file(name, data, FILE_BYTES)
    if suffix in (".md", ".markdown"):
        # In a resume a new line is meant as one, though Markdown would run it on.
        data = decode_text(name, data).replace("\n", "  \n").encode()
    short_text = suffix in (".md", ".markdown", ".txt") and len(data) < RESUME_CHARACTERS
    return parse_resume((read_document if short_text else read_in_child)(name, data), job)
