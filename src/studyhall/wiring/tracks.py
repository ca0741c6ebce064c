"""Builds `services.tracks`."""

from typing import TYPE_CHECKING

from studyhall.exams.tracks import Tracks

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> Tracks:
    return Tracks(lambda: services.judge, services.code_grader)
