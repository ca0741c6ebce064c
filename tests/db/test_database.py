import shutil
import subprocess
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, func, select, text, update

from studyhall.core.errors import Unavailable
from studyhall.courses.tables import CourseRow, Enrolment
from studyhall.db import Base, Database, TenantOwned, migrate
from studyhall.db.blobs import get_blob, put_blob, release_blob
from studyhall.db.tables import Blob
from tests.support.commands import STUDYHALL


def test_the_migrations_make_the_tables_that_the_code_declares(school):
    with school.services.db.engine.connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), Base.metadata)
    full_text_index = "passage_words"
    assert [change for change in differences if full_text_index not in str(change)] == []


def test_every_table_belongs_to_a_school_unless_it_is_named_here(school):
    shared = {
        mapper.local_table.name
        for mapper in Base.registry.mappers
        if not issubclass(mapper.class_, TenantOwned)
    }
    assert shared == {"tenants", "login_attempts", "setup_codes", "worker_heartbeats"}


@pytest.mark.both_databases
def test_a_session_cannot_reach_another_school(school):
    other, db = school.another_school(), school.services.db
    assert other.student
    with db.write(school.tenant_id) as session:
        assert session.get(CourseRow, other.course.id) is None
        assert session.scalar(select(func.count(CourseRow.id))) == 1
        assert session.scalars(select(CourseRow.id).join(Enrolment)).all() == []
        session.execute(update(CourseRow).values(title="changed"))
        session.execute(delete(Enrolment))
    assert [course.title for course in school.services.courses.visible_to(other.student.actor)] == ["Python"]
    with pytest.raises(PermissionError), db.write(school.tenant_id) as session:
        session.add(CourseRow(tenant_id=other.tenant_id, slug="x", title="x"))


@pytest.mark.both_databases
def test_a_file_is_stored_once_until_its_last_holder_lets_go(school):
    with school.services.db.write(school.tenant_id) as session:
        [digest] = {put_blob(session, b"\0data"), put_blob(session, b"\0data")}
        release_blob(session, digest)
        assert get_blob(session, digest) == b"\0data"
        release_blob(session, digest)
        assert session.scalars(select(Blob.digest)).all() == []


def test_a_database_from_a_newer_release_is_refused(services):
    with services.db.write_all_schools() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Unavailable, match="newer Studyhall"):
        Database(services.db.url)


@pytest.fixture
def later_release(tmp_path, monkeypatch):
    """Adds a migration with the given body."""

    def add(body):
        later = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        head = max(path.name[:4] for path in (later / "versions").glob("[0-9]*.py"))
        heading = f"from alembic import op\nrevision, down_revision = '9000', '{head}'\n"
        (later / "versions/9000_later.py").write_text(f"{heading}def upgrade():\n    {body}")
        monkeypatch.setattr(migrate, "MIGRATIONS", later)

    return add


def enrolments(db):
    with db.read_all_schools() as session:
        return session.scalar(select(func.count()).select_from(Enrolment))


def test_a_migration_that_rebuilds_a_table_keeps_the_rows_that_refer_to_it(school, later_release):
    assert school.student
    later_release("with op.batch_alter_table('courses') as t: t.alter_column('title', nullable=True)")
    with closing(Database(school.services.db.url)) as db:
        assert enrolments(db) == 1
        with db.write_all_schools() as session:
            session.execute(delete(CourseRow))
        assert enrolments(db) == 0


def test_a_migration_that_would_leave_dangling_rows_changes_nothing(school, later_release):
    assert school.student
    later_release("op.execute('DELETE FROM courses')")
    with pytest.raises(Unavailable, match="left as it was"):
        Database(school.services.db.url)
    assert school.student.api("GET", "/courses/py")["title"] == "Python"


@pytest.mark.parametrize("on_postgres", [False, True])
def test_processes_that_start_together_migrate_once(on_postgres, request, monkeypatch):
    if on_postgres:
        monkeypatch.setenv("STUDYHALL_DATABASE_URL", request.getfixturevalue("postgres").new_database())
    started = [subprocess.Popen([STUDYHALL, "course", "add", slug]) for slug in "abc"]
    assert [process.wait(300) for process in started] == [0, 0, 0]
