"""Runs one agent or a pipeline of them, and always responds.

The gateway retries a model call, and each agent falls back to its no-model path. This is the third layer:
whatever is still raised becomes a plain explanation.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from studyhall.assistant.cards import clarification
from studyhall.assistant.pipelines import DEFAULT_PIPELINE, Step
from studyhall.core import tracing
from studyhall.core.agents import Agent, AgentCall, AgentResponse
from studyhall.core.errors import StudyhallError
from studyhall.core.messages import translate

log = logging.getLogger(__name__)

_BETWEEN_STEPS = "\n\n---\n\n"


class Orchestrator:
    def __init__(
        self, builders: Mapping[str, Callable[[], Agent]], pipelines: Mapping[str, Sequence[Step]]
    ) -> None:
        self._builders = builders
        self._pipelines = pipelines
        self._agents: dict[str, Agent] = {}

    async def run(self, agent_type: str, call: AgentCall, *, pipeline_mode: bool = False) -> AgentResponse:
        if pipeline_mode or agent_type == "multi_agent":
            with tracing.step("pipeline"):
                tracing.identify(session=call.session_id)
                return await self._pipeline(call)
        if agent_type == "clarify":
            card = clarification(list(self._builders), call.language)
            structured = {"choices": card["choices"]}
            return AgentResponse(
                success=True, agent_type=agent_type, content=card["message"], structured=structured
            )
        return await self._single(agent_type, call)

    async def agent(self, agent_type: str) -> Agent:
        """Imported and built on first use."""
        if agent_type not in self._agents:
            self._agents[agent_type] = await asyncio.to_thread(self._builders[agent_type])
        return self._agents[agent_type]

    async def _single(self, agent_type: str, call: AgentCall) -> AgentResponse:
        if agent_type not in self._builders:
            unknown = translate(
                "assistant.no_agent", call.language, name=agent_type, known=", ".join(self._builders)
            )
            return AgentResponse.failure(agent_type, unknown)
        try:
            with tracing.step(f"agent.{agent_type}") as step:
                tracing.identify(user=call.actor.id, school=call.actor.tenant_id, session=call.session_id)
                step.text("input", call.message)
                response = await (await self.agent(agent_type)).run(call)
                step.note({"success": response.success, "fallback_used": response.fallback_used})
                step.text("output", response.content)
                return response
        except StudyhallError as error:
            return AgentResponse.failure(agent_type, error.render(call.language))
        except Exception:
            log.exception("the %s agent failed", agent_type)
            return AgentResponse.failure(agent_type, translate("assistant.fault", call.language))

    async def _pipeline(self, call: AgentCall) -> AgentResponse:
        key = str(call.context.get("pipeline_key") or DEFAULT_PIPELINE)
        if key not in self._pipelines:
            unknown = translate(
                "assistant.no_pipeline", call.language, name=key, known=", ".join(self._pipelines)
            )
            return AgentResponse.failure("multi_agent", unknown)

        context = dict(call.context)
        done: list[AgentResponse] = []
        structured: dict[str, Any] = {"pipeline_key": key}
        texts = []
        for number, step in enumerate(self._pipelines[key], 1):
            own = replace(call, session_id=f"{call.session_id}_step{number}", context=dict(context))
            done.append(result := await self._single(step.agent, own))
            texts.append(result.content)
            structured[f"step_{number}"] = result.structured | {
                "agent_type": step.agent,
                "success": result.success,
            }
            if not result.success:
                structured["failed_step"] = number
                break
            context[f"{step.agent}_result"] = result.structured
            if step.gate and (objection := step.gate.objection(result)):
                structured["stopped_by"] = step.gate.name
                texts.append(objection.render(call.language))
                break
        return AgentResponse(
            success=done[0].success,  # a later failure leaves a partial success
            agent_type="multi_agent",
            content=_BETWEEN_STEPS.join(texts),
            structured=structured,
            fallback_used=any(result.fallback_used for result in done),
            error_msg=done[-1].error_msg,
        )
