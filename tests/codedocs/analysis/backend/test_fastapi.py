import pytest

from tests.support.backends import Analysed

NOTES = """
--- server/app/settings.py
import os
PREFIX = os.getenv("PREFIX", "/api")
--- server/app/models.py
import enum
from sqlalchemy import Column, ForeignKey, String, Table
from sqlalchemy.orm import DeclarativeBase, Mapped, declared_attr, mapped_column, relationship

class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)

    @declared_attr
    def __tablename__(cls):
        return cls.__name__.lower() + "s"

class State(enum.Enum):
    DRAFT = "d"
    DONE = "x"

note_tags = Table("note_tags", Base.metadata, Column("note_id", ForeignKey("notes.id")), Column("tag_id"))

class User(Base):
    name: Mapped[str] = mapped_column(String(30), unique=True)
    notes: Mapped[list["Note"]] = relationship(cascade="all, delete-orphan")

class Note(Base):
    user_id: Mapped[int] = mapped_column(ForeignKey(User.id))
    body: Mapped[str | None]
    state: Mapped[State]
    tags: Mapped[list["Tag"]] = relationship(secondary=note_tags)

class Tag(Base): ...
--- server/app/crud.py
from sqlalchemy import select
from .models import Note, Tag

class Crud[T]:
    def __init__(self, model):
        self.model = model

    async def get(self, db, key):
        return (await db.execute(select(self.model).where(self.model.id == key))).scalars().first()

notes, tags = Crud(Note), Crud(Tag)
--- server/app/api.py
from typing import Annotated
from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.security import OAuth2PasswordBearer
from pydantic import BaseModel, Field, field_validator
from sqlalchemy import text
from app import crud
from app.models import *

router = APIRouter(prefix="/notes")
scheme = OAuth2PasswordBearer("/token")

def signed_in(db, token: str = Depends(scheme)):
    try:
        return db.get(User, token)
    except KeyError, ValueError:
        raise HTTPException(401, "Sign in again")

Me = Annotated[User, Depends(signed_in)]

class Edit(BaseModel):
    body: str = Field(min_length=1, description="正文")
    pinned: bool = False

    @field_validator("body")
    def polite(cls, value):
        if "!" in value:
            raise ValueError("No shouting")

@router.put("/{key:int}")
async def edit(key: int, change: Edit, me: Me, db=Depends(lambda: None)):
    "Change a note."
    note = await crud.notes.get(db, key)
    if not note:
        raise HTTPException(status_code=404, detail=f"笔记{key}不存在")
    note.body = change.body
    await db.commit()

@router.get("/preview")
async def preview(size: Annotated[int, Query(le=50)] = 10, db=Depends(lambda: None)):
    note = await crud.notes.get(db, 1)
    note.body = "shown, not saved"

@router.post("/tag")
async def tag(db=Depends(lambda: None)):
    (await crud.notes.get(db, 1)).tags.append(await crud.tags.get(db, 1))
    await db.commit()

@router.delete("/me")
def leave(me: Me, db=Depends(lambda: None)):
    db.delete(me)

@router.api_route("/odd", methods=["POST", "HEAD"])
def odd(thing, db=Depends(lambda: None)):
    db.execute(text("select count(*) from audit"))
    db.add(thing)
--- server/app/main.py
from fastapi import FastAPI
from . import api, settings

def create_app():
    app = FastAPI()
    for entry in [{"router": api.router, "at": "v1"}]:
        app.include_router(entry["router"], prefix=f"{settings.PREFIX}/{entry['at']}")
    return app
--- server/versions/a_second.py
from alembic import op
import sqlalchemy as sa
revision, down_revision = "b", "a"
def upgrade():
    with op.batch_alter_table("audit") as batch:
        batch.alter_column("who", new_column_name="actor")
        batch.drop_column("old")
    op.drop_table("scrap")
def downgrade():
    op.drop_table("audit")
--- server/versions/z_first.py
from alembic import op
import sqlalchemy as sa
revision, down_revision = "a", None
def upgrade():
    op.create_table("audit", sa.Column("id"), sa.Column("who"), sa.Column("old"))
    op.create_table("scrap", sa.Column("id"))
"""


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    return Analysed(tmp_path_factory.mktemp("notes"), NOTES)


