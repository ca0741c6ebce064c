"""Sends to review the unpublished drafts that were sure of more than had been proved.

A draft that was accepted in bulk was not seen, so it goes back too. A teacher's own marks stay.
"""

import re
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_EXAMS = sa.table("exams", sa.column("id"), sa.column("paper", sa.JSON))
_ANSWERS = sa.table(
    "exam_answers",
    *map(sa.column, ("id", "tenant_id", "exam_id", "question_id", "decision", "score", "final_score")),
    sa.column("content", sa.JSON),
    sa.column("draft", sa.JSON),
    sa.column("needs_review", sa.Boolean),
    sa.column("version", sa.Integer),
)
_EVENTS = sa.table(
    "exam_mark_events",
    *map(sa.column, ("id", "tenant_id", "answer_id", "action", "old", "comment")),
    sa.column("created_at", sa.DateTime),
)


def upgrade() -> None:
    connection, answer = op.get_bind(), _ANSWERS.c
    is_unpublished = answer.final_score.is_(None) | (answer.final_score != answer.score)
    unseen = answer.decision.is_(None) | ((answer.decision == "accepted") & is_unpublished)
    for exam_id in connection.scalars(sa.select(_EXAMS.c.id)).all():
        paper = connection.scalars(sa.select(_EXAMS.c.paper).where(_EXAMS.c.id == exam_id)).one()
        questions = {question["id"]: question for question in paper["questions"]}
        sure = sa.select(_ANSWERS).where(answer.exam_id == exam_id, ~answer.needs_review, unseen)
        for row in connection.execute(sure).all():
            question = questions.get(row.question_id)
            if row.draft and question and not _is_proved(question, row.content.get("text", ""), row.draft):
                _send_back(row)


def _is_proved(question: dict[str, Any], text: str, draft: dict[str, Any]) -> bool:
    text = text.strip()
    if not text or question["type"] == "true_false":
        return True
    if question["type"] == "code":
        return float(draft["score"]) == float(draft["max"])
    if question["type"] == "blank":
        parts, keys = [part.strip() for part in text.split("\n")], question["answer"]
        return len(parts) == len(keys) and all(part in key for part, key in zip(parts, keys, strict=True))
    if question["type"] == "short":
        return False
    return bool(re.fullmatch("[A-Z]([,、 ]*[A-Z])*", text)) and text not in question["options"].values()


def _send_back(row: sa.Row[Any]) -> None:
    changes = {"needs_review": True, "draft": row.draft | {"needs_review": True}}
    if row.decision:
        changes |= {"decision": None, "score": None, "version": row.version + 1}
        event = {"id": uuid4().hex, "tenant_id": row.tenant_id, "answer_id": row.id, "action": "redrafted"}
        now = datetime.now(UTC).replace(tzinfo=None)
        op.execute(_EVENTS.insert().values(**event, old=row.score, comment="", created_at=now))
    op.execute(_ANSWERS.update().where(_ANSWERS.c.id == row.id).values(**changes))
