"""What an installation tells whoever watches it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

InstallStage = Literal["downloading", "converting", "measuring"]


@dataclass(frozen=True)
class InstallPlan:
    name: str
    licence: str | None
    download_bytes: int
    weight_bytes: int


@dataclass(frozen=True)
class InstallProgress:
    """The first one comes before any weights are fetched."""

    plan: InstallPlan
    stage: InstallStage
    done: int
    total: int
    """Both in bytes of this stage."""


OnProgress = Callable[[InstallProgress], None]


def gigabytes(count: int) -> str:
    return f"{count / 1e9:.1f}"
