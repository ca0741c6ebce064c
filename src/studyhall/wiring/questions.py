from studyhall.qa.queue import QuestionQueue
from studyhall.wiring import Services


def build(services: Services) -> QuestionQueue:
    return QuestionQueue(services.db, services.material, services.pauses)
