"""What the rest of the product knows of an encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
TextRole = Literal["query", "passage"]
"""A text's side in a search. Some models were trained with a prefix for each."""
Prefixes = Mapping[TextRole, str]


class Encoder(Protocol):
    """May be shared between threads."""

    @property
    def name(self) -> str:
        """Vectors are comparable only if encoders of the same name made them."""

    def encode(self, texts: Sequence[str], role: TextRole | None = None) -> Vectors:
        """A row of unit length for each text. An endpoint that is down raises `Unavailable`."""


@dataclass(frozen=True)
class TokenVectors:
    tokens: list[str]
    """The model's word pieces, without its start and end marks."""
    vectors: Vectors
    """A row of unit length for each token, in its context."""
    whole: Vectors
    """What `encode` gives for the text."""


@runtime_checkable
class TokenEncoder(Encoder, Protocol):
    """An encoder that also shows its tokens. A local model does, and an endpoint does not."""

    def encode_tokens(self, texts: Sequence[str]) -> list[TokenVectors]: ...


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> Vectors:
        """How well each text answers `query`, as a logit."""


@dataclass(frozen=True)
class Entailment:
    """Two chances. The rest is that the premise leaves the claim open."""

    follows: float
    contradicts: float


class Entailer(Protocol):
    """May be shared between threads."""

    @property
    def name(self) -> str: ...

    def read(self, premise: str, claim: str) -> Entailment: ...


def encoder_name(model: str, prefixes: Prefixes) -> str:
    """Only passages' vectors are stored, so they stay good whatever the queries' prefix."""
    return f"{model}+{prefix}" if (prefix := prefixes.get("passage")) else model


def unit(rows: Vectors) -> Vectors:
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return np.asarray(rows / np.maximum(lengths, 1e-12), dtype=np.float32)
