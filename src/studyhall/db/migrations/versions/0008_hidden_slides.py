"""Withholds the passages that may hold hidden slides, shapes or formulas, and has Office files read again.

This only has to err on the safe side: the job brings back what is not hidden, under the same ids.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote
from uuid import uuid4

import sqlalchemy as sa
from alembic import op
from lxml import etree

revision = "0008"
down_revision = "0007"

_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_SWITCHED_OFF = re.compile(rb"""docPr\b[^>]*\shidden=["'](1|true)""")


def upgrade() -> None:
    op.execute("UPDATE materials SET needs_rereading = TRUE WHERE is_file AND format IN ('pptx', 'docx')")
    marked = _run(
        "SELECT id, tenant_id, course_id, format, digest FROM materials WHERE needs_rereading"
    ).all()
    for material in marked:
        _withhold(material)
    for tenant_id, course_id in {(material.tenant_id, material.course_id) for material in marked}:
        _queue_rereading(tenant_id, course_id)


def _run(statement: str, **values: Any) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _withhold(material: sa.Row[Any]) -> None:
    blob = "SELECT data FROM blobs WHERE tenant_id = :tenant AND digest = :digest"
    data = _run(blob, tenant=material.tenant_id, digest=material.digest).scalar_one()
    edition = _run("SELECT id FROM editions WHERE material_id = :id", id=material.id).scalar_one()
    places = _run(
        "SELECT position, page, locator FROM placings WHERE edition_id = :id ORDER BY position",
        id=edition,
    ).all()
    pages = {place.page for place in places}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as file:
            doubtful = (
                set(_doubtful_slides(file))
                if material.format == "pptx"
                else pages
                if _word_hides(file)
                else set()
            )
    except Exception:  # no odd file may stop the upgrade
        doubtful = pages
    which = "WHERE edition_id = :id AND position = :position"
    titles: set[str] = set()
    for place in places:
        number, _, title = place.locator.partition(" · ")
        if place.page in doubtful:
            titles.add(title)
            _run(f"UPDATE placings SET withheld = TRUE {which}", id=edition, position=place.position)
        elif title in titles:  # a slide with no title of its own is cited under the one before it
            _run(
                f"UPDATE placings SET locator = :number {which}",
                number=number,
                id=edition,
                position=place.position,
            )
    if places and places[0].page in doubtful:
        _run("UPDATE materials SET title = '' WHERE id = :id", id=material.id)


def _word_hides(file: zipfile.ZipFile) -> bool:
    """Hidden text was left out already, but not the formulas and text boxes within it."""
    xml = b"".join(file.read(name) for name in file.namelist() if name.lower().endswith(".xml"))
    has_objects = re.search(rb"[<:](oMath|txbxContent)\b", xml)
    return bool(has_objects and (re.search(rb"[<:]vanish\b", xml) or _SWITCHED_OFF.search(xml)))


def _doubtful_slides(file: zipfile.ZipFile) -> Iterator[int]:
    def xml(part: str) -> Any:
        return etree.fromstring(file.read(part), etree.XMLParser(resolve_entities=False))

    deck = xml("ppt/presentation.xml")
    targets = {link.get("Id"): link.get("Target") for link in xml("ppt/_rels/presentation.xml.rels")}
    for number, listed in enumerate(deck.iterfind("{*}sldIdLst/{*}sldId"), 1):
        slide = xml(posixpath.normpath(posixpath.join("ppt", unquote(targets[listed.get(_ID)]))).lstrip("/"))
        if (
            slide.get("show") in ("0", "false")
            or any(shape.get("hidden") in ("1", "true") for shape in slide.iter("{*}cNvPr"))
            or any(_is_beside(frame, deck.find("{*}sldSz")) for frame in slide.iter("{*}xfrm"))
        ):
            yield number


def _is_beside(frame: Any, size: Any) -> bool:
    corner, extent = frame.find("{*}off"), frame.find("{*}ext")
    if size is None or corner is None or extent is None:
        return False
    return any(
        not -int(extent.get("c" + axis)) <= int(corner.get(axis)) <= int(size.get("c" + axis))
        for axis in "xy"
    )


def _queue_rereading(tenant_id: str, course_id: str) -> None:
    job = {
        "id": uuid4().hex,
        "tenant_id": tenant_id,
        "kind": "material_reread",
        "subject_id": course_id,
        "course_id": course_id,
        "state": "queued",
        "attempt": 1,
        "dispatched": False,
        "done": 0,
        "total": 0,
    }
    jobs = sa.table("jobs", *map(sa.column, job), sa.column("created_at", sa.DateTime))
    op.execute(jobs.insert().values(**job, created_at=datetime.now(UTC).replace(tzinfo=None)))
