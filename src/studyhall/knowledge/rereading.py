"""The job that reads stored files again, after an upgrade has marked them as read by other rules."""

import logging
from collections.abc import Callable

from studyhall.core.errors import NotFound, Refused
from studyhall.courses.schemas import Course
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.documents import handout_in_child, read_in_child
from studyhall.knowledge.drafts import draft_passages, shown_title
from studyhall.knowledge.editions import has_withheld, publish, same_passages
from studyhall.knowledge.files import hold_files
from studyhall.knowledge.material import MaterialService
from studyhall.knowledge.tables import Material

log = logging.getLogger(__name__)

REREAD_JOB = "material_reread"


def reread(
    db: Database, service: MaterialService, course: Course, progress: Callable[[int, int], None]
) -> None:
    marked = [material for material in service.documents(course) if material.needs_rereading]
    for done, material in enumerate(marked, 1):
        try:
            _reread(db, service, course, material)
        except (NotFound, Refused) as error:  # its doubtful passages stay withheld
            log.warning("Document %s could not be read again: %s", material.id, error)
        progress(done, len(marked))
    if service.missing_vectors(course):
        service.queue_vectors(course)


def _reread(db: Database, service: MaterialService, course: Course, old: Material) -> None:
    name, data = service.download(course, old.id)
    handout = handout_in_child(name, data)
    with db.read(course.tenant_id) as session:
        is_doubtful = handout is not None or has_withheld(session, old.id)
    change = service.change(course.tenant_id, course.id)
    handout_id = change.write_file(handout) if handout else None
    title, edition_id = old.title, None
    if is_doubtful:
        document = read_in_child(name, handout or data)
        title, drafts = shown_title(document), draft_passages(document)
        with db.read(course.tenant_id) as session:
            # The citations of a slide still open if a hidden title stood above it, and no longer does.
            same = same_passages(session, old.id, drafts, under_any_heading=True)
        edition_id = change.write_edition(drafts, same)

    def show(session: SchoolSession) -> None:
        material = session.get(Material, old.id)
        if material and material.needs_rereading:  # not replaced or deleted meanwhile
            material.title, material.handout_id, material.needs_rereading = title, handout_id, False
            hold_files(session, [handout_id])
            if edition_id:
                publish(session, material, edition_id)

    change.finish(show)
