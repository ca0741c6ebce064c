"""A request for the vectors of one batch of texts."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, FiniteFloat, ValidationError

from studyhall.llm.endpoint import Endpoint
from studyhall.llm.errors import ModelError

BATCH = 10  # the most that DashScope takes


class _Row(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat]


class _Body(BaseModel):
    data: list[_Row]
    usage: dict[str, Any] | None = None


class Embeddings:
    can_repeat = True

    def __init__(self, endpoint: Endpoint, model: str, texts: Sequence[str]) -> None:
        self._endpoint, self._model, self._texts = endpoint, model, texts
        self.started = False
        self.usage: dict[str, Any] = {}
        self.vectors: list[list[float]] = []

    async def send(self) -> None:
        inputs = [text or " " for text in self._texts]  # an empty string fails the whole batch
        request = {"model": self._model, "input": inputs, "encoding_format": "float"}
        await self._endpoint.post("/embeddings", request, self._take)

    def _take(self, decoded: dict[str, Any]) -> None:
        try:
            body = _Body.model_validate(decoded)
        except ValidationError:
            raise ModelError("junk", "malformed vectors") from None
        if len(body.data) != len(self._texts) or len({len(row.embedding) for row in body.data}) != 1:
            raise ModelError("junk", "the vectors do not match the texts")
        self.vectors = [row.embedding for row in sorted(body.data, key=lambda row: row.index)]
        self.started, self.usage = True, {**(body.usage or {}), "completion_tokens": 0}
