"""Turns Chinese and English text into vectors whose dot product says how close the meanings are."""

from studyhall.encoder.loading import (
    check_encoder,
    check_entailer,
    load_encoder,
    load_entailer,
    load_reranker,
)
from studyhall.encoder.protocols import (
    Encoder,
    Entailer,
    Entailment,
    Reranker,
    TextRole,
    TokenEncoder,
    TokenVectors,
    Vectors,
    unit,
)

__all__ = [
    "Encoder",
    "Entailer",
    "Entailment",
    "Reranker",
    "TextRole",
    "TokenEncoder",
    "TokenVectors",
    "Vectors",
    "check_encoder",
    "check_entailer",
    "load_encoder",
    "load_entailer",
    "load_reranker",
    "unit",
]
