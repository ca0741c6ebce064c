"""One dimension of one resume: the rules first, then the model for the items that need language."""

import asyncio
from dataclasses import dataclass

from studyhall.core.messages import Message
from studyhall.llm import ModelError
from studyhall.resumes import requirements
from studyhall.resumes.checklists import CHECKLISTS, Found, dimension_score, verdicts
from studyhall.resumes.model_judge import ModelJudge
from studyhall.resumes.rules import authenticity, depth, expression, figures, match, structure
from studyhall.resumes.schemas import (
    Assessment,
    Dimension,
    Direction,
    Method,
    Requirement,
    Resume,
    Target,
    Weights,
)


@dataclass(frozen=True)
class Case:
    resume: Resume
    target: Target
    direction: Direction
    weights: Weights
    this_month: int
    model: ModelJudge | None


async def assess(dimension: Dimension, case: Case) -> Assessment:
    if dimension == "tech_match":
        return await _assess_match(case)
    found = await asyncio.to_thread(_by_rules, dimension, case)
    if not found:
        return Assessment(score=None, cause=Message("resumes.no_sentences"))
    if case.model is None or not any(item.by_model for item in CHECKLISTS[dimension]):
        return _assessment(dimension, found)
    try:
        return _assessment(dimension, found | await case.model.items(dimension, found), "model")
    except ModelError as error:
        return _assessment(dimension, found, cause=error.public_message)


def _by_rules(dimension: Dimension, case: Case) -> dict[str, Found]:
    if dimension == "authenticity":
        return authenticity.judge(case.resume, case.this_month)
    rules = {
        "project_depth": depth,
        "expression": expression,
        "structure": structure,
        "quantification": figures,
    }
    found: dict[str, Found] = rules[dimension].judge(case.resume)
    return found


async def _assess_match(case: Case) -> Assessment:
    resume, job = case.resume, case.target.job
    needs = (
        await asyncio.to_thread(requirements.of_job, job)
        if job
        else requirements.of_direction(case.direction)
    )
    if all(need.need == "everyday" for need in needs):
        return Assessment(score=None, cause=Message("resumes.no_requirements"))
    evidence, cause = await asyncio.to_thread(match.shown, resume), None
    if case.model:
        try:
            unmet = [need for need in needs if evidence.keys().isdisjoint(need.skills)]
            evidence |= await case.model.shown_skills(unmet)
        except ModelError as error:
            cause = error.public_message
    settled = match.statuses(resume, needs, evidence)
    method: Method = "model" if case.model and not cause else "rules"
    return _assessment("tech_match", match.judge(resume, settled, evidence), method, cause, settled)


def _assessment(
    dimension: Dimension,
    found: dict[str, Found],
    method: Method = "rules",
    cause: Message | None = None,
    needs: tuple[Requirement, ...] = (),
) -> Assessment:
    judged = verdicts(dimension, found)
    return Assessment(
        score=dimension_score(judged), judged_by=method, verdicts=judged, requirements=needs, cause=cause
    )
