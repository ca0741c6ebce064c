from studyhall.accounts.service import AccountService
from studyhall.courses.enrolments import end_studies
from studyhall.wiring import Services


def build(services: Services) -> AccountService:
    return AccountService(services.db, on_promotion=end_studies)
