"""Builds `services.sittings`."""

from typing import TYPE_CHECKING

from studyhall.exams.sittings import SittingService

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> SittingService:
    return SittingService(services.db, services.jobs, services.code_grader)
