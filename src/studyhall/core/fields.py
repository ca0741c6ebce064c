"""Types for what people type, and for what is stored of it."""

from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints

NO_NUL = r"^[^\x00]*$"
"""A pattern for any text that is stored. PostgreSQL cannot store a NUL, and nobody types one."""

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")
]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000, pattern=NO_NUL)
]
# A year at the very end of the calendar overflows when it is moved to UTC.
Moment = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]


def _without_defaults(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        field.pop("default", None)


class Patch(BaseModel):
    """Only the fields that are sent change. No default is described, or generated clients would send it."""

    model_config = ConfigDict(json_schema_extra=_without_defaults)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


def storable(text: str) -> str:
    """For text that cannot be refused: without NULs, and with `?` for half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()
