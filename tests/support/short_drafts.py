"""Short answers with drafts that a test chooses, for what must hold whichever judge made them."""

from decimal import Decimal

from studyhall.core.messages import Message
from studyhall.exams.grading.drafts import DraftMark, Evidence
from studyhall.exams.kinds.short import ShortKind

STACK = {
    "id": "1",
    "type": "short",
    "text": "What is a stack?",
    "reference": "The last item pushed is popped first.",
    "rubric": [{"point": "Last in, first out", "points": 4}],
    "points": 4,
    "tags": ["stacks"],
}
_MESSAGES = {"met": "exams.short_met", "partial": "exams.short_partly", "missed": "exams.short_missed"}


def short_draft(score, *outcomes, is_sure=False, judged_by="model"):
    """Out of 4, with a finding for each outcome."""
    findings = [
        Evidence(
            outcome=outcome,
            message=Message(_MESSAGES[outcome], {"point": "Last in, first out"}),
            span=None if outcome == "missed" else (0, 4),
        )
        for outcome in outcomes
    ]
    return DraftMark(
        score=Decimal(score),
        max=Decimal(4),
        confidence=0.9,
        needs_review=not is_sure,
        judged_by=judged_by,
        evidence=findings,
    )


def judge_short_answers(monkeypatch, draft):
    """Every short answer in this process now gets that draft. Gives the list of those who ask."""
    callers = []

    async def drafts(self, question, texts, marks, engines):
        callers.append(engines.caller)
        return dict.fromkeys(texts, draft)

    monkeypatch.setattr(ShortKind, "draft", drafts)
    return callers
