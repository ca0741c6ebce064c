from studyhall.exams.code.grading import CodeGrader
from studyhall.wiring import Services


def build(services: Services) -> CodeGrader:
    return CodeGrader(services.sandbox, services.gateway)
