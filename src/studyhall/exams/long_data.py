"""Keeps the long test data of a school's papers, once for each text, in pieces that are quick to write."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from hashlib import sha256

from sqlalchemy import delete, exists, select, update

from studyhall.core.errors import Refused, TooLarge, Unavailable
from studyhall.db import Database, now
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.data_references import PACKAGE_BYTES, DataReference
from studyhall.exams.papers.loading import MAX_BYTES
from studyhall.exams.papers.long_data import data_size, made_whole, parted, references_in, with_programs
from studyhall.exams.papers.named_files import too_much_data
from studyhall.exams.papers.schema import Paper
from studyhall.exams.tables import DataPiece, DataUse

PIECE_BYTES = 2**20
KEPT_UNUSED = timedelta(days=7)
"""An import may wait in the editor for this long before it is saved."""
_AT_ONCE = 500


class LongData:
    def __init__(self, db: Database) -> None:
        self._db = db

    def keep(self, tenant_id: str, paper: Paper) -> Paper:
        """Gives the paper with references. Their data lasts for a week, or while `note_uses` says."""
        if data_size(paper) > PACKAGE_BYTES:
            raise too_much_data(paper.title)
        short, texts = parted(paper)
        if texts and len(short.model_dump_json(exclude_defaults=True).encode()) > MAX_BYTES:
            raise TooLarge("exams.paper_too_large", name=paper.title)
        encoded = {digest: memoryview(text.encode(errors="replace")) for digest, text in texts.items()}
        pieces = [(digest, at) for digest, data in encoded.items() for at in range(_count(len(data)))]
        self._db.write_in_turns(tenant_id, pieces, partial(_write, encoded))
        self._renew(tenant_id, short)
        if texts:
            self.sweep(tenant_id)
        return short

    def whole(self, tenant_id: str, question: CodeQuestion, *, visible_only: bool = False) -> CodeQuestion:
        return made_whole(question, partial(self._read, tenant_id), visible_only=visible_only)

    def whole_paper(self, tenant_id: str, paper: Paper) -> Paper:
        return with_programs(paper, partial(self.whole, tenant_id))

    def sweep(self, tenant_id: str) -> None:
        unwanted = (DataPiece.wanted_at < now() - KEPT_UNUSED) & ~exists().where(
            DataUse.tenant_id == DataPiece.tenant_id, DataUse.digest == DataPiece.digest
        )

        def erase(session: SchoolSession, share: Iterator[tuple[str, int]]) -> None:
            for digest, position in share:
                session.execute(delete(DataPiece).filter_by(digest=digest, position=position).where(unwanted))

        with self._db.read(tenant_id) as session:
            found = session.execute(select(DataPiece.digest, DataPiece.position).where(unwanted)).all()
        self._db.write_in_turns(tenant_id, [(digest, position) for digest, position in found], erase)

    def _renew(self, tenant_id: str, paper: Paper) -> None:
        def renew(session: SchoolSession, share: Iterator[tuple[str, DataReference]]) -> None:
            for question_id, reference in share:
                renewal = update(DataPiece).filter_by(digest=reference.digest).values(wanted_at=now())
                if sum(session.scalars(renewal.returning(DataPiece.size))) != reference.size:
                    raise Refused("exams.paper_data_gone", id=question_id)

        self._db.write_in_turns(tenant_id, references_in(paper), renew)

    def _read(self, tenant_id: str, reference: DataReference) -> str:
        pieces = select(DataPiece.data).filter_by(digest=reference.digest).order_by(DataPiece.position)
        with self._db.read(tenant_id) as session:
            data = b"".join(session.scalars(pieces))
        if sha256(data).hexdigest() != reference.digest:
            raise Unavailable("exams.code_data_missing")
        return data.decode()


def note_uses(session: SchoolSession, exam_id: str, paper: Paper) -> None:
    """Call it in the transaction that stores the paper. An earlier paper's stay, as it may be published."""
    digests = sorted({reference.digest for _, reference in references_in(paper)})
    rows = [{"tenant_id": session.tenant_id, "exam_id": exam_id, "digest": digest} for digest in digests]
    for start in range(0, len(rows), _AT_ONCE):
        session.execute(
            upsert(session, DataUse).values(rows[start : start + _AT_ONCE]).on_conflict_do_nothing()
        )


def _count(size: int) -> int:
    return -(-size // PIECE_BYTES)


def _write(texts: dict[str, memoryview], session: SchoolSession, share: Iterator[tuple[str, int]]) -> None:
    for digest, position in share:
        data = bytes(texts[digest][position * PIECE_BYTES : (position + 1) * PIECE_BYTES])
        key = {"tenant_id": session.tenant_id, "digest": digest, "position": position}
        session.execute(
            upsert(session, DataPiece)
            .values(**key, wanted_at=now(), size=len(data), data=data)
            .on_conflict_do_update(index_elements=list(key), set_={"wanted_at": now()})
        )
