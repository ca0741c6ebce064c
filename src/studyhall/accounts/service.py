"""Schools and the people in them."""

import re
import secrets
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from studyhall.access.account_roles import AccountRole
from studyhall.accounts.listing import Listing, list_people
from studyhall.accounts.passwords import NewPassword, chosen_or_drawn, digest_of, draw_password
from studyhall.accounts.resets import reset_passwords, resets_of
from studyhall.accounts.tables import PasswordReset, SetupCode, User
from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, Forbidden, NotFound, Refused
from studyhall.db import Database, Tenant
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert

DEFAULT_SCHOOL = "default"
_EVERYONE = select(User).order_by(User.role == "student", User.role, User.username)


def canonical_name(name: str) -> str:
    """A login name or short name as it is stored: letter case and full-width forms do not matter."""
    return unicodedata.normalize("NFKC", name).strip().lower()


def checked_slug(slug: str) -> str:
    """A short name that can stand in an address."""
    slug = canonical_name(slug)
    if not re.fullmatch(r"\w[\w.-]{0,63}", slug):
        raise Refused("accounts.bad_slug", slug=slug)
    return slug


@dataclass(frozen=True)
class Issued:
    """An account and, if one was drawn for it, its one-time password. That is never shown again."""

    actor: Actor
    password: str | None


class AccountService:
    def __init__(self, db: Database, on_new_role: Callable[[SchoolSession, Actor], bool]) -> None:
        """`on_new_role` is given each account whose role has changed. It says whether teachers could reset
        its password until now, and no longer can."""
        self._db = db
        self._on_new_role = on_new_role

    def is_only_school(self, tenant_id: str) -> bool:
        """A school with no accounts does not count: a command may have made the default one."""
        with self._db.read_all_schools() as session:
            return session.scalar(select(User.id).where(User.tenant_id != tenant_id).limit(1)) is None

    def school(self, slug_or_id: str, *, create: bool = False) -> Tenant:
        """The default school is made on first use, and any other only with `create`."""
        slug = canonical_name(slug_or_id)
        wanted = select(Tenant).where((Tenant.slug == slug) | (Tenant.id == slug))
        with self._db.read_all_schools() as session:
            if tenant := session.scalar(wanted):
                return tenant
        if not create and slug != DEFAULT_SCHOOL:
            raise NotFound("accounts.no_school", slug=slug)
        name = "Studyhall" if slug == DEFAULT_SCHOOL else slug_or_id.strip()
        with self._db.write_all_schools() as session:
            session.execute(
                upsert(session, Tenant).values(slug=checked_slug(slug), name=name).on_conflict_do_nothing()
            )
            return session.scalars(wanted).one()

    def has_several_schools(self) -> bool:
        with self._db.read_all_schools() as session:
            return session.scalars(select(func.count(User.tenant_id.distinct()))).one() > 1

    def rename_school(self, tenant_id: str, name: str) -> None:
        with self._db.write(tenant_id) as session:
            session.get_one(Tenant, tenant_id).name = name

    def needs_setup(self) -> bool:
        with self._db.read_all_schools() as session:
            return not _has_admin(session)

    def new_setup_code(self) -> str:
        code = secrets.token_urlsafe(12)
        with self._db.write_all_schools() as session:
            session.add(SetupCode(digest=digest_of(code)))
        return code

    def set_up(self, code: str, *, school_name: str, username: str, name: str, password: str) -> Actor:
        """Makes the first admin, once."""
        tenant_id = self.school(DEFAULT_SCHOOL).id
        chosen = chosen_or_drawn(password)
        with self._db.write(tenant_id) as session:
            spent = session.scalars(delete(SetupCode).returning(SetupCode.digest)).all()
            if not self.needs_setup():
                raise Conflict("accounts.already_set_up")
            if digest_of(code.strip()) not in spent:
                raise Forbidden("accounts.wrong_setup_code")
            session.get_one(Tenant, tenant_id).name = school_name
            return add_user(session, username, "admin", chosen, name=name).actor

    def add(
        self,
        tenant_id: str,
        username: str,
        role: AccountRole,
        *,
        name: str | None = None,
        student_number: str | None = None,
        password: str | None = None,
    ) -> Issued:
        """With no `password`, the account gets a one-time one."""
        first = chosen_or_drawn(password)
        with self._db.write(tenant_id) as session:
            return add_user(session, username, role, first, name=name, student_number=student_number)

    def find(self, tenant_id: str, who: str) -> Actor:
        """The active account with this id, login name or student number."""
        with self._db.read(tenant_id) as session:
            user = find_user(session, who)
        if user is None or not user.active:
            raise NotFound("accounts.no_user", name=who)
        return user.as_actor()

    def everyone(self, tenant_id: str) -> list[User]:
        with self._db.read(tenant_id) as session:
            return list(session.scalars(_EVERYONE))

    def listing(self, tenant_id: str, search: str, page: int) -> Listing[User]:
        with self._db.read(tenant_id) as session:
            return list_people(session, _EVERYONE, search, page)

    def reset_password(
        self, tenant_id: str, who: str, password: str | None = None, *, by: Actor | None
    ) -> Issued:
        """For an admin, or with no `by` for a command. With no `password`, it draws a one-time one."""
        new = chosen_or_drawn(password)
        with self._db.write(tenant_id) as session:
            user = _existing(session, who)
            if not user.active:
                raise Conflict("accounts.is_closed", name=user.name)
            reset_passwords(session, {user: new}, by)
        return Issued(user.as_actor(), new.drawn)

    def resets(self, tenant_id: str, user_ids: Collection[str]) -> list[PasswordReset]:
        with self._db.read(tenant_id) as session:
            return resets_of(session, user_ids)

    def change(self, by: Actor, user_id: str, changes: dict[str, object]) -> User:
        """Sets any of `name`, `role`, `student_number` and `active`."""
        undisclosed = draw_password()
        with self._db.write(by.tenant_id) as session:
            user = _existing(session, user_id)
            if user.id == by.id and (
                changes.get("role", by.role) != by.role or changes.get("active") is False
            ):
                raise Refused("accounts.not_yourself")  # which also keeps one admin in every school
            if (number := changes.get("student_number")) and number != user.student_number:
                _refuse_taken_number(session, str(number))
            old_role = user.role
            for field, value in changes.items():
                setattr(user, field, value)
            if user.role != old_role:
                session.flush()
                if self._on_new_role(session, user.as_actor()) and user.must_change_password:
                    reset_passwords(session, {user: undisclosed}, by)  # a teacher may still hold the slip
            return user


