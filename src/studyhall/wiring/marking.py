"""Builds `services.marking`."""

from typing import TYPE_CHECKING

from studyhall.exams.marking import MarkingService

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> MarkingService:
    return MarkingService(services.db, services.courses, services.jobs)
