"""People, a screenful at a time: a school has thousands."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import Select, func, or_

from studyhall.accounts.tables import User
from studyhall.db.tenancy import SchoolSession

Entry = TypeVar("Entry")

PAGE_SIZE = 200


@dataclass(frozen=True)
class Listing(Generic[Entry]):
    entries: list[Entry]
    page: int
    pages: int
    search: str


def list_people(session: SchoolSession, people: Select[User], search: str, page: int) -> Listing[User]:
    """Those whose name, login name or number holds `search`. A page beyond the last gives the last."""
    if search := search.strip():
        columns = (User.name, User.username, User.student_number)
        people = people.where(or_(*(column.icontains(search, autoescape=True) for column in columns)))
    count = session.scalars(people.with_only_columns(func.count(User.id)).order_by(None)).one()
    pages = max(-(-count // PAGE_SIZE), 1)
    page = min(max(page, 1), pages)
    shown = session.scalars(people.offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE))
    return Listing(list(shown), page, pages, search)
