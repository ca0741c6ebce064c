"""An OpenAI-compatible embeddings endpoint."""

from collections.abc import Sequence

import numpy as np
import openai

from studyhall.core.errors import Unavailable
from studyhall.encoder.protocols import Vectors, unit

_BATCH = 10  # DashScope takes no more
_MAX_CHARACTERS = 4000
_TIMEOUT_SECONDS = 20


class RemoteEncoder:
    def __init__(self, base_url: str, model: str, api_key: str | None) -> None:
        self.name = model
        # The SDK insists on a key, and would otherwise send the one in OPENAI_API_KEY.
        self._client = openai.OpenAI(
            base_url=base_url, api_key=api_key or "none", timeout=_TIMEOUT_SECONDS, max_retries=1
        )

    def encode(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return self.encode([""])[:0]
        batches = [self._request(texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH)]
        return unit(np.concatenate(batches))

    def _request(self, texts: Sequence[str]) -> Vectors:
        inputs = [text[:_MAX_CHARACTERS].strip() or "." for text in texts]  # an empty input is an error
        try:
            reply = self._client.embeddings.create(model=self.name, input=inputs, encoding_format="float")
            rows = {item.index: item.embedding for item in reply.data}
            return np.array([rows[index] for index in range(len(inputs))], np.float32)
        except openai.APIStatusError as error:  # its text may quote the key
            raise self._failure(f"HTTP {error.status_code}") from error
        except (openai.OpenAIError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise self._failure(type(error).__name__) from error

    def _failure(self, cause: str) -> Unavailable:
        return Unavailable("encoder.endpoint_failed", model=self.name, cause=cause)
