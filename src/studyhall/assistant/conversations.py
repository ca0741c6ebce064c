"""A person's conversations. Nobody else reaches them."""

from collections.abc import Mapping

from sqlalchemy import Select, delete, select, update

from studyhall.assistant.tables import ChatTurn, Conversation
from studyhall.core.actor import Actor
from studyhall.core.errors import NotFound
from studyhall.core.language import language_of
from studyhall.core.messages import Message, translate
from studyhall.db import Database, now
from studyhall.db.upsert import upsert
from studyhall.qa.memory import Memories
from studyhall.qa.pauses import Pauses

LISTED = 50
_TITLE_CHARACTERS = 60


def _turns(actor: Actor, session_id: str) -> Select[ChatTurn]:
    return select(ChatTurn).join(Conversation).filter_by(user_id=actor.id, session_id=session_id)


def _readable(turn: ChatTurn, pauses: Mapping[str, Message]) -> ChatTurn:
    """While a course is paused, the reason stands in for each of its answers, which quote its material."""
    pause = pauses.get(turn.course_id or "")
    if turn.course_id is None and turn.label == "qa" and turn.reply:  # cut short, so it may be any course's
        pause = next(iter(pauses.values()), None)
    if pause is None:
        return turn
    language = language_of(turn.message)
    reason = translate("qa.kept_for_later", language, reason=pause.render(language))
    return ChatTurn(
        id=turn.id,
        created_at=turn.created_at,
        message=turn.message,
        label=turn.label,
        reply="",
        events=[{"type": "error", "message": reason}],
        stopped=False,
    )


class Conversations:
    def __init__(self, db: Database, memories: Memories, pauses: Pauses) -> None:
        self._db = db
        self._memories = memories
        self._pauses = pauses

    def recent(self, actor: Actor) -> list[Conversation]:
        own = select(Conversation).filter_by(user_id=actor.id)
        with self._db.read(actor.tenant_id) as session:
            return list(session.scalars(own.order_by(Conversation.updated_at.desc()).limit(LISTED)))

    def get(self, actor: Actor, session_id: str) -> tuple[Conversation, list[ChatTurn]]:
        with self._db.read(actor.tenant_id) as session:
            conversation = session.scalar(
                select(Conversation).filter_by(user_id=actor.id, session_id=session_id)
            )
            if conversation is None:
                raise NotFound("assistant.no_conversation")
            turns = session.scalars(_turns(actor, session_id).order_by(ChatTurn.created_at)).all()
        pauses = self._pauses.of(actor)
        return conversation, [_readable(turn, pauses) for turn in turns]

    def turn(self, actor: Actor, session_id: str, turn_id: str) -> ChatTurn:
        with self._db.read(actor.tenant_id) as session:
            turn = session.scalar(_turns(actor, session_id).where(ChatTurn.id == turn_id))
        if turn is None:
            raise NotFound("assistant.no_conversation")
        return _readable(turn, self._pauses.of(actor))

    def last_turn(self, actor: Actor, session_id: str) -> ChatTurn | None:
        with self._db.read(actor.tenant_id) as session:
            return session.scalar(_turns(actor, session_id).order_by(ChatTurn.created_at.desc()).limit(1))

    def add(self, actor: Actor, session_id: str, course: str | None, turn: ChatTurn) -> None:
        title = " ".join(turn.message.split())[:_TITLE_CHARACTERS]
        change = {"course": course, "updated_at": now()}
        with self._db.write(actor.tenant_id) as session:
            turn.conversation_id = session.scalars(
                upsert(session, Conversation)
                .values(
                    tenant_id=actor.tenant_id, user_id=actor.id, session_id=session_id, title=title, **change
                )
                .on_conflict_do_update(index_elements=["user_id", "session_id"], set_=change)
                .returning(Conversation.id)
            ).one()
            session.add(turn)

    def link_question(self, turn: ChatTurn, question_id: str) -> None:
        with self._db.write(turn.tenant_id) as session:
            session.execute(update(ChatTurn).where(ChatTurn.id == turn.id).values(question_id=question_id))

    def remove(self, actor: Actor, session_id: str) -> None:
        conversation, _ = self.get(actor, session_id)
        self._memories.forget(actor, session_id)
        with self._db.write(actor.tenant_id) as session:
            session.execute(delete(Conversation).where(Conversation.id == conversation.id))
