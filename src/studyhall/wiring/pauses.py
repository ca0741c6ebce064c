from studyhall.qa.pauses import Pauses
from studyhall.wiring import Services


def build(services: Services) -> Pauses:
    return Pauses(services.courses, services.exams.qa_paused)
