from studyhall.exams.intake import IntakeService
from studyhall.wiring import Services


def build(services: Services) -> IntakeService:
    return IntakeService(services.db, services.courses, services.jobs)
