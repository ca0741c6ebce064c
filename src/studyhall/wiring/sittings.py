from studyhall.exams.sittings import SittingService
from studyhall.wiring import Services


def build(services: Services) -> SittingService:
    return SittingService(services.db, services.jobs, services.code_grader)