def checked_username(username: str) -> str:
    login = canonical_name(username)
    if not re.fullmatch(r"\S{1,100}", login) or not login.isprintable():
        raise Refused("accounts.bad_username", name=username)
    return login


def spellings(number: str) -> set[str]:
    """The student numbers that a new login name would hide, since names are tried first at login."""
    return {number.strip(), canonical_name(number), canonical_name(number).upper()}


def add_user(
    session: SchoolSession,
    username: str,
    role: AccountRole,
    password: NewPassword,
    *,
    name: str | None = None,
    student_number: str | None = None,
) -> Issued:
    login = checked_username(username)
    if session.scalar(select(User.id).where(User.username == login)):
        raise Conflict("accounts.username_taken", name=login)
    if student_number:
        _refuse_taken_number(session, student_number)
    user = User(
        username=login,
        name=name or username.strip(),
        role=role,
        student_number=student_number or None,
        password_hash=password.hash,
        must_change_password=password.drawn is not None,
    )
    session.add(user)
    session.flush()
    return Issued(user.as_actor(), password.drawn)


def find_user(session: SchoolSession, who: str) -> User | None:
    matches = (
        User.id == who,
        User.username == canonical_name(who),
        User.student_number == who.strip(),
        User.student_number.in_(spellings(who)),
    )
    return next(filter(None, (session.scalar(select(User).where(match)) for match in matches)), None)


def _existing(session: SchoolSession, who: str) -> User:
    user = find_user(session, who)
    if user is None:
        raise NotFound("accounts.no_user", name=who)
    return user


def _refuse_taken_number(session: SchoolSession, number: str) -> None:
    if holder := session.scalar(select(User.name).where(User.student_number == number)):
        raise Conflict("accounts.number_taken", number=number, name=holder)


def _has_admin(session: Session) -> bool:
    return session.scalar(select(User.id).where(User.role == "admin").limit(1)) is not None
