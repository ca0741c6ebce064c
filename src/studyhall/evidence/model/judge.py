"""Gets a model's reply on each answer: the stored one, or else a new one in a form that it manages."""

import asyncio
import threading
from collections.abc import Sequence
from typing import Literal

from cachetools import TTLCache

from studyhall.evidence.model.examples import TeachersExamples, digest
from studyhall.evidence.model.labels import ask_for_label
from studyhall.evidence.model.reasons import ask_for_reasons
from studyhall.evidence.protocol import AnswerBatch, JudgeFailure
from studyhall.evidence.replies import Chances, JudgeReply, PointVerdicts
from studyhall.evidence.verdicts import Example
from studyhall.llm import Gateway, ModelError

Form = Literal["reasons", "verdicts"]

_TRIAL_SECONDS = 40
_TRIALS = 2
_TOO_HARD = ("invalid_reply", "cut_off", "timeout", "too_long")
"""Failures that say something of the model, and after which one word may still be had."""


class ModelJudge:
    def __init__(self) -> None:
        # Forgotten after a while, so that a bad quarter of an hour does not cost a strong model its reasons.
        self._forms: TTLCache[str, Form] = TTLCache(64, ttl=3600)
        self._lock = threading.Lock()

    async def replies(self, gateway: Gateway, batch: AnswerBatch) -> dict[str, JudgeReply | JudgeFailure]:
        asking = _Asking(gateway, batch)
        found: dict[str, JudgeReply | JudgeFailure] = dict(asking.still_good())
        due = [answer for answer in batch.answers if answer not in found]
        with self._lock:
            form = gateway.profile_for("grading").judging or self._forms.get(asking.model)
        if due and not form:
            form = await self._try_out(asking, due, found)
        due = [answer for answer in due if answer not in found]
        asked = await asyncio.gather(*(asking.reply(answer, form or "reasons") for answer in due))
        return found | dict(zip(due, asked, strict=True))

    async def _try_out(
        self, asking: "_Asking", due: Sequence[str], found: dict[str, JudgeReply | JudgeFailure]
    ) -> Form:
        """Asks for reasons on one answer, and perhaps a second, before a whole class waits for them."""
        form: Form = "verdicts"
        for answer in due[:_TRIALS]:
            try:
                async with asyncio.timeout(_TRIAL_SECONDS):
                    found[answer] = await asking.ask(answer, "reasons")
                form = "reasons"
                break
            except TimeoutError:
                break
            except ModelError as error:
                if error.cause not in _TOO_HARD:
                    found[answer] = asking.failed(answer, error)
                    return "reasons"
        else:
            if len(due) < _TRIALS:  # one answer may be the odd one
                return form
        with self._lock:
            self._forms[asking.model] = form
        return form


class _Asking:
    def __init__(self, gateway: Gateway, batch: AnswerBatch) -> None:
        self._gateway, self._batch = gateway, batch
        self.model = gateway.model_for("grading") or ""
        self._stored = {
            answer: reply
            for answer in batch.answers
            if (reply := batch.replies.get(answer)) and reply.asked == self._digest(answer)
        }
        # The local model takes minutes over a class, so the teacher's marks correct its verdicts afterwards.
        marked = () if gateway.is_local("grading") else batch.examples
        self._examples = TeachersExamples(marked, self._stored)

    def still_good(self) -> dict[str, JudgeReply]:
        stored = self._stored.items()
        return {answer: reply for answer, reply in stored if not self._examples.outdate(reply, answer)}

    async def reply(self, answer: str, form: Form) -> JudgeReply | JudgeFailure:
        try:
            return await self.ask(answer, form)
        except ModelError as error:
            if form == "reasons" and error.cause in _TOO_HARD:
                return await self.reply(answer, "verdicts")
            return self.failed(answer, error)

    def failed(self, answer: str, error: ModelError) -> JudgeReply | JudgeFailure:
        """A reply from before the latest marks is better than none."""
        return self._stored.get(answer) or JudgeFailure(error.public_message)

    async def ask(self, answer: str, form: Form) -> JudgeReply:
        shown: list[Example] = self._examples.shown_with(answer)
        ask = ask_for_reasons if form == "reasons" else ask_for_label
        said: PointVerdicts | Chances = await ask(self._gateway, self._batch, answer, shown)
        return JudgeReply(
            model=self.model,
            asked=self._digest(answer),
            marks_known=self._examples.count,
            examples=tuple(map(digest, shown)),
            said=said,
        )

    def _digest(self, answer: str) -> str:
        return digest(self.model, self._batch.task, answer, self._batch.language)
