"""What `studyhall doctor` asks of the chat models: a reply, a tool call and a verdict."""

from secrets import randbelow

from pydantic import BaseModel

from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.llm import prompts
from studyhall.llm.accounting import Caller
from studyhall.llm.errors import ModelError
from studyhall.llm.gateway import Gateway
from studyhall.llm.tools import Tool

_DOCTOR = Caller(agent="doctor")


class RoomQuery(BaseModel):
    course: str


async def check_chat_models(gateway: Gateway) -> list[Check]:
    """A model that replies is of use without the other two, so lacking them is `limited` and not `broken`."""
    checks = [await gateway.check()]
    if checks[0].state != "broken":
        if model := gateway.model_for("answering"):
            checks.append(await _check_tools(gateway, model))
        if model := gateway.in_background.model_for("grading"):
            checks.append(await _check_verdicts(gateway.in_background, model))
    return checks


async def _check_tools(gateway: Gateway, model: str) -> Check:
    room = str(1000 + randbelow(9000))  # only the tool's result can have told the model

    async def find_room(_: RoomQuery) -> str:
        return f"Room {room}"

    tool = Tool("find_room", "Gives the room in which a course is taught.", RoomQuery, find_room)
    try:
        pieces = gateway.stream(prompts.TRY_TOOL, {}, purpose="answering", caller=_DOCTOR, tools=[tool])
        answer = "".join([piece async for piece in pieces])
    except ModelError as error:
        return _failed("tools", model, error)
    mode = gateway.profile_for("answering").tool_mode
    if room in answer:
        return Check("tools", "ok", Message(f"llm.tools_{mode}", {"model": model}))
    return Check("tools", "limited", Message(f"llm.tools_{mode}_unused", {"model": model}))


async def _check_verdicts(gateway: Gateway, model: str) -> Check:
    try:
        verdict = await gateway.verdict(
            prompts.TRY_VERDICT, {}, ("Yes", "No"), purpose="grading", caller=_DOCTOR
        )
    except ModelError as error:
        return _failed("verdicts", model, error)
    if verdict.label != "Yes":
        return Check("verdicts", "limited", Message("llm.verdicts_wrong", {"model": model}))
    if verdict.probabilities is None:
        return Check("verdicts", "limited", Message("llm.verdicts_reply", {"model": model}))
    found = {"model": model, "probability": f"{verdict.probabilities['Yes']:.2f}"}
    return Check("verdicts", "ok", Message("llm.verdicts_logprobs", found))


def _failed(part: str, model: str, error: ModelError) -> Check:
    why = {"en": error.render("en"), "zh": error.render("zh")}
    return Check(part, "limited", Message(f"llm.{part}_failed", {"model": model, "why": why}))
