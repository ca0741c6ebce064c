from studyhall.accounts.service import AccountService
from studyhall.wiring import Services


def build(services: Services) -> AccountService:
    return AccountService(services.db)
