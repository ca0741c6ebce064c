"""Judges whether a free-text answer makes given points, and shows where."""

from studyhall.evidence.instructions import find_instructions
from studyhall.evidence.judge import Judge
from studyhall.evidence.offline.point_credit import ramp
from studyhall.evidence.replies import JudgeReply
from studyhall.evidence.spans import blank_out
from studyhall.evidence.verdicts import Example, Flag, Judgement, JudgingTask, Method, Span, State, Verdict

__all__ = [
    "Example",
    "Flag",
    "Judge",
    "JudgeReply",
    "Judgement",
    "JudgingTask",
    "Method",
    "Span",
    "State",
    "Verdict",
    "blank_out",
    "find_instructions",
    "ramp",
]
