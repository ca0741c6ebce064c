"""What the classifier sees of a message."""

import math
import re
from dataclasses import dataclass
from itertools import combinations, pairwise

from studyhall.assistant.routing.cues import agents_named, cues_in
from studyhall.assistant.routing.small_talk import read_small_talk
from studyhall.core.language import HAN
from studyhall.core.text import fold, stem

# Single characters rather than words: a segmenter splits short, casual Chinese unreliably.
_UNIT = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_CUE_WEIGHT = 0.2


@dataclass(frozen=True)
class Features:
    text: str
    """The message without the small talk around it, for the encoder."""
    weights: dict[str, float]


def length_of(text: str) -> int:
    """In English words and Chinese characters."""
    return len(_UNIT.findall(text))


def features_of(message: str) -> Features:
    reading = read_small_talk(message)
    text = reading.rest or message
    units = [stem(unit) for unit in _UNIT.findall(fold(text))]
    wording = {*units, *map(" ".join, pairwise(["^", *units, "$"]))}
    cues = cues_in(text)
    signs = [
        *cues,
        *map("&".join, combinations(cues, 2)),
        *(f"said {kind}" for kind in reading.said),
        f"agents {len(agents_named(text))}",
        f"length {len(units).bit_length()}",
        *(["question"] if "?" in fold(text) else []),
    ]
    weights = dict.fromkeys(wording, 1 / math.sqrt(len(wording)))
    return Features(text, weights | {f"<{sign}>": _CUE_WEIGHT for sign in signs})
