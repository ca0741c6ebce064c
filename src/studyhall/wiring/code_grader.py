"""Builds `services.code_grader`."""

from typing import TYPE_CHECKING

from studyhall.exams.code.grading import CodeGrader

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> CodeGrader:
    return CodeGrader(services.sandbox, services.gateway)
