"""Models that run in this process."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Encoding, Tokenizer, Truncation

from studyhall.core.errors import Unavailable
from studyhall.encoder.cache import HEAD_FILE, converted
from studyhall.encoder.protocols import TokenVectors, Vectors, unit

_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_LIMITS = "sentence_bert_config.json"
_MAX_TOKENS = 512
_MAX_CHARACTERS = 16 * _MAX_TOKENS  # the rest would be tokenised only to be cut off
_BATCH_TOKENS = 768  # a query waits for one batch of a bulk job, so batches are small
_SORTED_TEXTS = 512
_RECENT_TEXTS = 256


class _Transformer:
    def __init__(self, folder: Path, max_tokens: int, threads: int) -> None:
        tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(min(max_tokens, _MAX_TOKENS))
        self.tokenizer = tokenizer.compile()
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=threads)
        self._bulk_turn = threading.Lock()

    def tokenize(self, *texts: str) -> Encoding:
        """The tokens of one text, or of a pair."""
        cut = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        return self.tokenizer.encode(cut[0] if len(cut) == 1 else cut)

    def run(self, encodings: Sequence[Encoding], *, padded: bool = True) -> Iterator[tuple[int, Vectors]]:
        """Each encoding's index and the last layer's state of its tokens, shortest first.

        Padding makes batches fuller, but with 8-bit weights it lets a batch change a text's states a little.
        """
        batches = list(_batches(encodings, padded))
        for batch in batches:
            # Bulk jobs take turns, so that only one of their batches is ever ahead of a query.
            with self._bulk_turn if len(batches) > 1 else nullcontext():
                output = self._model.forward_batch(
                    [encodings[index].ids for index in batch],
                    token_type_ids=[encodings[index].type_ids for index in batch],
                )
            for index, states in zip(batch, np.array(output.last_hidden_state), strict=True):
                yield index, states[: len(encodings[index])]


def _batches(encodings: Sequence[Encoding], padded: bool) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(encodings)), key=lambda index: len(encodings[index])):
        length = len(encodings[index])
        is_full = (len(batch) + 1) * length > _BATCH_TOKENS
        if batch and (is_full or (not padded and length != len(encodings[batch[0]]))):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class LocalEncoder:
    def __init__(self, model: str, threads: int) -> None:
        folder = converted(model, (_POOLING, _LIMITS, _TOKENIZER))
        pooling = json.loads((folder / _POOLING).read_bytes())
        limits = json.loads((folder / _LIMITS).read_bytes())
        self.name = folder.name
        self._dimensions: int = pooling["word_embedding_dimension"]
        self._pools_first_token: bool = pooling["pooling_mode_cls_token"]
        self._transformer = _Transformer(folder, limits["max_seq_length"], threads)
        # A chat message is encoded to be routed, and a moment later to be searched for.
        self._encode_one = lru_cache(_RECENT_TEXTS)(lambda text: self._encode([text]))

    def encode(self, texts: Sequence[str]) -> Vectors:
        if len(texts) == 1:
            return self._encode_one(texts[0][:_MAX_CHARACTERS]).copy()
        return self._encode(texts)

    def _encode(self, texts: Sequence[str]) -> Vectors:
        rows = np.empty((len(texts), self._dimensions), np.float32)
        for start in range(0, len(texts), _SORTED_TEXTS):
            encodings = [self._transformer.tokenize(text) for text in texts[start : start + _SORTED_TEXTS]]
            for index, states in self._transformer.run(encodings):
                rows[start + index] = self._pool(states)
        return rows

    def encode_tokens(self, texts: Sequence[str]) -> list[TokenVectors]:
        encodings = [self._transformer.tokenize(text) for text in texts]
        # Marks come from these, so they must not depend on which answers were judged together.
        states = dict(self._transformer.run(encodings, padded=False))
        token = self._transformer.tokenizer.id_to_token
        return [
            TokenVectors(
                [token(number) or "" for number in encoding.ids[1:-1]],
                unit(states[index][1:-1]),
                self._pool(states[index]),
            )
            for index, encoding in enumerate(encodings)
        ]

    def _pool(self, states: Vectors) -> Vectors:
        return unit(states[0] if self._pools_first_token else states.mean(axis=0))


class LocalReranker:
    def __init__(self, model: str, threads: int) -> None:
        folder = converted(model, (_TOKENIZER,))
        if not (folder / HEAD_FILE).exists():
            raise Unavailable("encoder.not_a_reranker", model=model)
        with np.load(folder / HEAD_FILE) as head:
            self._head: dict[str, Vectors] = dict(head)
        self._transformer = _Transformer(folder, _MAX_TOKENS, threads)

    def score(self, query: str, texts: Sequence[str]) -> Vectors:
        head, scores = self._head, np.empty(len(texts), np.float32)
        for index, states in self._transformer.run([self._transformer.tokenize(query, t) for t in texts]):
            hidden = np.tanh(head["hidden"] @ states[0] + head["hidden_bias"])
            scores[index] = (head["output"] @ hidden + head["output_bias"])[-1]
        return scores
