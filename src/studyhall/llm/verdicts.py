"""A choice among given labels, read from the log probabilities of one token or else from a typed reply."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import Any, Literal

from pydantic import create_model

from studyhall.llm.errors import ModelError
from studyhall.llm.prompt import Prompt, Turn, with_note

_LEAST_SHARE = 0.5
"""Of the first token's probability. If the labels hold less, the model was about to say something else."""
_NO_CHANCE = -9999
"""OpenAI's stand-in for a log probability too small to give. DeepSeek has given it for all but one token."""
_SHORTEST_START_BYTES = 3
"""Shorter starts of a label ("I", "In") are words of their own."""


@dataclass(frozen=True)
class LabelVerdict:
    label: str
    probabilities: Mapping[str, float] | None
    """Each label's share of what the model gave to them all. None is unknown: the server gave no figures."""


def asking_for_label(turns: Sequence[Turn], labels: Sequence[str]) -> list[Turn]:
    pairs = permutations([label.casefold() for label in labels], 2)
    if len(labels) < 2 or any(first.startswith(second) for first, second in pairs):
        raise ValueError(f"One token cannot tell these labels apart: {labels}")
    return with_note(turns, f"Reply with exactly one of these, and nothing else: {', '.join(labels)}")


@cache
def typed_label_prompt(path: Path, labels: tuple[str, ...]) -> Prompt[Any]:
    """Its output has the one field `label`."""
    one_of: Any = Literal[labels]
    return Prompt(path, output=create_model("LabelChoice", label=one_of))


def first_token_chances(logprobs: object) -> list[tuple[str, float]]:
    """From a choice's `logprobs`. Empty unless it holds a distribution."""
    match logprobs:
        case {"content": [{"top_logprobs": list(listed)}, *_]}:
            chances = [chance for entry in listed if (chance := _chance(entry))]
            return chances if len(chances) > 1 else []
    return []


def _chance(entry: object) -> tuple[str, float] | None:
    match entry:
        case {"token": str(token), "logprob": float() | int() as logprob} if _NO_CHANCE < logprob < 0.001:
            return token, math.exp(logprob)
    return None


def verdict_from(chances: Sequence[tuple[str, float]], labels: Sequence[str]) -> LabelVerdict | None:
    """None if the token was not going to be a label."""
    held = _held_by_labels(chances, labels)
    total = sum(held.values())
    if total < _LEAST_SHARE:
        return None
    return LabelVerdict(max(labels, key=held.__getitem__), {label: held[label] / total for label in labels})


def likeliest_label(chances: Sequence[tuple[str, float]], labels: Sequence[str]) -> LabelVerdict:
    """What the model would have said, had it been allowed nothing but a label."""
    held = _held_by_labels(chances, labels)
    if not any(held.values()):
        raise ModelError("invalid_reply", "It begins with none of the labels.")
    return LabelVerdict(max(labels, key=held.__getitem__), None)


def _held_by_labels(chances: Sequence[tuple[str, float]], labels: Sequence[str]) -> dict[str, float]:
    held = dict.fromkeys(labels, 0.0)
    for token, chance in chances:
        begun = [label for label in labels if _begins(label.casefold(), token.strip().casefold())]
        if len(begun) == 1:
            held[begun[0]] += chance
    return held


def _begins(label: str, token: str) -> bool:
    return token == label or (label.startswith(token) and len(token.encode()) >= _SHORTEST_START_BYTES)
