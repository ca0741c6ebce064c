from fastapi import APIRouter, Request, Response

from studyhall.accounts import schemas
from studyhall.accounts.access import (
    LOGIN_COOKIE,
    Accounts,
    Admin,
    CurrentUser,
    Identified,
    Logins,
    csrf_token,
)
from studyhall.accounts.logins import LOGIN_LIFETIME
from studyhall.core.actor import Actor

router = APIRouter(tags=["accounts"])


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _remember(request: Request, response: Response, actor: Actor, secret: str) -> schemas.LoggedIn:
    response.set_cookie(
        LOGIN_COOKIE,
        secret,
        max_age=int(LOGIN_LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https",
    )
    return schemas.LoggedIn(user=schemas.Person.model_validate(actor), csrf_token=csrf_token(secret))


@router.post("/setup", status_code=201)
def set_up(
    body: schemas.Setup, request: Request, response: Response, accounts: Accounts, logins: Logins
) -> schemas.LoggedIn:
    """Makes the first admin. `code` is printed by `studyhall serve` while there is none."""
    admin = accounts.set_up(**body.model_dump())
    return _remember(request, response, admin, logins.start_login(admin))


@router.post("/login")
def log_in(body: schemas.Login, request: Request, response: Response, logins: Logins) -> schemas.LoggedIn:
    actor, secret = logins.log_in(body.username, body.password, school=body.school, address=_address(request))
    return _remember(request, response, actor, secret)


@router.post("/logout", status_code=204)
def log_out(user: Identified, request: Request, response: Response, logins: Logins) -> None:
    logins.log_out(user, request.cookies.get(LOGIN_COOKIE, ""))
    response.delete_cookie(LOGIN_COOKIE)


@router.get("/me")
def me(user: Identified) -> schemas.Person:
    return schemas.Person.model_validate(user)


@router.post("/me/password")
def change_password(
    body: schemas.PasswordChange,
    user: Identified,
    request: Request,
    response: Response,
    accounts: Accounts,
    logins: Logins,
) -> schemas.LoggedIn:
    logins.change_password(user, body.current, body.new, address=_address(request))
    return _remember(request, response, accounts.find(user.tenant_id, user.id), logins.start_login(user))


@router.get("/me/tokens")
def list_tokens(user: CurrentUser, logins: Logins) -> list[schemas.Token]:
    return [schemas.Token.model_validate(token) for token in logins.tokens(user)]


@router.post("/me/tokens", status_code=201)
def create_token(body: schemas.NewToken, user: CurrentUser, logins: Logins) -> schemas.IssuedToken:
    token, secret = logins.create_token(user, body.label)
    return schemas.IssuedToken(id=token.id, label=token.label, created_at=token.created_at, token=secret)


@router.delete("/me/tokens/{token_id}", status_code=204)
def revoke_token(token_id: str, user: CurrentUser, logins: Logins) -> None:
    logins.revoke_token(user, token_id)


@router.patch("/school", status_code=204)
def rename_school(body: schemas.SchoolChange, admin: Admin, accounts: Accounts) -> None:
    accounts.rename_school(admin.tenant_id, body.name)


@router.get("/users")
def list_users(admin: Admin, accounts: Accounts) -> list[schemas.Person]:
    return [schemas.Person.model_validate(user) for user in accounts.everyone(admin.tenant_id)]


@router.post("/users", status_code=201)
def add_user(body: schemas.NewPerson, admin: Admin, accounts: Accounts) -> schemas.Slip:
    return schemas.Slip.of(accounts.add(admin.tenant_id, **body.model_dump()))


@router.patch("/users/{user_id}")
def change_user(user_id: str, body: schemas.PersonChange, admin: Admin, accounts: Accounts) -> schemas.Person:
    return schemas.Person.model_validate(accounts.change(admin, user_id, body.model_dump(exclude_unset=True)))


@router.post("/users/{user_id}/reset-password")
def reset_password(user_id: str, admin: Admin, accounts: Accounts) -> schemas.Slip:
    return schemas.Slip.of(accounts.reset_password(admin.tenant_id, user_id))
