"""Runs students' programs in confinement. What a program ought to print is never known here."""

from studyhall.sandbox.runs import Case, Ending, Execution, Limits, Program, ProgramLanguage, Run
from studyhall.sandbox.service import Sandbox
from studyhall.sandbox.settings import SandboxSettings

__all__ = [
    "Case",
    "Ending",
    "Execution",
    "Limits",
    "Program",
    "ProgramLanguage",
    "Run",
    "Sandbox",
    "SandboxSettings",
]