def test_routes_and_their_tables(notes):
    assert {route: notes.access(route) for route in notes.endpoints} == {
        "PUT /api/v1/notes/{key}": "users > notes",
        "GET /api/v1/notes/preview": "notes >",
        "POST /api/v1/notes/tag": "notes tags > note_tags",
        "DELETE /api/v1/notes/me": "> note_tags notes users",
        "POST /api/v1/notes/odd": "audit >",
    }
    assert notes.gaps == {("model_unknown", "db.add")}


def test_what_a_request_must_satisfy(notes):
    edit = "PUT /api/v1/notes/{key}"
    assert notes.endpoints[edit].summary == "Change a note."
    assert notes.permissions(edit) == ["login"]
    assert notes.checks(edit).items() >= {"key": ["required"], "pinned": []}.items()
    assert notes.checks(edit)["body"] == ["required", "min_length 1"]
    assert notes.checks("GET /api/v1/notes/preview") == {"size": ["max 50"]}
    assert notes.rules(edit) == {
        "笔记{key}不存在": "not note",
        "No shouting": '"!" in value',
        "Sign in again": "except KeyError, ValueError",
    }


def test_models_and_migrations_become_tables(notes):
    assert {name: list(notes.columns(name)) for name in notes.tables} == {
        "audit": ["id", "actor"],
        "note_tags": ["note_id", "tag_id"],
        "notes": ["id", "user_id", "body", "state"],
        "tags": ["id"],
        "users": ["id", "name"],
    }
    columns = notes.columns("notes")
    assert (columns["body"].nullable, columns["state"].nullable) == (True, False)
    assert [choice.value for choice in columns["state"].choices] == ["DRAFT", "DONE"]
    assert [key.table for key in notes.tables["notes"].relations] == ["users"]


def test_sqlmodel_and_a_router_that_nothing_includes(tmp_path):
    found = Analysed(
        tmp_path,
        """
--- heroes.py
from fastapi import APIRouter
from sqlmodel import Field, SQLModel

class HeroBase(SQLModel):
    name: str = Field(max_length=40)

class Hero(HeroBase, table=True):
    id: int | None = Field(default=None, primary_key=True)

router = APIRouter()

@router.post("/heroes")
def add(hero: HeroBase, session):
    session.add(Hero.model_validate(hero))
""",
    )
    assert found.access("POST /heroes") == "> hero"
    assert {name: list(found.columns(name)) for name in found.tables} == {"hero": ["name", "id"]}
    assert found.gaps == {("mount_unknown", "heroes.py")}


def test_a_project_s_own_class_is_not_taken_for_the_framework_s_by_its_name(tmp_path):
    found = Analysed(
        tmp_path,
        """
--- main.py
import enum
from fastapi import FastAPI, Request, UploadFile
from pydantic import BaseModel

class FileKind(enum.Enum):
    TEXT = "text"

class LoginRequest(BaseModel):
    name: str

app = FastAPI()

@app.post("/login")
def login(body: LoginRequest, request: Request, kind: FileKind, photo: UploadFile): ...
""",
    )
    places = {one.name: one.place for one in found.endpoints["POST /login"].inputs}
    assert places == {"name": "body", "kind": "query", "photo": "file"}


def test_source_is_never_run_and_cannot_make_the_reader_run_away(tmp_path):
    doubling = "text = text + text\nitems = items + items\n" * 60
    branching = "".join(f"def f{n}(s): f{n + 1}(s + 'a'); f{n + 1}(s + 'b')\n" for n in range(12))
    found = Analysed(
        tmp_path,
        f"""
--- main.py
from fastapi import FastAPI
from other import loop
open({str(tmp_path / "ran")!r}, "w").close()
text, items = "x", [1]
{doubling}{branching}
app = FastAPI()
@app.get("/")
def home():
    f0("")
    return home(), loop
--- other.py
from main import loop
""",
    )
    assert list(found.endpoints) == ["GET /"]
    assert not (tmp_path / "ran").exists()
