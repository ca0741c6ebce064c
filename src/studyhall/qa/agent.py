"""Q&A for a person: their courses, their conversation, and their teacher's queue."""

import asyncio
from collections.abc import Callable

from studyhall.core.actor import Actor
from studyhall.core.agents import AgentCall, AgentResponse
from studyhall.core.errors import Forbidden, NotFound, Refused
from studyhall.core.messages import Message, translate
from studyhall.courses.schemas import Course
from studyhall.courses.service import CourseService
from studyhall.llm import Caller
from studyhall.qa.graph import QaGraph
from studyhall.qa.memory import Memories
from studyhall.qa.queue import QuestionQueue
from studyhall.qa.schemas import Answer, Asking

Paused = Callable[[Course, Actor], Message | None]
"""Why this person may not ask about this course just now."""

_COURSES_SEARCHED = 12


class QaAgent:
    def __init__(
        self, graph: QaGraph, courses: CourseService, memories: Memories, queue: QuestionQueue, paused: Paused
    ) -> None:
        self._graph, self._courses, self._memories = graph, courses, memories
        self._queue, self._paused = queue, paused

    async def run(self, call: AgentCall) -> AgentResponse:
        asking = await asyncio.to_thread(self._asking, call)
        answer = await self._graph.answer(asking)
        question_id = await asyncio.to_thread(self._record, call, asking, answer)
        content = answer.answer
        if question_id:
            told = "\n\n" + translate("qa.queued", call.language)
            call.emit({"type": "token", "content": told})
            content += told
        return AgentResponse(
            success=True,
            agent_type="qa",
            content=content,
            structured=answer.model_dump(exclude={"answer"}) | {"question_id": question_id},
            fallback_used=answer.fallback_used,
        )

    def _asking(self, call: AgentCall) -> Asking:
        actor, slug = call.actor, call.context.get("course")
        if not call.message.strip():
            raise Refused("qa.no_question")
        joined = [self._courses.by_slug(actor, str(slug))] if slug else self._courses.visible_to(actor)
        if not joined:
            raise NotFound("qa.no_course_staff" if actor.is_staff else "qa.no_course")
        pauses = {course: self._paused(course, actor) for course in joined[-_COURSES_SEARCHED:]}
        courses = [course for course, pause in pauses.items() if pause is None]
        if not courses:
            pause = next(filter(None, pauses.values()))
            raise Forbidden.of(pause)
        caller = Caller(actor.tenant_id, actor.id, courses[0].id if len(courses) == 1 else None, "qa")
        memory = self._memories.load(actor, call.session_id)
        return Asking(call.message, courses, call.language, caller, memory, call.emit)

    def _record(self, call: AgentCall, asking: Asking, answer: Answer) -> str | None:
        self._memories.save(call.actor, call.session_id, asking.memory, answer)
        if answer.answer_mode in ("course", "extract") or call.actor.is_staff:
            return None
        given = "" if answer.answer_mode == "not_found" else answer.answer
        return self._queue.add(call.actor, answer.course_id, answer.question, "not_covered", given)
