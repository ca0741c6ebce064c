"""Withdraws the replies that were shared under a student's own message, and the copies made of them.

The reply stays with its question, from which a teacher shares it anew. Its document is deleted and not just
hidden, since one click would show a hidden one again, with the message in its name and its text.
"""

import zlib
from collections import Counter
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_TITLES = {"Teacher's reply: ": "Teacher's reply (withdrawn)", "教师答疑：": "教师答疑（已撤回）"}
_TITLE_CHARACTERS = 40
_LONGEST_HEADING = 200
_ASK_AGAIN = (
    "This answer drew on a teacher's reply that has been withdrawn. Please ask again.",
    "这条回答引用的教师答疑已被撤回，请重新提问。",
)
_TO_DIGITS = str.maketrans("ghijklmnop", "0123456789")

_turns = sa.table(
    "chat_turns",
    *map(sa.column, ("id", "conversation_id", "question_id", "reply")),
    sa.column("events", sa.JSON),
)
_memories = sa.table("qa_memories", sa.column("id"), sa.column("memory", sa.JSON))


def upgrade() -> None:
    op.add_column(
        "queued_questions",
        sa.Column("awaits_wording", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    headings: dict[str, bool] = {}
    withdrawn: set[int] = set()
    answered = "SELECT id, course_id, question, shared_as FROM queued_questions WHERE state = 'answered'"
    for row in _run(answered).all():
        asked = " ".join(row.question.split())
        start = asked[:_TITLE_CHARACTERS]
        headings[start] = headings.get(start, True) and len(asked) <= _LONGEST_HEADING
        if row.shared_as and asked in row.shared_as:
            withdrawn.update(_withdraw(row.id, row.course_id))
    if headings:
        _clean_memories(withdrawn, _clean_conversations(withdrawn, headings))


def _run(statement: str, **values: Any) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _withdraw(question_id: str, course_id: str) -> list[int]:
    """Returns the passages that went. A reply that a teacher had hidden or deleted awaits nothing."""
    document = _run(
        "SELECT id, hidden FROM materials WHERE course_id = :course AND key = :key",
        course=course_id,
        key=f"reply:{question_id}",
    ).first()
    was_shown = document is not None and not document.hidden
    _run(
        "UPDATE queued_questions SET shared_as = NULL, awaits_wording = :awaits WHERE id = :id",
        id=question_id,
        awaits=was_shown,
    )
    if document is None:
        return []
    passages = _run("SELECT id, terms FROM passages WHERE material_id = :id", id=document.id).all()
    if was_shown:
        _uncount(course_id, [passage.terms for passage in passages])
    for passage in passages:
        _run("DELETE FROM passage_vectors WHERE passage_id = :id", id=passage.id)
    _run("DELETE FROM passages WHERE material_id = :id", id=document.id)
    _run("DELETE FROM materials WHERE id = :id", id=document.id)
    _run(
        "UPDATE course_indexes SET revision = revision + 1, passages = passages - :gone"
        " WHERE course_id = :course",
        course=course_id,
        gone=len(passages) if was_shown else 0,
    )
    return [passage.id for passage in passages]


def _uncount(course_id: str, passages: list[str]) -> None:
    salt = zlib.crc32(course_id.encode())
    for word, count in Counter(word for terms in passages for word in set(terms.split())).items():
        term = {"course": course_id, "code": int(word.translate(_TO_DIGITS), 16) ^ salt}
        which = "WHERE course_id = :course AND code = :code"
        _run(f"UPDATE term_counts SET passages = passages - :count {which}", count=count, **term)
        _run(f"DELETE FROM term_counts {which} AND passages <= 0", **term)


def _clean_conversations(withdrawn: set[int], headings: dict[str, bool]) -> set[str]:
    """Returns the memories of the conversations that lost an answer."""
    written = sa.cast(_turns.c.events, sa.Text)
    found = sa.select(_turns.c.id).where(sa.or_(*(written.contains(title) for title in _TITLES)))
    memories: set[str] = set()
    for turn_id in op.get_bind().scalars(found).all():
        turn = op.get_bind().execute(sa.select(_turns).where(_turns.c.id == turn_id)).one()
        reply = turn.reply
        for meta in (event for event in turn.events if event["type"] == "meta"):
            reply = _clean_answer(meta, reply, withdrawn, headings)
        op.execute(_turns.update().where(_turns.c.id == turn_id).values(events=turn.events, reply=reply))
        if reply != turn.reply:
            _run(
                "UPDATE queued_questions SET given_answer = :reply WHERE id = :id",
                id=turn.question_id,
                reply=reply,
            )
            own = _run(
                "SELECT m.id FROM qa_memories m JOIN conversations c"
                " ON c.user_id = m.user_id AND c.session_id = m.session_id WHERE c.id = :id",
                id=turn.conversation_id,
            )
            memories.update(own.scalars())
    return memories


def _clean_answer(meta: dict[str, Any], reply: str, withdrawn: set[int], headings: dict[str, bool]) -> str:
    """Blanks the sources in place, since citations go by their order. Returns what may stay of the reply.

    A model may have repeated the message. A quote holds it only if it was too long to be a heading.
    """
    cites_nothing = not any(source["cited"] for source in meta["sources"])
    for source in meta["sources"]:
        for (title, blank), ask_again in zip(_TITLES.items(), _ASK_AGAIN, strict=True):
            if source["source"].startswith(title) and _is_gone(source.get("passage_id"), withdrawn):
                is_harmless = meta["answer_mode"] == "extract" and headings.get(
                    source["source"][len(title) :]
                )
                if (source["cited"] or cites_nothing) and not is_harmless:
                    reply = ask_again
                source.update(source=blank, locator="", text="")
    return reply


def _is_gone(passage_id: int | None, withdrawn: set[int]) -> bool:
    """Also true of a reply that a teacher had since changed or taken back, whose copies stayed."""
    if passage_id is None or _run("SELECT 1 FROM passages WHERE id = :id", id=passage_id).first():
        return False
    withdrawn.add(passage_id)
    return True


def _clean_memories(withdrawn: set[int], touched: set[str]) -> None:
    """A memory goes to the model with the next question, and the model could repeat it."""
    for row in op.get_bind().execute(sa.select(_memories)).all():
        cited = {passage for turn in row.memory.get("recent", []) for passage in turn["passage_ids"]}
        if row.id in touched or cited & withdrawn:
            op.execute(_memories.update().where(_memories.c.id == row.id).values(memory={}))
