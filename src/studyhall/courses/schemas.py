from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

from studyhall.accounts.schemas import Slip
from studyhall.core.fields import Name, Patch


class Course(BaseModel):
    """A course as one caller may see it. Holding one is the proof of access that other services ask for."""

    model_config = ConfigDict(frozen=True)

    id: str
    tenant_id: str
    slug: str
    title: str
    hints_only: bool
    general_answers: bool
    web_answers: bool
    teaches: bool


class NewCourse(BaseModel):
    slug: Name
    title: Name | None = None


class CourseChange(Patch):
    """Only the fields that are sent change."""

    title: Name = ""
    hints_only: bool = False
    general_answers: bool = False
    web_answers: bool = False


class NewMember(BaseModel):
    """An account's login name or student number. With `name`, a student who has no account gets one."""

    who: Name
    name: Annotated[Name | None, BeforeValidator(lambda name: None if name == "" else name)] = None


class MemberChange(BaseModel):
    name: Name


class SlipsWanted(BaseModel):
    """With `import_id`, only the accounts that one upload of a roster created."""

    import_id: Name | None = None


class NewSlips(BaseModel):
    created: list[Slip]


class RosterResult(BaseModel):
    created: list[Slip]
    existing: int
    problems: list[str]
    summary: str
