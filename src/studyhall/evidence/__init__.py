"""Judges whether a free-text answer makes given points, and shows where."""

from studyhall.evidence.instructions import find_instructions
from studyhall.evidence.spans import blank_out
from studyhall.evidence.verdicts import Flag, Judgement, Method, Span, State, Task, Verdict

__all__ = ["Flag", "Judgement", "Method", "Span", "State", "Task", "Verdict", "blank_out", "find_instructions"]
