"""The review as a graph: six dimensions side by side, then one step that reasons across them."""

import operator
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from studyhall.core.tracing import traced
from studyhall.llm import ModelError
from studyhall.resumes.assessing import Case, assess
from studyhall.resumes.issues import find_issues
from studyhall.resumes.model_judge import ModelJudge
from studyhall.resumes.prompts import ADVICE, AdviceReply
from studyhall.resumes.reading.identity import anonymous_lines
from studyhall.resumes.rewrites import invents
from studyhall.resumes.schemas import DIMENSIONS, Assessment, Dimension, Issue

_REWRITTEN_BY_MODEL = 8


class State(TypedDict, total=False):
    assessments: Annotated[dict[Dimension, Assessment], operator.or_]
    issues: tuple[Issue, ...]
    summary: str


@cache
def review_graph() -> Any:
    """It has no checkpoints: nothing waits for a person, and a deleted resume must leave no copy."""
    graph = StateGraph(State, context_schema=Case)
    for dimension in DIMENSIONS:
        graph.add_node(dimension, traced(f"resume.{dimension}", _assessor(dimension)))
        graph.add_edge(START, dimension)
    graph.add_node("reason", traced("resume.reason", _reason))
    graph.add_edge(list(DIMENSIONS), "reason")
    graph.add_edge("reason", END)
    return graph.compile(checkpointer=False)


def _assessor(dimension: Dimension) -> Any:
    async def node(state: State, runtime: Runtime[Case]) -> State:
        return {"assessments": {dimension: await assess(dimension, runtime.context)}}

    return node


async def _reason(state: State, runtime: Runtime[Case]) -> State:
    case, assessments = runtime.context, {name: state["assessments"][name] for name in DIMENSIONS}
    issues = find_issues(case.resume, assessments, case.weights)
    if case.model and any(one.judged_by == "model" for one in assessments.values()):
        with suppress(ModelError):
            return await _advised(case.model, assessments, issues)
    return {"issues": issues, "summary": ""}


async def _advised(
    model: ModelJudge, assessments: dict[Dimension, Assessment], issues: tuple[Issue, ...]
) -> State:
    lines = anonymous_lines(model.resume)
    sent = [(issue.line, issue) for issue in issues if issue.line in lines][:_REWRITTEN_BY_MODEL]
    variables = {
        "scores": {name: one.score for name, one in assessments.items()},
        "issues": [
            {
                "line": line,
                "text": lines[line],
                "problems": [point.advice.render("en") for point in issue.points],
            }
            for line, issue in sent
            if line
        ],
    }
    reply = await model.ask(ADVICE, AdviceReply, variables)
    honest = {
        one.line: one.text
        for one in reply.rewrites
        if one.line in lines and not invents(one.text, lines[one.line])
    }
    rewritten = (
        issue.model_copy(update={"rewrite": honest.get(issue.line or 0, issue.rewrite)}) for issue in issues
    )
    return {"issues": tuple(rewritten), "summary": reply.summary}
