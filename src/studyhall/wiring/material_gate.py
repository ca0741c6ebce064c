from studyhall.knowledge.gate import MaterialGate
from studyhall.wiring import Services


def build(services: Services) -> MaterialGate:
    return MaterialGate(lambda course, student: services.exams.qa_paused(course, student))
