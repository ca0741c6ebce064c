"""Adding, changing and reading a course's material."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from typing import Literal

from sqlalchemy import func, select

from studyhall.core.errors import NotFound, Refused
from studyhall.courses.schemas import Course
from studyhall.db import Database, now
from studyhall.db.blobs import get_blob, put_blob, release_blob
from studyhall.db.tenancy import SchoolSession
from studyhall.documents import Document, Entry, read_document, read_in_child
from studyhall.encoder import Encoder
from studyhall.jobs.service import JobService
from studyhall.jobs.tables import Job
from studyhall.knowledge.drafts import draft_passages, meaning_text, shown_title
from studyhall.knowledge.parts import load_parts
from studyhall.knowledge.store import IndexWriter, readable
from studyhall.knowledge.tables import CourseIndex, Material, Passage, PassageVector

VECTORS_JOB = "material_vectors"
_VECTOR_BATCH = 64
_FILE_KEY = "file:"

Change = Literal["added", "replaced", "unchanged"]


@dataclass(frozen=True)
class Outcome:
    document_id: str
    change: Change
    passages: int
    unread_pages: list[int]


class MaterialService:
    """Its callers check that the person may change the course. Reading checks what they may see."""

    def __init__(self, db: Database, jobs: JobService, encoder: Callable[[], Encoder | None]) -> None:
        self._db = db
        self._jobs = jobs
        self._encoder = encoder

    def documents(self, course: Course) -> list[Material]:
        with self._db.read(course.tenant_id) as session:
            return list(session.scalars(readable(course).order_by(~Material.is_file, Material.name)))

    def document(self, course: Course, document_id: str) -> Material:
        with self._db.read(course.tenant_id) as session:
            return _one(session, course, document_id)

    def original(self, course: Course, document_id: str) -> tuple[str, bytes]:
        with self._db.read(course.tenant_id) as session:
            material = _one(session, course, document_id)
            if not material.is_file:
                raise NotFound("knowledge.no_document")
            return material.name, get_blob(session, material.digest)

    def add_file(
        self,
        course: Course,
        entry: Entry,
        *,
        hidden: bool = False,
        replaces: str | None = None,
        received_at: datetime | None = None,
    ) -> Outcome:
        """Indexes a file's words in place of the file of that path, which stays if this one is refused."""
        data = entry.read()
        arrival = _Arrival(
            _FILE_KEY + entry.path, entry.path, data, True, hidden, replaces, received_at or now()
        )
        if outcome := self._if_unchanged(course, arrival):
            return outcome
        return self._store(course, arrival, read_in_child(entry.path, data))

    def add_text(self, course: Course, key: str, title: str, markdown: str) -> str:
        """Adds a text in place of the one with this key, and queues its vectors. Returns its id."""
        arrival = _Arrival(key, title, f"{title}\n{markdown}".encode(), False, False, None, now())
        outcome = self._if_unchanged(course, arrival)
        if outcome is None:
            document = replace(read_document(f"{title}.md", markdown.encode()), title=title)
            outcome = self._store(course, arrival, document)
            self.queue_vectors(course)
        return outcome.document_id

    def remove_text(self, course: Course, key: str) -> None:
        with self._db.write(course.tenant_id) as session:
            writer = IndexWriter(session, course)
            if material := _by_key(session, course, key):
                writer.remove(material)

    def remove_texts(self, course: Course, key_prefix: str) -> None:
        texts = select(Material).where(Material.course_id == course.id, ~Material.is_file)
        with self._db.write(course.tenant_id) as session:
            writer = IndexWriter(session, course)
            for material in session.scalars(
                texts.where(Material.key.startswith(key_prefix, autoescape=True))
            ).all():
                writer.remove(material)

    def remove(self, course: Course, document_id: str) -> None:
        with self._db.write(course.tenant_id) as session:
            IndexWriter(session, course).remove(_one(session, course, document_id))

    def set_hidden(self, course: Course, document_id: str, hidden: bool) -> Material:
        with self._db.write(course.tenant_id) as session:
            writer = IndexWriter(session, course)
            material = _one(session, course, document_id)
            writer.set_hidden(material, hidden)
        return material

    def queue_vectors(self, course: Course) -> str:
        """Returns the job's id."""
        queued = select(Job.id).where(
            Job.kind == VECTORS_JOB, Job.subject_id == course.id, Job.state == "queued"
        )
        with self._db.write(course.tenant_id) as session:
            return session.scalar(queued) or self._jobs.submit(
                session, VECTORS_JOB, course.id, course_id=course.id
            )

    def missing_vectors(self, course: Course) -> int:
        """How many passages the encoder has yet to read."""
        encoder = self._encoder()
        if encoder is None:
            return 0
        waiting = select(func.count(PassageVector.passage_id)).where(PassageVector.course_id == course.id)
        with self._db.read(course.tenant_id) as session:
            index = session.get(CourseIndex, course.id)
            if index and index.encoder == encoder.name:
                waiting = waiting.where(PassageVector.revision.is_(None))
            return session.scalars(waiting).one()

    def add_vectors(self, course: Course, progress: Callable[[int, int], None] = lambda *_: None) -> None:
        """Encodes the passages that lack a vector, a batch to a transaction, so that no work is lost."""
        encoder, total, done = self._encoder(), self.missing_vectors(course), 0
        if encoder is None or not total:
            return
        with self._db.write(course.tenant_id) as session:
            IndexWriter(session, course).use_encoder(encoder.name)
        while batch := self._waiting(course):
            vectors = encoder.encode(list(batch.values()))
            with self._db.write(course.tenant_id) as session:
                writer = IndexWriter(session, course)
                writer.use_encoder(encoder.name)
                writer.set_vectors(list(batch), vectors)
            done += len(batch)
            progress(done, max(done, total))

    def _waiting(self, course: Course) -> dict[int, str]:
        """Newest first, so that a teacher's reply does not wait behind a book."""
        waiting = (
            select(Passage.id, Passage.context, Passage.parts)
            .join(PassageVector)
            .where(PassageVector.course_id == course.id, PassageVector.revision.is_(None))
        )
        with self._db.read(course.tenant_id) as session:
            rows = session.execute(waiting.order_by(PassageVector.passage_id.desc()).limit(_VECTOR_BATCH))
            return {
                passage_id: meaning_text(context, load_parts(parts)) for passage_id, context, parts in rows
            }

    def _if_unchanged(self, course: Course, arrival: "_Arrival") -> Outcome | None:
        with self._db.read(course.tenant_id) as session:
            material = _by_key(session, course, arrival.key)
        if not material or material.digest != arrival.digest or arrival.replaces not in (None, material.id):
            return None
        if arrival.hidden and not material.hidden:
            self.set_hidden(course, material.id, True)
        return _outcome(material, "unchanged")

    def _store(self, course: Course, arrival: "_Arrival", document: Document) -> Outcome:
        drafts = draft_passages(document)
        if not drafts:
            raise Refused("documents.no_text", name=arrival.name)
        with self._db.write(course.tenant_id) as session:
            writer = IndexWriter(session, course)
            material = _by_key(session, course, arrival.key)
            if material and material.received_at > arrival.at:  # a later upload was quicker
                return _outcome(material, "unchanged")
            replaced = session.scalar(readable(course).where(Material.id == (arrival.replaces or "")))
            hidden = arrival.hidden or any(old and old.hidden for old in (material, replaced))
            if replaced and material and replaced is not material:
                writer.remove(material)
            material = replaced or material
            change: Change = "replaced" if material else "added"
            if arrival.is_file:
                put_blob(session, arrival.data)
            if material and material.is_file:
                release_blob(session, material.digest)
            material = material or Material(course_id=course.id, passages=0, hidden=hidden)
            arrival.describe(material, document)
            session.add(material)
            session.flush()
            writer.set_hidden(material, hidden)
            writer.set_passages(material, drafts)
        return _outcome(material, change)


@dataclass(frozen=True)
class _Arrival:
    key: str
    name: str
    data: bytes
    is_file: bool
    hidden: bool
    """False leaves a hidden document hidden: a new version of an answer key must not publish it."""
    replaces: str | None
    at: datetime

    @property
    def digest(self) -> str:
        return sha256(self.data).hexdigest()

    def describe(self, material: Material, document: Document) -> None:
        material.key, material.name, material.is_file = self.key, self.name, self.is_file
        material.digest, material.size, material.received_at = self.digest, len(self.data), self.at
        material.title, material.format = shown_title(document), document.format
        material.unread_pages = list(document.unread_pages)


def _one(session: SchoolSession, course: Course, document_id: str) -> Material:
    material = session.scalar(readable(course).where(Material.id == document_id))
    if material is None:
        raise NotFound("knowledge.no_document")
    return material


def _by_key(session: SchoolSession, course: Course, key: str) -> Material | None:
    return session.scalar(select(Material).where(Material.course_id == course.id, Material.key == key))


def _outcome(material: Material, change: Change) -> Outcome:
    return Outcome(material.id, change, material.passages, material.unread_pages)
