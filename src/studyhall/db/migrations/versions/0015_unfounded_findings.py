"""Stops telling students what was only guessed: points found by likeness, and retries solved by an estimate.

Marks, comments and answers stay. So does every finding in a draft, for the teacher.
"""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_FINDINGS = {f"exams.short_{state}" for state in ("met", "partly", "missed", "contradicted")}
_ANSWERS = sa.table(
    "exam_answers",
    *map(sa.column, ("id", "decision", "version")),
    sa.column("content", sa.JSON),
    sa.column("draft", sa.JSON),
)
_MARKS = sa.table(
    "exam_published_marks",
    *map(sa.column, ("publication_id", "answer_id", "version", "score")),
    sa.column("feedback", sa.JSON),
)
_RETRIES = sa.table("notebook_retries", sa.column("id"), sa.column("retry", sa.JSON))


def upgrade() -> None:
    connection = op.get_bind()
    for which, mark in _with_findings(_MARKS, "feedback", "publication_id", "answer_id"):
        answer = connection.execute(sa.select(_ANSWERS).filter_by(id=mark.answer_id)).one()
        if not _stands(mark, answer):
            kept = [item for item in mark.feedback["evidence"] if not _is_finding(item)]
            op.execute(_MARKS.update().filter_by(**which).values(feedback=mark.feedback | {"evidence": kept}))
    for which, answer in _with_findings(_ANSWERS, "draft", "id"):
        if answer.draft["judged_by"] != "model" and answer.content.get("text", "").strip():
            found = answer.draft["evidence"]
            hidden = [item | {"teacher_only": True} if _is_finding(item) else item for item in found]
            op.execute(_ANSWERS.update().filter_by(**which).values(draft=answer.draft | {"evidence": hidden}))
    for retry_id in connection.scalars(sa.select(_RETRIES.c.id)).all():
        retry = connection.scalars(sa.select(_RETRIES.c.retry).filter_by(id=retry_id)).one()
        if retry["is_estimate"]:
            unsure = retry | {"score": None, "solved": False, "evidence": []}
            op.execute(_RETRIES.update().filter_by(id=retry_id).values(retry=unsure))


def _with_findings(
    table: sa.TableClause, column: str, *keys: str
) -> Iterator[tuple[dict[str, str], sa.Row[Any]]]:
    """One row at a time, since an answer may hold pictures."""
    written = sa.cast(table.c[column], sa.Text)
    mentions = sa.or_(*(written.contains(f'"{key}"') for key in _FINDINGS))
    for found in op.get_bind().execute(sa.select(*table.c[*keys]).where(mentions)).all():
        which = found._asdict()
        yield which, op.get_bind().execute(sa.select(table).filter_by(**which)).one()


def _is_finding(item: dict[str, Any]) -> bool:
    return item["message"]["key"] in _FINDINGS


def _stands(mark: sa.Row[Any], answer: sa.Row[Any]) -> bool:
    """Those on a blank do. So do a model's, if a teacher gave this very mark and they explain it."""
    if not mark.feedback["answer"].strip():
        return not mark.score
    is_confirmed = (answer.decision, answer.version) == ("marked", mark.version)
    if not (is_confirmed and answer.draft and answer.draft["judged_by"] == "model"):
        return False
    outcomes = {item["outcome"] for item in mark.feedback["evidence"] if _is_finding(item)}
    is_full, is_zero = float(mark.score) == float(mark.feedback["max"]), not mark.score
    return (is_full, is_zero) == (outcomes == {"met"}, outcomes == {"missed"})
