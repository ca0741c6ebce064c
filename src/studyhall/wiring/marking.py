from studyhall.exams.marking import MarkingService
from studyhall.wiring import Services


def build(services: Services) -> MarkingService:
    return MarkingService(services.db, services.jobs)
