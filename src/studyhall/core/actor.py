"""The person on whose behalf work is done."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["admin", "teacher", "student"]


@dataclass(frozen=True)
class Actor:
    id: str
    tenant_id: str
    username: str
    name: str
    role: Role
    student_number: str | None = None
    must_change_password: bool = False

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"

    @property
    def is_staff(self) -> bool:
        return self.role != "student"
