import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from studyhall.accounts.access import Accounts, Admin, CurrentUser, Identified, Logins
from studyhall.accounts.schemas import Person
from studyhall.web import render

router = APIRouter()

_OWN_ADDRESS = re.compile(r"/(?!/)[\w/%?=&.+-]*")


@router.get("/login")
def login(request: Request, accounts: Accounts, next: str = "/") -> Response:
    return render(
        request,
        "accounts/login.html",
        next=_own_address(next),
        ask_school=accounts.has_several_schools(),
        needs_setup=accounts.needs_setup(),
    )


@router.get("/setup")
def setup(request: Request, accounts: Accounts, code: str = "") -> Response:
    if not accounts.needs_setup():
        return RedirectResponse("/login", 303)
    return render(request, "accounts/setup.html", code=code)


@router.get("/first-password")
def first_password(request: Request, user: Identified, next: str = "/") -> Response:
    if not user.must_change_password:
        return RedirectResponse("/", 303)
    return render(request, "accounts/first_password.html", next=_own_address(next))


@router.get("/account")
def account(request: Request, user: CurrentUser, logins: Logins) -> Response:
    return render(request, "accounts/account.html", tokens=logins.tokens(user))


@router.get("/people")
def people(request: Request, admin: Admin, accounts: Accounts) -> Response:
    school = accounts.school(admin.tenant_id)
    everyone = [Person.model_validate(user) for user in accounts.everyone(school.id)]
    return render(request, "accounts/people.html", people=everyone, school=school)


def _own_address(wanted: str) -> str:
    return wanted if _OWN_ADDRESS.fullmatch(wanted) else "/"
