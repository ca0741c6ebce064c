"""Judges answers by a chat model if there is one, and locally if there is none or it fails."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from studyhall.core.language import Language
from studyhall.encoder import Encoder
from studyhall.evidence.guards import Screened, screen
from studyhall.evidence.local import LocalJudge
from studyhall.evidence.model import ModelJudge
from studyhall.evidence.verdicts import Example, Judgement, Task
from studyhall.llm import Caller, Gateway, ModelError


class Judge:
    """May be shared between threads and event loops."""

    def __init__(self, encoder: Encoder | None, gateway: Gateway | None = None) -> None:
        self._local = LocalJudge(encoder)
        self._model = ModelJudge(gateway) if gateway and gateway.model_for("grading") else None

    async def judge(
        self,
        task: Task,
        answers: Sequence[str],
        *,
        caller: Caller,
        language: Language,
        examples: Sequence[Example] = (),
    ) -> list[Judgement]:
        """A judgement for each answer. A model gives its reasons in `language`, and is shown `examples`."""
        distinct = list(dict.fromkeys(answers))
        screened = await asyncio.to_thread(lambda: [screen(task, answer) for answer in distinct])
        judgements = await asyncio.to_thread(self._local.judge, task, screened)

        async def by_model(model: ModelJudge, answer: Screened, local: Judgement) -> Judgement:
            if not answer.text.strip():
                return local
            try:
                return await model.judge(task, answer, local, examples, caller, language)
            except ModelError as error:
                return replace(local, model_failure=error.public_message)

        if model := self._model:
            pairs = zip(screened, judgements, strict=True)
            judgements = await asyncio.gather(*(by_model(model, answer, local) for answer, local in pairs))
        found = dict(zip(distinct, judgements, strict=True))
        return [found[answer] for answer in answers]
