"""Changes to a course's material, each of which keeps the passages and both indexes in step."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVarTuple

from sqlalchemy import ColumnElement, Select, delete, insert, select, update

from studyhall.courses.schemas import Course
from studyhall.db.blobs import release_blob
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert
from studyhall.encoder import Vectors
from studyhall.knowledge.drafts import Draft
from studyhall.knowledge.lexical import count_terms, spell, unspell
from studyhall.knowledge.parts import Part, dump_parts, load_parts
from studyhall.knowledge.tables import CourseIndex, Material, Passage, PassageVector
from studyhall.knowledge.terms import Codes

_BATCH = 500
_Columns = TypeVarTuple("_Columns")


def readable(course: Course) -> Select[Material]:
    """Where every read of documents starts."""
    return select(Material).where(_may_see(course))


def within(course: Course, passages: Select[*_Columns]) -> Select[*_Columns]:
    """What every read of passages goes through."""
    return passages.join(Material, Material.id == Passage.material_id).where(_may_see(course))


def _may_see(course: Course) -> ColumnElement[bool]:
    in_course = Material.course_id == course.id
    return in_course if course.teaches else in_course & ~Material.hidden


class IndexWriter:
    """Holds the course's lock for the rest of the transaction, so make it before reading what will change."""

    def __init__(self, session: SchoolSession, course: Course) -> None:
        self._session = session
        self._course_id = course.id
        first = {
            "tenant_id": course.tenant_id,
            "course_id": course.id,
            "revision": 1,
            "passages": 0,
            "encoder": "",
        }
        revised = {"revision": CourseIndex.revision + 1}
        statement = (
            upsert(session, CourseIndex)
            .values(first)
            .on_conflict_do_update(index_elements=["course_id"], set_=revised)
        )
        self._index = session.scalars(statement.returning(CourseIndex)).one()

    def set_passages(self, material: Material, drafts: Sequence[Draft]) -> None:
        """A passage whose words are unchanged keeps its id and its vector, so citations of it still open."""
        stored: dict[tuple[str, tuple[Part, ...]], list[Passage]] = defaultdict(list)
        passages = select(Passage).where(Passage.material_id == material.id).order_by(Passage.position.desc())
        for passage in self._session.scalars(passages):
            stored[passage.context, tuple(load_parts(passage.parts))].append(passage)
        new = []
        for position, draft in enumerate(drafts):
            if same := stored.get((draft.context, draft.parts)):
                passage = same.pop()
                passage.position, passage.page, passage.locator = position, draft.page, draft.locator
            else:
                new.append((position, draft))
        stale = [passage for same in stored.values() for passage in same]
        for start in range(0, len(stale), _BATCH):
            ids = [passage.id for passage in stale[start : start + _BATCH]]
            self._session.execute(delete(Passage).where(Passage.id.in_(ids)))
        for start in range(0, len(new), _BATCH):
            self._insert(material, new[start : start + _BATCH])
        material.passages = len(drafts)
        if not material.hidden:
            self._count([draft.codes for _, draft in new], [unspell(self._course_id, p.terms) for p in stale])

    def set_hidden(self, material: Material, hidden: bool) -> None:
        if material.hidden != hidden:
            material.hidden = hidden
            terms = self._session.scalars(select(Passage.terms).where(Passage.material_id == material.id))
            codes = [unspell(self._course_id, spelled) for spelled in terms]
            self._count(*(([], codes) if hidden else (codes, [])))

    def remove(self, material: Material) -> None:
        self.set_passages(material, [])
        if material.is_file:
            release_blob(self._session, material.digest)
        self._session.delete(material)
        self._session.flush()

    def use_encoder(self, name: str) -> None:
        """Vectors of two encoders cannot be compared, so those of the last one are dropped."""
        if self._index.encoder != name:
            self._index.encoder = name
            vectors = update(PassageVector).where(PassageVector.course_id == self._course_id)
            self._session.execute(
                vectors.where(PassageVector.revision > 0).values(vector=None, revision=None)
            )

    def set_vectors(self, passage_ids: Sequence[int], vectors: Vectors) -> None:
        """Passages that have been deleted meanwhile are passed over."""
        alive = select(PassageVector.passage_id).where(PassageVector.passage_id.in_(passage_ids))
        wanted = set(self._session.scalars(alive))
        rows = [
            {
                "passage_id": passage_id,
                "revision": self._index.revision,
                "vector": row.astype("<f4").tobytes(),
            }
            for passage_id, row in zip(passage_ids, vectors, strict=True)
            if passage_id in wanted
        ]
        self._session.bulk_update_mappings(PassageVector, rows)

    def _insert(self, material: Material, drafts: Sequence[tuple[int, Draft]]) -> None:
        owner = {"tenant_id": self._session.tenant_id, "material_id": material.id}
        rows = [
            {
                **owner,
                "position": position,
                "page": draft.page,
                "locator": draft.locator,
                "context": draft.context,
                "is_chinese": draft.is_chinese,
                "terms": spell(self._course_id, draft.codes),
                "parts": dump_parts(draft.parts),
            }
            for position, draft in drafts
        ]
        connection = self._session.connection()
        ids = connection.scalars(insert(Passage).returning(Passage.id), rows).all()
        waiting = [{**owner, "course_id": self._course_id, "passage_id": passage_id} for passage_id in ids]
        connection.execute(insert(PassageVector), waiting)

    def _count(self, added: Sequence[Codes], removed: Sequence[Codes]) -> None:
        self._index.passages += len(added) - len(removed)
        count_terms(self._session, self._course_id, added=added, removed=removed)
