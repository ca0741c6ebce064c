from studyhall.accounts.logins import LoginService
from studyhall.wiring import Services


def build(services: Services) -> LoginService:
    return LoginService(services.db)
