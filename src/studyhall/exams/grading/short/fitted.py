"""The weights of the regressions behind a draft. `benchmarks/answers/short_answers.py` fits them."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pydantic import BaseModel

Traits = Mapping[str, float]
FITTED_FILE = Path(__file__).with_suffix(".json")


class FittedWeights(BaseModel):
    """Each has log odds by the name of a trait."""

    shares: dict[str, Traits]
    """For an answer's first share of the marks, by the best reader of the answer."""
    risks: dict[str, Traits]
    """For the chance that a draft is off by half, likewise."""
    models: list[str] = []
    """Those that judged the answers of the fit."""


@cache
def shipped_weights() -> FittedWeights:
    return FittedWeights.model_validate_json(FITTED_FILE.read_bytes())


def log_odds(traits: Traits, weights: Traits) -> float:
    return sum(weight * traits[name] for name, weight in weights.items())


def chance(traits: Traits, weights: Traits) -> float:
    return (1 + math.tanh(log_odds(traits, weights) / 2)) / 2
