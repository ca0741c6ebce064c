"""Judges answers by a chat model if there is one, and offline if there is none or it fails."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from studyhall.core.language import Language
from studyhall.encoder import Encoder, Entailer
from studyhall.evidence.checks import cross_checked
from studyhall.evidence.model.judge import ModelJudge
from studyhall.evidence.model.labels import labelled_judgement
from studyhall.evidence.model.reasons import reasoned_judgement
from studyhall.evidence.offline.judge import OfflineJudge
from studyhall.evidence.protocol import AnswerBatch, JudgeFailure, outside_limits
from studyhall.evidence.replies import JudgeReply, PointVerdicts
from studyhall.evidence.verdicts import Example, Judgement, JudgingTask
from studyhall.llm import Caller, Gateway

_AT_A_TIME = 32
"""Answers whose token vectors are held at once, and for which a server that is stopping has to wait."""


class Judge:
    """May be shared between threads and event loops."""

    def __init__(
        self,
        encoder: Encoder | None,
        gateway: Gateway | None = None,
        entailer: Callable[[], Entailer | None] = lambda: None,
    ) -> None:
        """`entailer` is called only for a class's answers, since it may have to download its model."""
        self._offline, self._model = OfflineJudge(encoder, entailer), ModelJudge()
        self._gateway = gateway

    async def judge(
        self,
        task: JudgingTask,
        answers: Sequence[str],
        *,
        caller: Caller,
        language: Language,
        examples: Sequence[Example] = (),
        replies: Mapping[str, JudgeReply] | None = None,
        in_background: bool = False,
    ) -> list[Judgement]:
        """A judgement for each answer. A model gives its reasons in `language`, and is shown `examples`.

        `replies` are those of earlier judgements, by answer. Work `in_background` may use slow models.
        """
        batch = AnswerBatch(task, list(dict.fromkeys(answers)), caller, language, examples, replies or {})
        found: dict[str, Judgement] = {}
        for start in range(0, len(batch.answers), _AT_A_TIME):
            some = batch.answers[start : start + _AT_A_TIME]
            offline = await asyncio.to_thread(self._offline.judge, task, some, entail=in_background)
            found.update(zip(some, offline, strict=True))
        gateway = self._gateway.in_background if self._gateway and in_background else self._gateway
        if gateway and gateway.model_for("grading"):
            readable = [answer for answer in batch.answers if not outside_limits(answer)]
            given = await self._model.replies(gateway, replace(batch, answers=readable))
            found |= await asyncio.to_thread(
                lambda: {answer: _settled(task, answer, given[answer], found[answer]) for answer in readable}
            )
        return [found[answer] for answer in answers]


def _settled(
    task: JudgingTask, answer: str, reply: JudgeReply | JudgeFailure, offline: Judgement
) -> Judgement:
    if isinstance(reply, JudgeFailure):
        return replace(offline, model_failure=reply.cause)
    if isinstance(reply.said, PointVerdicts):
        by_model = reasoned_judgement(task, answer, reply.said)
    else:
        by_model = labelled_judgement(answer, reply.said, offline)
    checked = cross_checked(task, answer, by_model, offline)
    return replace(checked, models=(*offline.models, reply.model), reply=reply)
