"""A class whose short answers are drafted by a stand-in, so that a test decides which drafts are sure."""

import asyncio
import json
import sys
from decimal import Decimal
from pathlib import Path

from studyhall.cli import main
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds.short import ShortKind
from tests.support.exams import SatExam

DRAFTED = 8
_ROOT = str(Path(__file__).parents[2])
WITH_STAND_IN = (
    sys.executable,
    "-c",
    f"import sys; sys.path.append({_ROOT!r}); import {__name__} as it; it.run()",
)
"""In place of `studyhall`, for a live server."""
_DOUBTS = Path("doubts.json")


def run():
    _stand_in(setattr)
    main()


def _stand_in(patch):
    patch(ShortKind, "draft", _draft)
    patch(ShortKind, "alike", lambda _, question, texts: dict(texts))


async def _draft(_, question, texts, marks, engines):
    doubts = json.loads(await asyncio.to_thread(_DOUBTS.read_text))
    given = {texts[key]: mark for key, mark in marks.items()}

    def draft(text):
        if not text:
            return DraftMark.certain(Decimal(0), question.points, "rule")
        is_doubted = text in doubts and text not in given
        return DraftMark(
            score=given.get(text, question.points * DRAFTED / 10),
            max=question.points,
            confidence=0.6 if is_doubted else 1,
            needs_review=is_doubted,
            judged_by="encoder",
            teaches=doubts[text] if is_doubted else 0,
        )

    return {key: draft(text) for key, text in texts.items()}


class ScriptedClass(SatExam):
    """`columns` has each question's answers. Every question is worth 10, and every written answer drafted 8.

    An answer is sure unless `doubts` has it, with how much its mark would teach. One with the words of a
    marked answer is sure of that mark.
    """

    def __init__(self, school, monkeypatch, *columns, doubts=()):
        self.doubt(doubts)
        _stand_in(monkeypatch.setattr)
        self.questions = [
            {"id": str(number), "type": "short", "text": f"Why {number}?", "reference": "So.", "points": 10}
            for number in range(1, len(columns) + 1)
        ]
        numbers = [str(101 + place) for place in range(len(columns[0]))]
        self.students = {number: school.add(f"s{number}", number=number) for number in numbers}
        super().__init__(school, self.questions, dict(zip(numbers, zip(*columns, strict=True), strict=True)))

    def doubt(self, doubts):
        """From the next drafting on."""
        _DOUBTS.write_text(json.dumps(dict(doubts)))

    def cards(self, question="1"):
        return self.call("GET", "/review?uncertain=true" + (f"&question_id={question}" if question else ""))

    def to_review(self, question="1"):
        return [card[0]["answer"] for card in self.cards(question)]

    def answers(self, question="1"):
        return [answer for card in self.call("GET", f"/review?question_id={question}") for answer in card]

    def give(self, text, score, question="1", by=None):
        """Marks every answer with these words. No job runs."""
        versions = {one["id"]: one["version"] for one in self._answers_now(question) if one["answer"] == text}
        (by or self.school.teacher).api(
            "POST", f"/exams/{self.id}/marks", {"answers": versions, "score": score}
        )

    def _answers_now(self, question):
        cards = self.school.teacher.api("GET", f"/exams/{self.id}/review?question_id={question}")
        return [answer for card in cards for answer in card]

    def agree(self, question="1", count=None):
        """Confirms the drafts in review, or the first few."""
        for text in self.to_review(question)[:count]:
            self.give(text, DRAFTED, question)
        self.school.run_jobs()

    def overview(self):
        """As it stands before any waiting job has run."""
        return self.school.teacher.api("GET", f"/exams/{self.id}")


def answers(count, word="Reason"):
    return [f"{word} {number}" for number in range(count)]
