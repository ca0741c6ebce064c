"""Builds `services.intake`."""

from typing import TYPE_CHECKING

from studyhall.exams.intake import IntakeService

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> IntakeService:
    return IntakeService(services.db, services.courses, services.jobs)
