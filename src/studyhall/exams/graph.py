"""The grading graph: three tracks side by side, a pause for the teacher, then publishing.

             ┌ objective ┐
    START ───┼ short ────┼─── review (interrupt) ─── publish ─── END
             └ code ─────┘

Answers and drafts stay on the desk, so a checkpoint holds no student's text, and a track that is
started again after a crash finds only the work that is left.
"""

import asyncio
import operator
from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Protocol, TypedDict

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import interrupt

from studyhall.core.tracing import traced
from studyhall.exams.drafts import Draft
from studyhall.exams.tracks import TRACKS, Batch, Track, Tracks
from studyhall.llm import Caller


class Desk(Protocol):
    """Where one exam's answers and drafts are kept."""

    def waiting(self, track: Track) -> list[Batch]: ...

    def keep(self, batch: Batch, drafts: Mapping[str, Draft]) -> None: ...


class Grading(TypedDict, total=False):
    drafted: Annotated[int, operator.add]
    publisher: str


def grading_graph(
    tracks: Tracks,
    desk: Desk,
    caller: Caller,
    publish: Callable[[str], None] = lambda publisher: None,
    checkpointer: BaseCheckpointSaver[str] | None = None,
) -> CompiledStateGraph[Grading]:
    """Resume it with the id of the teacher who publishes."""

    def drafting(track: Track) -> Callable[..., Awaitable[Grading]]:
        async def draft_track(state: Grading) -> Grading:
            batches = await asyncio.to_thread(desk.waiting, track)
            for batch in batches:
                await asyncio.to_thread(desk.keep, batch, await tracks.draft(batch, caller))
            return {"drafted": sum(len(batch.answers) for batch in batches)}

        return draft_track

    async def review(state: Grading) -> Grading:
        return {"publisher": interrupt({"drafted": state["drafted"]})}

    async def publish_marks(state: Grading) -> Grading:
        await asyncio.to_thread(publish, state["publisher"])
        return {}

    graph = StateGraph(Grading)
    for track in TRACKS:
        graph.add_node(track, traced(f"exam.{track}", drafting(track))).add_edge(START, track)
    graph.add_node("review", review).add_edge(list(TRACKS), "review")
    graph.add_node("publish", traced("exam.publish", publish_marks)).add_edge("review", "publish").add_edge(
        "publish", END
    )
    return graph.compile(checkpointer)
